package guide

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"belay/backend/git"
	"belay/backend/plan"
)

// branches lists the local ones and then the remote ones that have no local one, the newest first.
func (i *interview) branches() (all []git.RefSummary) {
	followed := map[git.RefName]bool{}
	for _, ref := range i.refs {
		if ref.Name.Kind() == git.Branch {
			all = append(all, ref)
			followed[ref.Upstream] = true
		}
	}
	for _, ref := range i.refs {
		// One that is followed stands for its local branch, unless it is asked for by name.
		if ref.Name.Kind() == git.RemoteBranch && (!followed[ref.Name] || i.names(ref.Name)) {
			all = append(all, ref)
		}
	}
	return all
}

// names reports whether the wish has a ref's name as a word of its own, outside a new message.
func (i *interview) names(ref git.RefName) bool {
	return slices.Contains(refLike.FindAllString(i.withoutNewWords(), -1), ref.Short())
}

var refLike = regexp.MustCompile(`\w(?:[\w./-]*\w)?`)

// named lists the branches that the wish has as words of their own, besides these.
func (i *interview) named(besides ...string) (names []string) {
	for _, ref := range i.branches() {
		if name := ref.Name.Short(); i.names(ref.Name) && !slices.Contains(besides, name) {
			names = append(names, name)
		}
	}
	return names
}

// withFamiliarNames is the wish with its branches called as those of the examples are, which shows a
// small model that they are branches. A name such as "stash" stays, since it may be meant as a word.
func (i *interview) withFamiliarNames() string {
	gitWords := refLike.FindAllString(promptNamed("steps").instructions, -1)
	names := i.named(gitWords...)
	return refLike.ReplaceAllStringFunc(i.wish.Text, func(word string) string {
		switch {
		case !slices.Contains(names, word):
			return word
		case isMain(word):
			return "develop"
		}
		return "spike"
	})
}

func isMain(branch string) bool { return branch == "main" || branch == "master" }

// whichBranch offers all but those left out.
func (i *interview) whichBranch(ctx context.Context, asked string, leftOut ...string) (string, error) {
	var options choices[string]
	if i.branch != "" && !slices.Contains(leftOut, i.branch) {
		options.add(i.labelOf(i.branch), i.branch)
	}
	for _, ref := range i.branches() {
		if name := ref.Name.Short(); name != i.branch && !slices.Contains(leftOut, name) {
			options.add(name, name)
		}
	}
	name, err := choose(ctx, i, asked, options, ErrWhichBranch)
	i.usedBranches = append(i.usedBranches, name)
	return name, err
}

// thisOrNamed is the current branch, unless a wish for one thing names another and means that.
func (i *interview) thisOrNamed(ctx context.Context, asked string) (string, error) {
	others := i.named(i.branch, i.status.Upstream)
	if len(others) == 0 || len(i.intents) > 1 {
		return i.branch, nil
	}
	return i.whichBranch(ctx, asked)
}

// labelOf calls the current branch as people do, unless the wish has its name.
func (i *interview) labelOf(name string) string {
	if name == i.branch && !i.names(git.BranchRef(name)) {
		return "this branch"
	}
	return name
}

func (i *interview) switchTo(name string) {
	i.add("checkout", plan.Args{"target": name})
	i.branch = name
	i.head = git.Revision(name)
}

func (i *interview) switchBranch(ctx context.Context) error {
	name, err := i.whichBranch(ctx, "Which branch do they want to switch to?", i.branch)
	i.switchTo(name)
	return err
}

// createBranch switches to it too, and so takes the uncommitted edits along.
func (i *interview) createBranch(ctx context.Context) error {
	name, err := i.newName(ctx)
	if errors.Is(err, ErrNoName) && len(i.status.Changes) > 0 {
		name, err = i.nameFromEdits(ctx)
	}
	if err != nil {
		return err
	}
	args := plan.Args{"name": name}
	others := i.named(name, i.branch)
	if len(others) > 0 && len(i.intents) == 1 {
		args["target"], err = i.whichBranch(ctx, "Which branch should the new one start from?")
	}
	i.add("checkout", args)
	i.branch = name
	return err
}

