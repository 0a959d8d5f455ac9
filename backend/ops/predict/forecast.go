package predict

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

// History reads real commits and stand-ins alike.
type History interface {
	Log(ctx context.Context, request git.LogRequest) ([]git.Commit, error)
}

// Forecast is the history that a preview promises, in full. Its graph shows only the top.
type Forecast struct {
	// Head is the commit that will be checked out when git ends, or first stops. It
	// and those below it are stand-ins, down to the first that is left alone.
	Head git.Hash
	// IsUnknown is set if the preview said that it could not tell.
	IsUnknown bool

	// drafts say more about some of the stand-ins.
	drafts map[git.Hash]Draft
	// isAtFixup is set if git will stop at one. HEAD may then have a draft of git's for a message.
	isAtFixup bool
}

// Compare says how the commits up to head differ from the forecast, and returns nil if they do not.
func (f Forecast) Compare(ctx context.Context, history History, head git.Hash) (*message.Message, error) {
	if f.IsUnknown || f.Head == head {
		return nil, nil
	}
	promised, err := history.Log(ctx, git.LogRequest{From: f.Head, Not: head, Limit: -1})
	if err != nil {
		return nil, err
	}
	found, err := history.Log(ctx, git.LogRequest{From: head, Not: f.Head, Limit: -1})
	if err != nil {
		return nil, err
	}
	for _, commit := range promised {
		if !commit.IsStandIn() {
			return new(noteOtherKept.With("subject", commit.Subject)), nil
		}
	}
	isNew := func(id git.Hash) bool {
		return slices.ContainsFunc(promised, func(commit git.Commit) bool { return commit.ID == id })
	}
	return f.compareLines(firstParents(promised, f.Head), firstParents(found, head), isNew), nil
}

// firstParents follows them from head for as long as they are among commits.
func firstParents(commits []git.Commit, head git.Hash) (line []git.Commit) {
	byID := make(map[git.Hash]git.Commit, len(commits))
	for _, commit := range commits {
		byID[commit.ID] = commit
	}
	for {
		commit, isAmong := byID[head]
		if !isAmong {
			return line
		}
		line = append(line, commit)
		head = commit.FirstParent()
	}
}

// compareLines takes two lines of commits that stand on the same one, the newest first. A merge may
// bring in a new commit, whose real id is another.
func (f Forecast) compareLines(promised, found []git.Commit, isNew func(git.Hash) bool) *message.Message {
	if len(promised) != len(found) {
		return new(noteOtherCommits.With())
	}
	for i, want := range promised {
		got := found[i]
		draft := f.drafts[want.ID]
		knowsMessage := !draft.IsComposed && (i > 0 || !f.isAtFixup)
		switch {
		case !slices.EqualFunc(mergedParents(want), mergedParents(got), func(a, b git.Hash) bool { return a == b || isNew(a) }):
			return new(noteOtherCommits.With())
		case want.Tree != got.Tree:
			return new(noteOtherFiles.With("subject", got.Subject))
		case knowsMessage && !slices.Equal(linesOf(want.Message()), linesOf(got.Message())):
			return new(noteOtherMessage.With("subject", want.Subject))
		case draft.Original.ID != "" && !hasSameAuthor(draft.Original, got):
			return new(noteOtherAuthor.With("subject", got.Subject))
		}
	}
	return nil
}

func mergedParents(commit git.Commit) []git.Hash { return commit.Parents[min(1, len(commit.Parents)):] }

// linesOf leaves out the white space that git tidies in a new message.
func linesOf(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(line); trimmed != "" {
			lines = append(lines, trimmed)
		}
	}
	return lines
}

func hasSameAuthor(a, b git.Commit) bool {
	return a.Author == b.Author && a.Email == b.Email && a.Time == b.Time
}
