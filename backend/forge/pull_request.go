package forge

import (
	"slices"
	"strconv"
	"time"

	"belay/backend/git"
)

// PullRequest is also what GitLab calls a merge request.
type PullRequest struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
	// Head and Base are the short names of branches.
	Head  string `json:"head"`
	Base  string `json:"base"`
	State State  `json:"state"`
	Draft bool   `json:"draft"`
	URL   string `json:"url"`
	// Checks and Verdict sum up all of each. They are empty while they have not been read.
	Checks  Outcome `json:"checks"`
	Verdict Verdict `json:"verdict"`

	Author string `json:"author"`
	// Fork is the path of the repository that has Head, if that is another.
	Fork   string   `json:"fork,omitempty"`
	Commit git.Hash `json:"commit"`
	// Reviewers have been asked to review it.
	Reviewers []string  `json:"reviewers,omitempty"`
	Updated   time.Time `json:"-"`
	// Body is read only by [Forge.Get].
	Body string `json:"body,omitempty"`
}

// LostFork stands for the path of a fork that has been deleted.
const LostFork = "?"

// State is how far a pull request has come.
type State string

// One that is closed has not been merged.
const (
	Open   State = "open"
	Merged State = "merged"
	Closed State = "closed"
)

// Outcome is that of a check, or of several.
type Outcome string

// NoChecks is that of a commit which has none.
const (
	NoChecks Outcome = "none"
	Passed   Outcome = "success"
	Pending  Outcome = "pending"
	Failed   Outcome = "failure"
)

// Check is one job that was run on a commit.
type Check struct {
	Name    string  `json:"name"`
	Outcome Outcome `json:"outcome"`
	Summary string  `json:"summary"`
	URL     string  `json:"url"`
}

// OutcomeOf is the worst of them.
func OutcomeOf(checks []Check) Outcome {
	for _, outcome := range []Outcome{Failed, Pending, Passed} {
		if slices.ContainsFunc(checks, func(check Check) bool { return check.Outcome == outcome }) {
			return outcome
		}
	}
	return NoChecks
}

// Verdict is what a reviewer has decided.
type Verdict string

// A review with no verdict only comments.
const (
	NoVerdict        Verdict = "none"
	Approved         Verdict = "approved"
	ChangesRequested Verdict = "changes_requested"
)

// Decision is one reviewer's verdict. Commit is the one that they saw, if the forge says.
type Decision struct {
	Verdict Verdict
	Commit  git.Hash
}

// VerdictOf lets one reviewer's objection outweigh the others' approval.
func VerdictOf(all []Decision) Verdict {
	for _, verdict := range []Verdict{ChangesRequested, Approved} {
		if slices.ContainsFunc(all, func(decision Decision) bool { return decision.Verdict == verdict }) {
			return verdict
		}
	}
	return NoVerdict
}

// Thread is a comment and its answers. One on the whole has no path, and cannot be resolved.
type Thread struct {
	ID   string   `json:"id"`
	Path git.Path `json:"path"`
	// Line counts in Commit, or if it is removed, in the base.
	Line     int       `json:"line"`
	Removed  bool      `json:"removed,omitempty"`
	Commit   git.Hash  `json:"commit,omitempty"`
	Resolved bool      `json:"resolved"`
	Comments []Comment `json:"comments"`
}

// Comment is one message of a thread.
type Comment struct {
	ID     int64     `json:"-"`
	Author string    `json:"author"`
	Text   string    `json:"text"`
	Time   time.Time `json:"time" ts_type:"string"`
}

// OnWhole makes a thread of a comment that stands alone. kind keeps the ids of different kinds apart,
// and commit is set for the text of a review.
func OnWhole(kind string, commit git.Hash, comment Comment) Thread {
	return Thread{ID: kind + "-" + strconv.FormatInt(comment.ID, 10), Commit: commit, Comments: []Comment{comment}}
}

// Details is all that is known of one pull request.
type Details struct {
	PullRequest PullRequest `json:"pullRequest"`
	Checks      []Check     `json:"checks"`
	// Threads has the oldest first.
	Threads []Thread `json:"threads"`
}
