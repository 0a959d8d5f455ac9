package recovery

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/message"
)

// Edits is what happened in a worktree between two points.
type Edits struct {
	// Paths are the first few of Count files.
	Paths []git.Path `json:"paths,omitempty"`
	Count int        `json:"count"`
	// Move is the reflog's account of it, if HEAD moved.
	Move git.RawText `json:"move,omitempty"`
}

// Loss is work that disappeared outside Belay, or unasked while an operation ran.
type Loss struct {
	// Files had uncommitted content.
	Files    []git.Path   `json:"files,omitempty"`
	Branches []LostBranch `json:"branches,omitempty"`
	Stashes  []LostStash  `json:"stashes,omitempty"`
	// Folder is set if the whole worktree went.
	Folder bool `json:"folder,omitempty"`
	// Move is as that of [Edits].
	Move git.RawText `json:"move,omitempty"`
	// During is the title of the operation that was running, if one was.
	During *message.Message `json:"during,omitempty"`
	// RevertedTo has the blob that took a file's place, where that was not HEAD's.
	RevertedTo git.Map[git.Path, git.Hash] `json:"revertedTo,omitempty" ts_type:"Record<string, string>"`
	// Dismissed is set once the user has been told, or has brought it back.
	Dismissed bool `json:"dismissed,omitempty"`
}

// LostBranch had commits that no ref reaches any more.
type LostBranch struct {
	// Name is empty for a detached HEAD.
	Name    git.RefName `json:"name"`
	Tip     git.Hash    `json:"tip"`
	Commits int         `json:"commits"`
	// MovedTo is empty if it was deleted.
	MovedTo git.Hash `json:"movedTo,omitempty"`
}

// LostStash was dropped and not applied.
type LostStash struct {
	ID      git.Hash    `json:"id"`
	Message git.RawText `json:"message"`
}

func (l *Loss) isEmpty() bool { return len(l.Files)+len(l.Branches)+len(l.Stashes) == 0 }

// isShared reports whether any worktree can bring it back.
func (l *Loss) isShared() bool { return l != nil && (l.Folder || len(l.Files) == 0) }

// Names lists the first few files, branches and stashes, for a sentence.
func (l *Loss) Names() string {
	var names []string
	for _, path := range l.Files {
		names = append(names, path.String())
	}
	for _, branch := range l.Branches {
		names = append(names, cmp.Or(branch.Name.Short(), "HEAD"))
	}
	for _, stash := range l.Stashes {
		names = append(names, "stash "+stash.ID.Short())
	}
	const few = 3
	if len(names) > few {
		names = append(names[:few], "…")
	}
	return strings.Join(names, ", ")
}

func firstFew(paths []git.Path) []git.Path {
	const few = 20
	slices.Sort(paths)
	return paths[:min(len(paths), few)]
}

const (
	lostFolder      message.Key = "loss.folder"
	lostFiles       message.Key = "loss.files"
	lostWithCommits message.Key = "loss.files_and_commits"
	lostWithStashes message.Key = "loss.files_and_stashes"
	lostCommits     message.Key = "loss.commits"
	lostBranch      message.Key = "loss.branch"
	lostStash       message.Key = "loss.stash"
	lostSeveral     message.Key = "loss.several"
)

// LossTitle says what a point's loss took.
func (p Point) LossTitle() message.Message {
	switch loss, refs := p.Loss, len(p.Loss.Branches)+len(p.Loss.Stashes); {
	case loss.Folder:
		return lostFolder.With("name", filepath.Base(string(p.Snapshot.Roots.Path)), "count", len(loss.Files))
	case refs == 0:
		return lostFiles.With("count", len(loss.Files))
	case len(loss.Files) > 0 && len(loss.Branches) > 0:
		return lostWithCommits.With("count", len(loss.Files))
	case len(loss.Files) > 0:
		return lostWithStashes.With("count", len(loss.Files))
	case refs > 1:
		return lostSeveral.With("count", refs)
	case len(loss.Stashes) > 0:
		return lostStash.With("name", loss.Stashes[0].Message)
	case loss.Branches[0].MovedTo == "":
		return lostBranch.With("name", loss.Branches[0].Name.Short(), "count", loss.Branches[0].Commits)
	default:
		return lostCommits.With("name", cmp.Or(loss.Branches[0].Name.Short(), "HEAD"), "count", loss.Branches[0].Commits)
	}
}
