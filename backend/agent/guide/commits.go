package guide

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"belay/backend/git"
)

const (
	// recentCommits is how far back a commit can be named by its subject.
	recentCommits = 50
	// branchCommits is how many of each other branch's are offered, and nearBranches of how many.
	branchCommits, nearBranches = 10, 12
)

// recent lists the commits that the next step will start from, by first parents, the newest first.
func (i *interview) recent(ctx context.Context) (line []git.Commit, _ error) {
	tip, err := i.tip(ctx)
	if err != nil {
		return nil, err
	}
	all, err := i.repo().Log(ctx, git.LogRequest{From: tip, Limit: recentCommits})
	for _, commit := range all {
		if len(line) == 0 || line[len(line)-1].FirstParent() == commit.ID {
			line = append(line, commit)
		}
	}
	return line, err
}

// elsewhere lists the newest commits of other branches that HEAD lacks.
func (i *interview) elsewhere(ctx context.Context) (all []git.Commit, _ error) {
	refs := i.branches()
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
	here, err := i.tip(ctx)
	if err != nil {
		return nil, err
	}
	return i.repo().OnlyOn(ctx, git.Revision(branch), here, branchCommits)
}

var commitID = regexp.MustCompile(`\b[0-9a-f]{7,64}\b`)

// whichCommits returns the newest few of line, or one of the others, with the newest first. One that
// is given by its id needs no model.
func (i *interview) whichCommits(ctx context.Context, line, others []git.Commit) ([]git.Commit, error) {
	if named := i.commitsByID(ctx); len(named) > 1 {
		return nil, ErrOneAtATime
	} else if len(named) == 1 {
		return named, nil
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

func (i *interview) commitsByID(ctx context.Context) (named []git.Commit) {
	for _, id := range commitID.FindAllString(i.withoutNewWords(), -1) {
		if commit, err := i.repo().Commit(ctx, git.Revision(id)); err == nil {
			named = append(named, commit)
		}
	}
	return named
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

// olderToAmend is the commit that the edits are to go into, unless that is the last one.
func (i *interview) olderToAmend(ctx context.Context) (git.Hash, error) {
	meant, err := i.commitToAmend(ctx)
	if meant == "" || err != nil {
		return "", err
	}
	tip, err := i.tip(ctx)
	if err != nil {
		return "", err
	}
	older, err := i.repo().Resolve(ctx, meant)
	if older == tip {
		return "", err
	}
	return older, err
}

// commitToAmend is empty if the wish tells no other than the last.
func (i *interview) commitToAmend(ctx context.Context) (git.Revision, error) {
	if named := i.commitsByID(ctx); len(named) > 1 {
		return "", ErrOneAtATime
	} else if len(named) == 1 {
		return git.Revision(named[0].ID), nil
	}
	const selected = "selected"
	place := question{prompt: "amend_into", text: i.withoutNewWords(), options: []string{"last", "older"}}
	said, err := i.ask(ctx, place)
	switch {
	case err != nil:
		return "", err
	case said[0] == "older":
		return i.whichOlder(ctx)
	case said[0] == selected:
		return i.wish.Commit, nil
	case i.wish.Commit != "": // a small model cannot tell whether that one is meant, so both are readings
		i.answers.doubt(place, selected)
	}
	return "", nil
}

func (i *interview) whichOlder(ctx context.Context) (git.Revision, error) {
	recent, err := i.recent(ctx)
	if err != nil {
		return "", err
	}
	var options choices[git.Revision]
	options.add("the commit before last", i.head+"~")
	for _, commit := range recent {
		options.add(i.Redact(commit.Subject), git.Revision(commit.ID))
	}
	return choose(ctx, i, "Which commit do they mean?", options, ErrWhichCommit)
}
