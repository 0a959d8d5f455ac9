package ops

import (
	"context"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/message"
)

const (
	noteOtherKept    message.Key = "note.other_kept"
	noteOtherCommits message.Key = "note.other_commits"
	noteOtherMessage message.Key = "note.other_message"
	noteOtherAuthor  message.Key = "note.other_author"
	noteOtherFiles   message.Key = "note.other_files"
)

// forecast is the history that the preview promised, in full. The graph shows only its top.
type forecast struct {
	// head is the commit that will be checked out when git ends, or first stops. It
	// and those below it are stand-ins, down to the first that is left alone.
	head git.Hash
	// drafts say more about some of the stand-ins.
	drafts map[git.Hash]draft
	// isAtFixup is set if git will stop at one. HEAD may then have a draft of git's for a message.
	isAtFixup bool
	// isUnknown is set if the preview said that it could not tell.
	isUnknown bool
}

// CompareHistory says how the commits up to head differ from the preview's, and
// returns nil if they do not. It must be called before the operation is closed.
func (p *Prepared) CompareHistory(ctx context.Context, head git.Hash) (*message.Message, error) {
	f, view := p.forecast, p.site.scratch
	if f.isUnknown || f.head == head {
		return nil, nil
	}
	promised, err := view.Log(ctx, git.LogRequest{From: f.head, Not: head, Limit: -1})
	if err != nil {
		return nil, err
	}
	found, err := view.Log(ctx, git.LogRequest{From: head, Not: f.head, Limit: -1})
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(promised, func(commit git.Commit) bool { return !commit.IsStandIn() }); i >= 0 {
		return new(noteOtherKept.With("subject", promised[i].Subject)), nil
	}
	return f.compare(firstParents(promised, f.head), firstParents(found, head)), nil
}

// firstParents follows them from head for as long as they are among commits.
func firstParents(commits []git.Commit, head git.Hash) (line []git.Commit) {
	byID := make(map[git.Hash]git.Commit, len(commits))
	for _, commit := range commits {
		byID[commit.ID] = commit
	}
	for commit, isAmong := byID[head]; isAmong; commit, isAmong = byID[commit.FirstParent()] {
		line = append(line, commit)
	}
	return line
}

// compare takes two lines of commits that stand on the same one, the newest first.
func (f forecast) compare(promised, found []git.Commit) *message.Message {
	if len(promised) != len(found) {
		return new(noteOtherCommits.With())
	}
	for i, want := range promised {
		got, draft := found[i], f.drafts[want.ID]
		knowsMessage := !draft.isComposed && (i > 0 || !f.isAtFixup)
		switch {
		case !slices.Equal(mergedParents(want), mergedParents(got)):
			return new(noteOtherCommits.With())
		case want.Tree != got.Tree:
			return new(noteOtherFiles.With("subject", got.Subject))
		case knowsMessage && !slices.Equal(linesOf(want.Message()), linesOf(got.Message())):
			return new(noteOtherMessage.With("subject", want.Subject))
		case draft.original.ID != "" && !hasSameAuthor(draft.original, got):
			return new(noteOtherAuthor.With("subject", got.Subject))
		}
	}
	return nil
}

func mergedParents(commit git.Commit) []git.Hash { return commit.Parents[min(1, len(commit.Parents)):] }

// linesOf leaves out the white space that git tidies in a new message.
func linesOf(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func hasSameAuthor(a, b git.Commit) bool {
	return a.Author == b.Author && a.Email == b.Email && a.Time == b.Time
}
