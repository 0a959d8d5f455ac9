package commit

import (
	"context"
	"slices"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/describe"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/view/compare"
)

// Reasons to refuse a choice of files.
const (
	ErrNoFiles       fault.Code = "commit_no_files"
	ErrPartialCommit fault.Code = "commit_partial"
	ErrCommitNested  fault.Code = "commit_nested"
)

const (
	noteSecretCommitted message.Key = "note.secret_committed"
	noteStagedDisplaced message.Key = "note.staged_displaced"
)

// Content is the changes that a commit takes.
type Content struct {
	Paths  []git.Path  `json:"paths" arg:"limits" help:"the files"`
	Lines  []git.Lines `json:"lines" arg:"limits,user" help:"single lines of some of the files"`
	Staged bool        `json:"staged" arg:"limits,user" help:"take what is staged, in place of files"`
}

// Overridden implements [ops.Overriding].
func (c Content) Overridden() []string {
	if len(c.Paths)+len(c.Lines) > 0 {
		return []string{"staged"}
	}
	return nil
}

func (c Content) isEmpty() bool { return len(c.Paths) == 0 && !c.Staged }

func (c Content) describe() *plan.Commit {
	described := &plan.Commit{Staged: c.Staged}
	for _, lines := range c.Lines {
		if slices.Contains(c.Paths, lines.Path) {
			described.InPart = append(described.InPart, lines.Path)
		}
	}
	return described
}

// commit returns the command that records the content. It leaves it to git to tidy
// the message, as in a terminal.
func (c Content) commit(ctx context.Context, s *state.State, text string) (write.Commit, error) {
	commit := write.Commit{
		Message:     strings.TrimRight(text, "\n") + "\n",
		Selection:   git.Selection{Entries: git.Index{}},
		StillStaged: git.Index{},
	}
	if c.Staged {
		commit.Paths = pathlist.Where(s.StagedPaths(), func(path git.Path) bool { return s.Index.Staged(path) != s.Tree[path] })
		return commit, nil
	}
	status, err := s.Status(ctx)
	if err != nil {
		return write.Commit{}, err
	}
	for _, path := range c.Paths {
		change, err := status.Find(path)
		if err != nil {
			return write.Commit{}, err
		}
		if err := c.choose(ctx, s, &commit, change); err != nil {
			return write.Commit{}, err
		}
	}
	return commit, leaveOutOthers(s, &commit)
}

func (c Content) choose(ctx context.Context, s *state.State, commit *write.Commit, change git.Change) error {
	if change.Kind == git.Nested {
		return ErrCommitNested.With("path", change.Path)
	}
	if err := state.CheckOwnFile(change); err != nil {
		return err
	}
	for _, lines := range c.Lines {
		if _, isWritten := s.Written(lines.Path); isWritten && lines.Path == change.Path {
			return compare.ErrLinesMoved.With("path", change.Path)
		}
	}
	commit.Paths = append(commit.Paths, change.Paths()...)
	repo := s.Repo.Borrowing(s.Scratch.ObjectDir()) // HEAD may be a stand-in
	blob, err := compare.Select(ctx, &commit.Selection, repo, s.Scratch, s.Head.Commit, change, c.Lines)
	if err != nil || blob == "" { // with no blob, the file is taken whole
		return err
	}
	commit.NewBlobs = append(commit.NewBlobs, blob)
	return keepStaged(ctx, s, commit, change)
}

// leaveOutOthers takes out of a commit, which starts from the index, what is staged but was not chosen.
func leaveOutOthers(s *state.State, commit *write.Commit) error {
	others := s.EditsToward(s.Tree)
	for _, path := range commit.Paths {
		delete(others, path)
	}
	for path := range commit.StillStaged {
		others[path] = commit.Selection.Entries[path]
	}
	for _, path := range others.Paths() {
		// Git checks this itself, but not when it is handed another index.
		if s.AwaitsCommit() && s.Index.Staged(path) != others.Staged(path) {
			return ErrPartialCommit.With("operation", s.Stop.Operation, "path", path)
		}
		commit.Selection.Entries[path] = others[path]
	}
	return nil
}

// addCommit makes a commit the run of an operation whose head is that commit's stand-in.
func addCommit(ctx context.Context, s *state.State, p *ops.Prepared, commit write.Commit) error {
	if err := s.Repo.CheckIdentity(ctx); err != nil {
		return err
	}
	p.Inputs = pathlist.Union(commit.Paths)
	p.IsCommit = true
	// A hook may rewrite the files that are committed.
	p.Scope = recovery.Scope{Refs: []git.RefName{s.Head.Ref()}, Paths: p.Inputs}
	p.Preview.Commands = []string{commit.String()}
	p.Run = func(ctx context.Context, w *write.Writer) error {
		if err := s.ImportObjects(ctx, w, commit.NewBlobs...); err != nil {
			return err
		}
		return w.Commit(ctx, commit)
	}
	p.AddPrediction(func(_ context.Context, next state.Next) error {
		if next.TreeID != s.TreeID {
			next.SetIndexEntries(next.HeadBase().At(commit.Paths).Index())
			next.SetIndexEntries(commit.StillStaged)
		}
		return nil
	})

	if err := p.ShowChanges(ctx, s.Head.Commit, p.Head.Commit); err != nil {
		return err
	}
	describe.Lookalikes(&p.Preview, s.Tree)
	var recorded []git.Path
	for _, file := range p.Preview.Files {
		if file.Kind != git.Deleted {
			recorded = append(recorded, file.Path)
		}
	}
	describe.Secrets(&p.Preview, noteSecretCommitted, recorded)
	if len(commit.Displaced) > 0 {
		p.Preview.Warn(pathlist.Sentence(noteStagedDisplaced, pathlist.Union(commit.Displaced)))
	}
	return p.JoinStop()
}
