package guide

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"belay/backend/git"
	"belay/backend/plan"
)

const (
	// recentCommits is how far back a commit can be named by its subject.
	recentCommits = 50
	// branchCommits is how many of each other branch's are offered, and nearBranches of how many.
	branchCommits, nearBranches = 10, 12
)

// recent lists the commits that HEAD has by its first parents, the newest first.
func (i *interview) recent(ctx context.Context) (line []git.Commit, _ error) {
	all, err := i.repo().Log(ctx, git.LogRequest{From: git.Hash(git.HeadRef), Limit: recentCommits})
	for _, commit := range all {
		if len(line) == 0 || line[len(line)-1].FirstParent() == commit.ID {
			line = append(line, commit)
		}
	}
	return line, err
}

// elsewhere lists the newest commits of other branches that HEAD lacks.
func (i *interview) elsewhere(ctx context.Context) (all []git.Commit, _ error) {
	refs, err := i.branches(ctx)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(refs, func(a, b git.RefSummary) int {
		return cmp.Compare(likeness(b.Name.Short(), i.wish.Text), likeness(a.Name.Short(), i.wish.Text))
	})
	for _, ref := range refs[:min(len(refs), nearBranches)] {
		commits, err := i.onlyOn(ctx, ref.Name.Short())
		if err != nil {
			return nil, err
		}
		all = append(all, commits...)
	}
	return all, nil
}

func (i *interview) onlyOn(ctx context.Context, branch string) ([]git.Commit, error) {
	tip, err := i.repo().Resolve(ctx, git.Revision(branch))
	if err != nil {
		return nil, err
	}
	return i.repo().Log(ctx, git.LogRequest{From: tip, Not: i.status.Head, Limit: branchCommits})
}

var commitID = regexp.MustCompile(`\b[0-9a-f]{7,64}\b`)

// whichCommits returns the newest few of line, or one of the others, with the newest first. One that
// is given by its id needs no model.
func (i *interview) whichCommits(ctx context.Context, line, others []git.Commit) ([]git.Commit, error) {
	if named, err := i.repo().Commit(ctx, git.Revision(commitID.FindString(i.wish.Text))); err == nil {
		return []git.Commit{named}, nil
	}
	described, isDescribed, err := i.describedCommit(ctx, slices.Concat(line, others))
	if isDescribed || err != nil {
		return []git.Commit{described}, err
	}
	if len(line) == 0 && i.wish.Commit != "" {
		selected, err := i.repo().Commit(ctx, i.wish.Commit)
		return []git.Commit{selected}, err
	}
	if len(line) == 0 { // the exchange before it may tell
		meant, err := choose(ctx, i, "Which commit do they mean?", i.bySubject(others), ErrWhichCommit)
		return []git.Commit{meant}, err
	}
	count, err := i.howMany(ctx, len(line))
	if count == 1 && i.wish.Commit != "" {
		return i.lastOrSelected(ctx, line[0])
	}
	return line[:count], err
}

// describedCommit finds the one that the wish tells by what it did, and none if it tells only a place,
// such as "the last". The model sees just those words beside the subjects, since the rest misleads it.
func (i *interview) describedCommit(ctx context.Context, among []git.Commit) (_ git.Commit, isDescribed bool, _ error) {
	const byPlace = "by its place"
	words, err := i.pick(ctx, "commit_words", i.withoutNewWords())
	if words == "" {
		return git.Commit{}, false, err
	}
	options := i.bySubject(among)
	subjects := likeliest(options.labels, words)
	text := fmt.Sprintf("Titles: %s\nWords: %s", quoted(subjects), words)
	subject, err := i.pick(ctx, "title", text, append(subjects, byPlace, noneOfThese)...)
	if subject == noneOfThese {
		err = ErrWhichCommit
	}
	commit, isDescribed := options.values[subject]
	return commit, isDescribed, err
}

func (i *interview) bySubject(commits []git.Commit) (options choices[git.Commit]) {
	for _, commit := range commits {
		options.add(i.Redact(commit.Subject), commit)
	}
	return options
}

func (i *interview) howMany(ctx context.Context, most int) (int, error) {
	if most == 0 {
		return 0, ErrWhichCommit
	}
	var options []string
	for n := range most {
		options = append(options, strconv.Itoa(n+1))
	}
	said, err := i.pick(ctx, "count", i.withoutNewWords(), options...)
	return slices.Index(options, said) + 1, err
}

func (i *interview) lastOrSelected(ctx context.Context, last git.Commit) ([]git.Commit, error) {
	selected, err := i.repo().Commit(ctx, i.wish.Commit)
	if err != nil || selected.ID == last.ID {
		return []git.Commit{last}, err
	}
	var options choices[git.Commit]
	options.add("the last commit", last)
	options.add("this commit", selected)
	meant, err := choose(ctx, i, "Which commit do they mean?", options, ErrWhichCommit)
	return []git.Commit{meant}, err
}

// ownCommits returns the commits of this branch that the wish means, and the recent ones.
func (i *interview) ownCommits(ctx context.Context) (meant, recent []git.Commit, err error) {
	if recent, err = i.recent(ctx); err != nil {
		return nil, nil, err
	}
	meant, err = i.whichCommits(ctx, recent, nil)
	return meant, recent, err
}

// takeBack asks apart which way is meant, since they sound alike and differ in what is lost. While an
// operation has stopped, that is what there is to take back.
func (i *interview) takeBack(ctx context.Context) error {
	if i.status.Operation != "" {
		i.add("abort", nil)
		return nil
	}
	how, err := i.pick(ctx, "taking_back", i.wish.Text, "keep_changes", "destroy_changes", "opposite_commit", "last_operation")
	if err != nil {
		return err
	}
	if how == "last_operation" {
		i.add("undo", nil)
		return nil
	}
	meant, recent, err := i.ownCommits(ctx)
	if err != nil {
		return err
	}
	switch how {
	case "keep_changes": // also of the commits above, as a reset must
		i.add("reset_soft", plan.Args{"target": meant[len(meant)-1].ID + "^"})
	case "destroy_changes": // but not the uncommitted edits, as a hard reset would
		return i.rewrite(recent, meant, func(int) todoItem { return todoItem{Verb: "drop"} })
	default:
		for _, commit := range meant {
			i.add("revert", plan.Args{"target": commit.ID})
		}
	}
	return nil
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
	oldest := slices.IndexFunc(recent, func(commit git.Commit) bool { return commit.ID == run[len(run)-1].ID })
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
	if meant[0].ID == i.status.Head {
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
	names, err := i.named(ctx, i.branch)
	if err != nil {
		return err
	}
	var line, others []git.Commit
	if len(names) == 1 {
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
