package ops

import (
	"cmp"
	"context"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
	"belay/backend/recovery"
)

// Reasons to refuse a commit.
const (
	ErrNoMessage       fault.Code = "commit_no_message"
	ErrNoFiles         fault.Code = "commit_no_files"
	ErrNothingToCommit fault.Code = "commit_empty"
	ErrPartialCommit   fault.Code = "commit_partial"
	ErrCommitNested    fault.Code = "commit_nested"
)

const (
	titleCommit         message.Key = "title.commit"
	titleCommitSeries   message.Key = "title.commit_series"
	noteSecretCommitted message.Key = "note.secret_committed"
)

// Commit records chosen files as they are on disk, in one commit or a series.
// What is staged for other files stays staged.
type Commit struct {
	Parts []plan.CommitPart
	Content
}

// Content narrows what a commit takes, from the whole of each chosen file.
type Content struct {
	Lines []git.Lines
	// Staged takes the index as it is, and no file.
	Staged bool
}

func contentOf(r plan.Request) Content { return Content{r.Lines, r.Staged} }

func newCommit(r plan.Request) Operation {
	if len(r.Commits) == 0 {
		return Commit{[]plan.CommitPart{{Message: r.Message, Paths: r.Paths}}, contentOf(r)}
	}
	return Commit{r.Commits, contentOf(r)}
}

// Prepare implements [Operation].
func (op Commit) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	if err := site.checkResolved(); err != nil {
		return nil, err
	}
	for _, part := range op.Parts {
		if isBlank(part.Message) {
			return nil, ErrNoMessage
		}
	}
	// A merge can be complete with no file changed.
	steps, err := site.commitSteps(ctx, op.Parts, op.Content, site.Stop.Operation == git.Merging)
	if err != nil {
		return nil, err
	}
	tip, err := predictCommits(ctx, site, steps)
	if err != nil {
		return nil, err
	}
	p, err := site.beginMove(ctx, tip)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = titleCommit.With("subject", subjectOf(steps[0].Message))
	if len(steps) > 1 {
		p.Preview.Title = titleCommitSeries.With("count", len(steps), "branch", site.branchName())
	}
	if err := site.committing(ctx, p, steps, tip); err != nil || !site.awaitsCommit() {
		return p, err
	}
	return p, site.thenBringBack(ctx, p, site.Pending.SetAside)
}

// committing makes commits that end at tip the operation's step.
func (s *Site) committing(ctx context.Context, p *Prepared, steps []write.Commit, tip git.Hash) error {
	p.forecast.head = tip
	for _, commit := range steps {
		p.Inputs = sorted(p.Inputs, commit.Paths)
		p.Preview.Commands = append(p.Preview.Commands, commit.String())
		p.Run = inOrder(p.Run, s.makingCommit(commit))
	}
	// A hook may rewrite the files that are committed.
	p.Scope = recovery.Scope{Refs: []git.RefName{s.Head.Ref()}, Paths: p.Inputs}
	if err := cmp.Or(s.Repo.CheckIdentity(ctx), s.showChanges(ctx, p, s.Head.Commit, tip)); err != nil {
		return err
	}
	var recorded []git.Path
	for _, file := range p.Preview.Files {
		if file.Kind != git.Deleted {
			recorded = append(recorded, file.Path)
		}
	}
	warnOfSecrets(&p.Preview, noteSecretCommitted, recorded)
	warnOfDisplaced(&p.Preview, steps)
	return s.asStep(p)
}

func subjectOf(message string) string {
	subject, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return strings.TrimSpace(subject)
}

func isBlank(message string) bool { return strings.TrimSpace(message) == "" }
