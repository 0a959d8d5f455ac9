package loss

import (
	"cmp"
	"path/filepath"
	"strings"

	"belay/backend/message"
	"belay/backend/recovery/internal/snapshot"
)

const (
	lostFolder      message.Key = "loss.folder"
	lostDetached    message.Key = "loss.detached"
	lostFiles       message.Key = "loss.files"
	lostWithCommits message.Key = "loss.files_and_commits"
	lostWithStashes message.Key = "loss.files_and_stashes"
	lostCommits     message.Key = "loss.commits"
	lostBranch      message.Key = "loss.branch"
	lostStash       message.Key = "loss.stash"
	lostSeveral     message.Key = "loss.several"
)

// Title says what the loss took from the snapshot before it.
func (l *Loss) Title(before snapshot.Snapshot) message.Message {
	files := len(l.Files)
	refs := len(l.Branches) + len(l.Stashes)
	switch {
	case l.Folder && files > 0:
		return lostFolder.With("name", filepath.Base(string(before.Registration.Path)), "count", files)
	case l.Folder:
		return lostDetached.With("name", filepath.Base(string(before.Registration.Path)))
	case refs == 0:
		return lostFiles.With("count", files)
	case files > 0 && len(l.Branches) > 0:
		return lostWithCommits.With("count", files)
	case files > 0:
		return lostWithStashes.With("count", files)
	case refs > 1:
		return lostSeveral.With("count", refs)
	case len(l.Stashes) > 0:
		return lostStash.With("name", l.Stashes[0].Message)
	}
	return l.Branches[0].title()
}

func (b Branch) title() message.Message {
	if b.MovedTo == "" {
		return lostBranch.With("name", b.Name.Short(), "count", b.Commits)
	}
	return lostCommits.With("name", b.shortName(), "count", b.Commits)
}

func (b Branch) shortName() string { return cmp.Or(b.Name.Short(), "HEAD") }

// Names lists the first few files, branches and stashes, for a sentence.
func (l *Loss) Names() string {
	var names []string
	for _, path := range l.Files {
		names = append(names, path.String())
	}
	for _, branch := range l.Branches {
		names = append(names, branch.shortName())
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
