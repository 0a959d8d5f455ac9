package record

import (
	"time"

	"belay/backend/git"
)

// keptFor is how long a viewed mark and a resolved thread last.
const keptFor = 90 * 24 * time.Hour

// Owner is what a review is of: a ref's full name, a commit's id, or "worktrees/" and the id of
// a worktree that is on no branch.
type Owner = git.Path

// Threads returns the file of a repository's threads.
func Threads(layout git.Layout) File[Thread] { return File[Thread]{layout: layout, name: "threads"} }

// Thread is a comment and the answers to it.
type Thread struct {
	ID    string `json:"id"`
	Owner Owner  `json:"owner"`
	// Adopted is when it passed from a pull request to that one's branch, if it did.
	Adopted time.Time `json:"adopted,omitzero"`
	// Handed is the id of the pull request's thread that it passes on, if any.
	Handed string `json:"handed,omitempty"`
	// Anchor is zero for a comment on the whole.
	Anchor Anchor `json:"anchor,omitzero"`
	// Resolved is when the person did that.
	Resolved time.Time `json:"resolved,omitzero"`
	// Comments has at least one, and the oldest first.
	Comments []Comment `json:"comments"`
}

// Anchor is what a thread was begun on. It never changes.
type Anchor struct {
	Path git.Path `json:"path"`
	// Line and EndLine are zero for the whole file.
	Line    int `json:"line,omitempty"`
	EndLine int `json:"endLine,omitempty"`
	// IsRemoved is set if the lines are the base's, which the work removes.
	IsRemoved bool `json:"isRemoved,omitempty"`
	// Blob is the file as it was, unless that was too large to keep.
	Blob git.Hash `json:"blob,omitempty"`
	// Neighbours is a blob with all the paths of that time. The file cannot be renamed to one of those.
	Neighbours git.Hash `json:"neighbours"`
}

func (t Thread) blobs() []git.Hash { return []git.Hash{t.Anchor.Blob, t.Anchor.Neighbours} }

func (t Thread) hasExpired(now time.Time) bool {
	return len(t.Comments) == 0 || !t.Resolved.IsZero() && now.Sub(t.Resolved) > keptFor
}

// Comment is one message of a thread.
type Comment struct {
	ID string `json:"id"`
	// Agent is what its author calls itself. It is empty for the person.
	Agent string `json:"agent,omitempty"`
	// Author is set for another person's words, from a pull request.
	Author string    `json:"author,omitempty"`
	Text   string    `json:"text"`
	Time   time.Time `json:"time" ts_type:"string"`
	// State is empty for an agent's.
	State State `json:"state,omitempty"`
	// Fixed is an agent's claim.
	Fixed bool `json:"fixed,omitempty"`
}

// State is how far one of the person's comments has come.
type State string

// A comment is delivered once an agent has been given it.
const (
	Draft     State = "draft"
	Sent      State = "sent"
	Delivered State = "delivered"
)

// Marks returns the file of a repository's viewed marks.
func Marks(layout git.Layout) File[Mark] { return File[Mark]{layout: layout, name: "viewed"} }

// Mark says that the person has seen the change from one version of a file to another.
type Mark struct {
	Owner Owner      `json:"owner"`
	Path  git.Path   `json:"path"`
	Old   git.Object `json:"old,omitzero"`
	New   git.Object `json:"new,omitzero"`
	Time  time.Time  `json:"time"`
}

func (m Mark) blobs() []git.Hash { return []git.Hash{m.New.ID} }

func (m Mark) hasExpired(now time.Time) bool { return now.Sub(m.Time) > keptFor }

// Asks returns the file of the reviews that agents have asked for.
func Asks(layout git.Layout) File[Ask] { return File[Ask]{layout: layout, name: "asks"} }

// Ask is an agent's word that its work is ready.
type Ask struct {
	Owner   Owner     `json:"owner"`
	Agent   string    `json:"agent"`
	Summary string    `json:"summary"`
	Time    time.Time `json:"time" ts_type:"string"`
}

func (Ask) blobs() []git.Hash { return nil }

func (a Ask) hasExpired(now time.Time) bool { return now.Sub(a.Time) > keptFor }
