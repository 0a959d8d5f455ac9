// Package feedback is a person's review as an agent is given it.
package feedback

import (
	"context"
	"slices"
	"strings"
	"sync"

	"belay/backend/agent/policy"
	"belay/backend/git"
	"belay/backend/view/diff"
)

// User is the author of the person's comments.
const User = "user"

// Thread is a comment on some code, and the answers to it.
type Thread struct {
	ID string `json:"id"`
	// Path is empty for a comment on the whole. Line is zero for that, for a whole file, and once it is outdated.
	Path    git.Path `json:"path"`
	Line    int      `json:"line"`
	EndLine int      `json:"endLine,omitempty"`
	// Removed is set if the lines count in the base, and the work removes them.
	Removed  bool `json:"removed,omitempty"`
	Outdated bool `json:"outdated"`
	Resolved bool `json:"resolved"`
	// Code is the lines as they were. It is absent until [Quote] has passed them.
	Code     string    `json:"code,omitempty"`
	Comments []Comment `json:"comments"`
	Source   Source    `json:"-"`
}

// IsAnswered reports whether an agent has had all of it, and has the last word.
func (t Thread) IsAnswered() bool {
	last := t.Comments[len(t.Comments)-1]
	return !t.hasNews() && last.Author != User && !last.IsOthers
}

func (t Thread) hasNews() bool {
	return slices.ContainsFunc(t.Comments, func(comment Comment) bool { return comment.IsNew })
}

// Source is the file that a thread was begun on, secrets and all.
type Source struct {
	Path          git.Path
	Text          string
	Line, EndLine int
}

// Comment is one message of a thread.
type Comment struct {
	ID     string `json:"-"`
	Author string `json:"author"`
	Text   string `json:"text"`
	Fixed  bool   `json:"fixed,omitempty"`
	// IsOthers is set for the words of someone on a pull request, which the user has passed on.
	IsOthers bool `json:"fromPullRequest,omitempty"`
	// IsNew is set if no agent has been given it yet.
	IsNew bool `json:"new,omitempty"`
}

// Answer is an agent's reply to a thread.
type Answer struct {
	ThreadID string `json:"threadId"`
	Text     string `json:"text"`
	Fixed    bool   `json:"fixed,omitempty" jsonschema:"you have made the change"`
}

// News keeps the threads that have a new comment.
func News(threads []Thread) []Thread {
	return slices.DeleteFunc(threads, func(thread Thread) bool { return !thread.hasNews() })
}

// Quote gives each thread its code, as a model may see it. One whose file is withheld, or cannot
// be checked in time, goes without: the comment matters more.
func Quote(ctx context.Context, threads []Thread, open func(context.Context) (*policy.Reader, error)) {
	for _, thread := range threads {
		for i, comment := range thread.Comments {
			if comment.IsOthers { // a check may quote its log
				thread.Comments[i].Text = policy.Redact(comment.Text)
			}
		}
	}
	read := sync.OnceValues(func() (*policy.Reader, error) { return open(ctx) })
	for i, thread := range threads {
		source := thread.Source
		if source.Line == 0 {
			continue
		}
		reader, err := read()
		if err != nil {
			return
		}
		if text, err := reader.Version(ctx, git.Change{Path: thread.Path, OriginalPath: source.Path}, source.Text); err == nil {
			threads[i].Code = strings.Join(diff.Excerpt(text, source.Line, source.EndLine), "\n")
		}
	}
}
