package restore

import (
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/recovery/internal/snapshot"
)

// Option is a branch, a tag, a stash or an ignored file that a restore can bring back or leave.
type Option struct {
	// Key is a ref's full name, a stash's id, or a file's path.
	Key  git.Path
	Name string
	// Kind is "branch", "tag", "stash" or "file".
	Kind string
	// Moved is set if it still exists, at another commit or with other content.
	Moved  bool
	Chosen bool
}

// offer adds an option, and reports whether it is chosen. Unless choices has its key,
// what has vanished is chosen, and what has moved is not.
func (p planner) offer(option Option, choices map[git.Path]bool) bool {
	option.Chosen = !option.Moved
	if choice, isStated := choices[option.Key]; isStated {
		option.Chosen = choice
	}
	p.Options = append(p.Options, option)
	return option.Chosen
}

// planChosenRefs leaves alone the branches that are checked out elsewhere.
func (p planner) planChosenRefs(elsewhere map[git.RefName]git.Path, choices map[git.Path]bool) {
	var restored, recreated, renamed []git.RefName
	for _, name := range p.saved.Shared.RefDifferences(p.now.Shared) {
		if elsewhere[name] != "" || !p.chooseRef(name, choices) {
			continue
		}
		switch {
		case p.now.Shared.Refs[name] != "":
			restored = append(restored, name)
		case p.isNameTaken(name):
			renamed = append(renamed, name)
		default:
			restored = append(restored, name)
			recreated = append(recreated, name)
		}
	}
	p.planRefs(restored)
	p.planConfigs(recreated...)

	for _, name := range renamed {
		update := write.RefUpdate{Name: p.recoveredName(name), To: p.saved.Shared.Refs[name]}
		p.Refs = append(p.Refs, update)
		if name == p.Head.Branch {
			p.Head = git.Head{Branch: update.Name, Commit: update.To}
		}
	}
}

// chooseRef reports whether a ref that differs is to be as it was. It offers those on
// which the user has a say.
func (p planner) chooseRef(name git.RefName, choices map[git.Path]bool) bool {
	switch {
	case name.Kind() == git.RemoteBranch:
		return false
	case snapshot.IsPseudoRef(name), name == p.Head.Branch:
		return true // they are part of the worktree's state
	case p.saved.Shared.Refs[name] == "":
		return false // it is newer than the point
	}
	option := Option{
		Key:   git.Path(name),
		Name:  name.Short(),
		Kind:  string(name.Kind()),
		Moved: p.now.Shared.Refs[name] != "",
	}
	return p.offer(option, choices)
}

func (p planner) planChosenStashes(choices map[git.Path]bool) {
	var chosen []git.Stash
	for _, stash := range snapshot.StashesNotIn(p.saved.Shared.Stashes, p.now.Shared.Stashes) {
		option := Option{Key: git.Path(stash.ID), Name: stash.Message.String(), Kind: "stash"}
		if p.offer(option, choices) {
			chosen = append(chosen, stash)
		}
	}
	p.planStashes(chosen, nil)
}
