package plan

import (
	"slices"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/view/history"
)

// Preview is what an operation will do, computed by git from the real objects.
type Preview struct {
	Action Action          `json:"action"`
	Title  message.Message `json:"title"`
	// Head is the commit checked out now, and Target the one asked for.
	Head   git.Hash `json:"head"`
	Target git.Hash `json:"target"`
	// ResultTree is the tree that HEAD will have. It is absent if the operation
	// will stop before it gets there.
	ResultTree git.Hash `json:"resultTree,omitempty"`
	// Conflicts are those of the first stop.
	Conflicts []git.Path `json:"conflicts"`
	// StopsAt is the commit of a rewrite that will conflict first.
	StopsAt git.Hash `json:"stopsAt,omitempty"`
	// Overwrites are the paths whose uncommitted content will be replaced or
	// removed, whether it is edited, staged, untracked or ignored.
	Overwrites []git.Path `json:"overwrites"`
	// Untracked are those of a discard's overwrites that git has never had.
	Untracked []git.Path `json:"untracked,omitempty"`
	// SetAside are the uncommitted paths that are put away, and come back.
	SetAside []git.Path `json:"setAside,omitempty"`
	// Secrets are the files to be committed or pushed that may hold credentials.
	Secrets []git.Path `json:"secrets,omitempty"`

	// Dropped counts the commits that leave the branch, Rewritten those that are
	// replaced, and Added those that join it.
	Dropped   int `json:"dropped"`
	Rewritten int `json:"rewritten"`
	Added     int `json:"added"`
	// Destructive is set if commits are dropped or rewritten, or anything is overwritten.
	Destructive bool `json:"destructive"`
	// GivesUp is what it destroys that is neither a commit nor a file, if anything.
	GivesUp Forfeit `json:"givesUp,omitempty"`
	// Irreversible is set if Undo cannot take the operation back.
	Irreversible bool             `json:"irreversible,omitempty"`
	Notes        []Note           `json:"notes"`
	Files        []git.FileChange `json:"files"`
	Commands     []string         `json:"commands"`
	Before       []GraphRow       `json:"before"`
	After        []GraphRow       `json:"after"`
	// Refs are all that change here, and RemoteEffects all that changes on servers.
	Refs          []RefUpdate    `json:"refs"`
	RemoteEffects []RemoteEffect `json:"remoteEffects"`
	// Steps are the previews of a plan's steps, each on the result of the one before.
	Steps []Preview `json:"steps,omitempty"`
	// IsComposed is set if the steps were not asked for, but are how one action is carried out.
	IsComposed bool `json:"isComposed,omitempty"`
	// RunsAlone is set if it cannot be one of several steps.
	RunsAlone bool `json:"runsAlone,omitempty"`
	// Switches is set if it ends on another branch, or on none.
	Switches bool `json:"switches,omitempty"`
	// WithinStop is set if it does all that it says, though the operation that has stopped may still wait.
	WithinStop bool `json:"withinStop,omitempty"`
	// Commit is set if it commits chosen changes.
	Commit *Commit `json:"commit,omitempty"`
	// Messages are those of the commits that the request makes, which the user can edit.
	Messages []string `json:"messages,omitempty"`
	// Posts are the texts that it publishes on a forge.
	Posts []Post `json:"posts,omitempty"`
	// Options are what the user can tick or untick.
	Options []Option `json:"options,omitempty"`
	// Pinned is the request to make for a later preview of the same thing.
	Pinned Request `json:"-"`
	// Fingerprint digests the state that a person approves.
	Fingerprint string `json:"fingerprint"`
}

// Note adds something to know.
func (p *Preview) Note(text message.Message) { p.Notes = append(p.Notes, Note{Text: text}) }

// Warn adds something that a person must see before it runs.
func (p *Preview) Warn(text message.Message) {
	p.Notes = append(p.Notes, Note{Text: text, Warning: true})
}

// IsHarmless reports whether a person's own click can run without a dialog.
func (p *Preview) IsHarmless() bool {
	return !p.Destructive && len(p.SetAside) == 0 && !slices.ContainsFunc(p.Notes, func(note Note) bool { return note.Warning })
}

// Forfeit is something that an operation gives up for good, unless it is undone.
type Forfeit string

// What can be given up.
const (
	ForfeitOperation Forfeit = "operation"
	ForfeitStash     Forfeit = "stash"
	ForfeitRemoteRef Forfeit = "remote_ref"
)

// Commit says how a commit takes its changes.
type Commit struct {
	// Amends is set if it replaces the last commit.
	Amends bool `json:"amends,omitempty"`
	// Staged is set if it takes what is staged, in place of files.
	Staged bool `json:"staged,omitempty"`
	// InPart are the files of which it takes only some lines.
	InPart []git.Path `json:"inPart,omitempty"`
}

// The kinds of options, beyond those of the refs and stashes that a restore brings back.
const (
	// OptionCarry is a branch that follows a rewrite.
	OptionCarry = "carry"
	// OptionDelete is a branch to clean up, and OptionRemote stands for their copies on servers.
	OptionDelete = "delete"
	OptionRemote = "remote"
)

// Option is something that an operation can do as well, with its check box.
type Option struct {
	// Key names it in [Edits.Choices].
	Key  git.Path `json:"key"`
	Name string   `json:"name"`
	Kind string   `json:"kind"`
	// Moved is set if it still exists, at another commit.
	Moved  bool `json:"moved"`
	Chosen bool `json:"chosen"`
}

// Post is a text, and where it will stand.
type Post struct {
	Where message.Message `json:"where"`
	Text  string          `json:"text"`
}

// Note is one more thing to know before approving.
type Note struct {
	Text    message.Message `json:"text"`
	Warning bool            `json:"warning"`
}

// GraphRow is a commit in the picture of a branch before or after.
type GraphRow struct {
	Commit history.Row `json:"commit"`
	Fate   Fate        `json:"fate,omitempty"`
	// Omitted, if not zero, makes the row stand for that many commits.
	Omitted int `json:"omitted,omitempty"`
}

// Fate is what the operation does to a commit.
type Fate string

// The fates. A commit that stays as it is has none.
const (
	Dropped     Fate = "dropped"
	Added       Fate = "added"
	Rewritten   Fate = "rewritten"
	Conflicting Fate = "conflict"
	Pushed      Fate = "pushed"
)
