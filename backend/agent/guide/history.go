package guide

import (
	"context"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/plan"
)

// takeBack asks apart which way is meant, since they sound alike and differ in what is lost.
func (i *interview) takeBack(ctx context.Context) error {
	how, err := i.pick(ctx, "taking_back", i.wish.Text, "keep_changes", "destroy_changes", "opposite_commit", "last_operation")
	if err != nil {
		return err
	}
	if how == "last_operation" {
		i.addUndo()
		return nil
	}
	meant, recent, err := i.ownCommits(ctx)
	if err != nil {
		return err
	}
	switch how {
	case "keep_changes": // also of the commits above, as a reset must
		return i.resetBelow(recent, meant[len(meant)-1])
	case "destroy_changes": // but not the uncommitted edits, as a hard reset would
		return i.rewrite(recent, meant, func(int) todoItem { return todoItem{Verb: "drop"} })
	default:
		for _, commit := range meant {
			i.add("revert", plan.Args{"target": commit.ID})
		}
	}
	return nil
}

// undo needs no further question while an operation has stopped.
func (i *interview) undo(ctx context.Context) error {
	if i.status.Operation == "" {
		return i.takeBack(ctx)
	}
	i.addUndo()
	return nil
}

// addUndo gives up an operation that has stopped, since that is the last one.
func (i *interview) addUndo() {
	if i.status.Operation != "" {
		i.add("abort", nil)
	} else {
		i.add("undo", nil)
	}
}

func (i *interview) resetBelow(recent []git.Commit, oldest git.Commit) error {
	switch {
	case placeOf(oldest, recent) < 0:
		return ErrWhichCommit
	case oldest.FirstParent() == "":
		return ErrFirstCommit
	}
	i.add("reset_soft", plan.Args{"target": oldest.FirstParent()})
	return nil
}

func placeOf(wanted git.Commit, line []git.Commit) int {
	return slices.IndexFunc(line, func(commit git.Commit) bool { return commit.ID == wanted.ID })
}

// todoItem says what a rewrite does with one commit.
type todoItem struct {
	Commit  git.Hash `json:"commit"`
	Verb    string   `json:"verb"`
	Message string   `json:"message,omitempty"`
}

// rewrite changes a run of the recent commits, and picks those above it. itemFor takes a commit's
// place in the run, from its oldest.
func (i *interview) rewrite(recent, run []git.Commit, itemFor func(place int) todoItem) error {
	oldest := placeOf(run[len(run)-1], recent)
	if oldest < 0 {
		return ErrWhichCommit
	}
	var items []todoItem
	for _, commit := range slices.Backward(recent[:oldest+1]) {
		item := todoItem{Verb: "pick"}
		if len(items) < len(run) {
			item = itemFor(len(items))
		}
		item.Commit = commit.ID
		items = append(items, item)
	}
	i.add("rewrite", plan.Args{"steps": items})
	return nil
}

func (i *interview) reword(ctx context.Context) error {
	text, err := i.given(ctx, "message")
	if err != nil {
		return err
	}
	if text == "" {
		return ErrNoMessage
	}
	meant, recent, err := i.ownCommits(ctx)
	if err != nil {
		return err
	}
	if len(meant) > 1 {
		return ErrOneAtATime
	}
	if !strings.Contains(text, "\n") { // a new subject is no reason to lose the body
		text = strings.TrimSpace(text + "\n\n" + meant[0].Body)
	}
	if placeOf(meant[0], recent) == 0 {
		i.add("amend", plan.Args{"message": text})
		return nil
	}
	return i.rewrite(recent, meant, func(int) todoItem { return todoItem{Verb: "reword", Message: text} })
}

func (i *interview) squash(ctx context.Context) error {
	text, err := i.given(ctx, "message")
	if err != nil {
		return err
	}
	recent, err := i.recent(ctx)
	if err != nil {
		return err
	}
	count, err := i.howMany(ctx, len(recent))
	if err != nil {
		return err
	}
	if count < 2 {
		return ErrWhichCommit
	}
	return i.rewrite(recent, recent[:count], func(place int) todoItem {
		if place == 0 {
			return todoItem{Verb: "pick"}
		}
		return todoItem{Verb: "squash", Message: text}
	})
}

// cherryPick counts from the tip of the branch that is named, if one is.
func (i *interview) cherryPick(ctx context.Context) error {
	names := i.named(i.branch)
	var line, others []git.Commit
	var err error
	if len(names) == 1 {
		i.usedBranches = append(i.usedBranches, names[0])
		line, err = i.onlyOn(ctx, names[0])
	} else {
		others, err = i.elsewhere(ctx)
	}
	if err != nil {
		return err
	}
	meant, err := i.whichCommits(ctx, line, others)
	for _, commit := range slices.Backward(meant) {
		i.add("cherry_pick", plan.Args{"target": commit.ID})
	}
	return err
}
