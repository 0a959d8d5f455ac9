package recovery

import (
	"slices"

	"belay/backend/git"
	"belay/backend/git/write"
)

// Option is a branch, a tag or a stash that a restore can bring back or leave.
type Option struct {
	// Key is a ref's full name, or a stash's id.
	Key  git.Path
	Name string
	// Kind is "branch", "tag" or "stash".
	Kind string
	// Moved is set if it still exists, at another commit.
	Moved  bool
	Chosen bool
}

// offer adds an option, and reports whether it is chosen.
func (r *Restoration) offer(option Option, choices map[git.Path]bool) bool {
	chosen, isStated := choices[option.Key]
	option.Chosen = chosen || !isStated && !option.Moved
	r.Options = append(r.Options, option)
	return option.Chosen
}

func (r *Restoration) chooseRefs(busy map[git.RefName]git.Path, choices map[git.Path]bool) {
	saved, now := r.saved.shared.Refs, r.now.shared.Refs
	var names, recreated, displaced []git.RefName
	for _, name := range union(saved, now) {
		option := Option{Key: git.Path(name), Name: name.Short(), Kind: string(name.Kind()), Moved: now[name] != ""}
		switch {
		case saved[name] == now[name], busy[name] != "", name.Kind() == git.RemoteBranch:
		case name.Kind() == "", name == r.Head.Branch, saved[name] != "" && r.offer(option, choices):
			if now[name] == "" && r.isTaken(name) {
				displaced = append(displaced, name)
			} else if names = append(names, name); now[name] == "" {
				recreated = append(recreated, name)
			}
		}
	}
	r.planRefs(names)
	r.planConfig(recreated)
	for _, name := range displaced {
		update := write.RefUpdate{Name: r.standInFor(name), To: saved[name]}
		if r.Refs = append(r.Refs, update); name == r.Head.Branch {
			r.Head = git.Head{Branch: update.Name, Commit: update.To}
		}
	}
}

func (r *Restoration) chooseStashes(choices map[git.Path]bool) {
	vanished := lacking(r.saved.shared.Stashes, r.now.shared.Stashes)
	r.planStashes(slices.DeleteFunc(vanished, func(stash git.Stash) bool {
		return !r.offer(Option{Key: git.Path(stash.ID), Name: stash.Message.String(), Kind: "stash"}, choices)
	}), nil)
}
