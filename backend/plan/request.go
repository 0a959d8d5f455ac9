package plan

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"belay/backend/git"
)

// Request asks for an operation. Each action reads only some of the fields. One that
// would narrow it is refused if it is not read, and the preview names any other.
type Request struct {
	Action Action `json:"action"`
	// Branch, if set, is the one that was checked out when the request was made, or
	// "HEAD" if none was. The request is refused on any other.
	Branch string `json:"branch,omitempty"`
	// Target is a revision, a branch, a tag, a stash or a recovery point.
	Target string `json:"target,omitempty"`
	// Mainline is the parent of a merge to compare with, counted from 1.
	Mainline int `json:"mainline,omitempty"`
	// Name is for a new branch or tag.
	Name string `json:"name,omitempty"`
	// Path is a worktree's folder, or a file to resolve.
	Path git.Path `json:"path,omitempty"`
	// Remote is where to push, if not where the config says.
	Remote string `json:"remote,omitempty"`

	Message string     `json:"message,omitempty"`
	Paths   []git.Path `json:"paths,omitempty"`
	// Lines narrows some of the paths of a commit or a discard to single lines.
	Lines []git.Lines `json:"lines,omitempty"`
	// Staged commits what is staged, in place of Paths.
	Staged bool `json:"staged,omitempty"`
	// Steps are a rewrite's, the oldest first.
	Steps []Step `json:"steps,omitempty"`
	// URL is a remote's.
	URL string `json:"url,omitempty"`
	// PushURL is where a remote is pushed to, if not to URL. Empty removes it, and absent keeps it.
	PushURL *string `json:"pushUrl,omitempty"`
	// Commits is a series, in place of Message and Paths.
	Commits []CommitPart `json:"commits,omitempty"`
	// IncludeUntracked applies to a stash with no Paths.
	IncludeUntracked bool `json:"includeUntracked,omitempty"`

	// IfUncommitted applies to a checkout, and to removing a worktree.
	IfUncommitted IfUncommitted `json:"ifUncommitted,omitempty"`

	Resolution *Resolution `json:"resolution,omitempty"`
	Identity   *Identity   `json:"identity,omitempty"`
	// Choices ticks or unticks a restore's options, by key.
	Choices map[git.Path]bool `json:"choices,omitempty"`
	// Reason is the proposer's own words. It decides nothing.
	Reason string `json:"reason,omitempty"`
}

// Edits are what the user can change in a preview. What is absent stays.
type Edits struct {
	Choices map[git.Path]bool `json:"choices,omitempty"`
	// Messages has one for each commit.
	Messages []string `json:"messages,omitempty"`
}

// Edited leaves the request itself as it is.
func (r Request) Edited(edits Edits) Request {
	if edits.Choices != nil {
		r.Choices = edits.Choices
	}
	r.Commits = slices.Clone(r.Commits)
	for i, message := range edits.Messages {
		if i < len(r.Commits) {
			r.Commits[i].Message = message
		} else if len(r.Commits) == 0 {
			r.Message = message
		}
	}
	return r
}

// IfUncommitted makes an operation treat uncommitted work as git does, without
// and with --force.
type IfUncommitted string

// With neither, the preview says what becomes of the work.
const (
	Refuse    IfUncommitted = "refuse"
	Overwrite IfUncommitted = "overwrite"
)

// Step says what a rewrite does with one commit.
type Step struct {
	Commit git.Hash `json:"commit"`
	Verb   Verb     `json:"verb"`
	// Message, if set, is that of the commit which this step makes or joins.
	Message string `json:"message,omitempty"`
}

// Verb is one of git's, for an interactive rebase.
type Verb string

// Squash and Fixup both join the commit before. Only Squash adds its message.
const (
	Pick   Verb = "pick"
	Reword Verb = "reword"
	Squash Verb = "squash"
	Fixup  Verb = "fixup"
	Drop   Verb = "drop"
)

// Identity is the name and address that git puts in a commit.
type Identity struct {
	Name  string `json:"name"`
	Email string `json:"email"`
	// Global sets it for all of the user's repositories.
	Global bool `json:"global,omitempty"`
}

// CommitPart is one commit of a series.
type CommitPart struct {
	Message string     `json:"message"`
	Paths   []git.Path `json:"paths"`
}

// Resolution settles one conflict.
type Resolution struct {
	Take Take `json:"take"`
	// Text is the result, with line feeds for line endings. Encoding is the one
	// that the user chose, if any, and Seen the file that the text was made from.
	Text     string   `json:"text,omitempty"`
	Encoding string   `json:"encoding,omitempty"`
	Seen     git.Hash `json:"seen,omitempty"`
}

// Take says what a conflicted file is to become.
type Take string

// The choices. Taking a side that has no such file deletes it.
const (
	TakeOurs   Take = "ours"
	TakeTheirs Take = "theirs"
	TakeFile   Take = "file"
	TakeText   Take = "text"
)

// Args are an action's arguments, by their names in JSON.
type Args map[string]any

// NewRequest asks for an action with these arguments.
func NewRequest(action Action, args Args) Request {
	request := Request{Action: action}
	for name, value := range args {
		request = request.With(name, value)
	}
	return request
}

// With returns the request with one argument replaced. It leaves the request itself as it is.
func (r Request) With(name string, value any) Request {
	fields := reflect.ValueOf(&r).Elem()
	for field := range fields.Type().Fields() {
		if tag, _, _ := strings.Cut(field.Tag.Get("json"), ","); tag != name {
			continue
		}
		into := fields.FieldByIndex(field.Index)
		into.SetZero()
		if given := reflect.ValueOf(value); given.IsValid() && given.Type().AssignableTo(field.Type) {
			into.Set(given)
		} else if text, err := json.Marshal(value); err == nil {
			_ = json.Unmarshal(text, into.Addr().Interface())
		}
	}
	return r
}