func (i *interview) newName(ctx context.Context) (string, error) {
	name, err := i.given(ctx, "name")
	if err == nil && (name == "" || strings.ContainsFunc(name, unicode.IsSpace)) {
		err = ErrNoName
	}
	return name, err
}

// nameFromEdits takes the first words of the message that a commit of the edits would get.
func (i *interview) nameFromEdits(ctx context.Context) (string, error) {
	const words = 4
	summary, err := i.given(ctx, "message")
	if summary == "" && err == nil {
		summary, err = i.draftFor(ctx, nil)
	}
	return strings.Join(nameWord.FindAllString(strings.ToLower(summary), words), "-"), err
}

var nameWord = regexp.MustCompile(`[\pL\d]+`)

func (i *interview) deleteBranch(ctx context.Context) error {
	name, err := i.whichBranch(ctx, "Which branch do they want to delete?")
	i.add("branch_delete", plan.Args{"target": name})
	return err
}

func (i *interview) renameBranch(ctx context.Context) error {
	name, err := i.newName(ctx)
	if err != nil {
		return err
	}
	old, err := i.whichBranch(ctx, fmt.Sprintf("Which branch do they want to rename to %q?", name))
	i.add("branch_rename", plan.Args{"target": old, "name": name})
	if old == i.branch {
		i.branch = name
	}
	return err
}

// merge first switches to the branch that is to get the work, if that is another.
func (i *interview) merge(ctx context.Context) error {
	other, err := i.whichBranch(ctx, "Which branch do they want to merge?", i.branch)
	if err != nil {
		return err
	}
	if i.has("checkout") && slices.Contains(i.intents, switchIntent) { // that has said where
		i.add("merge", plan.Args{"target": other})
		return nil
	}
	partners := i.named(other, i.branch)
	type direction struct{ source, into string }
	var options choices[direction]
	for _, partner := range append(partners, i.branch) {
		for _, d := range []direction{{other, partner}, {partner, other}} {
			options.add(fmt.Sprintf("merge %s into %s", i.labelOf(d.source), i.labelOf(d.into)), d)
		}
	}
	chosen, err := choose(ctx, i, "What do they want?", options, ErrWhichBranch)
	i.usedBranches = append(i.usedBranches, chosen.source, chosen.into)
	if chosen.into != i.branch {
		i.switchTo(chosen.into)
	}
	i.add("merge", plan.Args{"target": chosen.source})
	return err
}

func (i *interview) rebase(ctx context.Context) error {
	onto, err := i.whichBranch(ctx, "Onto which branch do they want to rebase?", i.branch)
	i.add("rebase", plan.Args{"target": onto})
	return err
}

func (i *interview) land(ctx context.Context) error {
	name, err := i.whichBranch(ctx, "Which branch's work do they want to land?")
	i.add("land", plan.Args{"target": name})
	return err
}

// push takes the form that names its branch, or can be one of several steps, only where it must.
func (i *interview) push(ctx context.Context) error {
	name, err := i.thisOrNamed(ctx, "Which branch do they want to push?")
	switch {
	case err != nil:
		return err
	case name == i.branch && len(i.intents) == 1:
		i.add("push", nil)
	case name == "":
		return ErrWhichBranch
	default:
		i.add("branch_push", plan.Args{"target": name})
	}
	return nil
}

// openPullRequest commits the edits that a new branch was made for, which would otherwise be empty.
func (i *interview) openPullRequest(ctx context.Context) error {
	isNew := slices.Contains(i.intents, branchIntent)
	if isNew && !i.has("commit") && len(i.status.Changes) > 0 {
		if err := i.commit(ctx); err != nil {
			return err
		}
	}
	if i.branch == "" {
		return ErrWhichBranch
	}
	i.add("pr_open", plan.Args{"target": i.branch})
	return nil
}

func (i *interview) tag(ctx context.Context) error {
	name, err := i.newName(ctx)
	if err != nil {
		return err
	}
	args := plan.Args{"name": name}
	target, err := i.thisOrNamed(ctx, "Which branch do they want to tag?")
	if target != i.branch {
		args["target"] = target
	}
	i.add("tag_create", args)
	return err
}
