package guide

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"belay/backend/agent/tools"
	"belay/backend/git"
	"belay/backend/plan"
)

// whichFiles returns nothing if the wish singles out no file.
func (i *interview) whichFiles(ctx context.Context) (paths []git.Path, _ error) {
	if i.hasChosenFiles { // the model could not tell which are for which step
		return nil, ErrOneAtATime
	}
	if len(i.status.Changes) == 0 {
		return nil, nil
	}
	var options choices[git.Path]
	for _, change := range i.status.Changes {
		options.add(change.Path.String(), change.Path)
	}
	words, err := i.fileWords(ctx, options.labels)
	if words == "" {
		return nil, err
	}
	if err := i.checkIsChanged(ctx, words); err != nil {
		return nil, err
	}
	labels := likeliest(options.labels, i.wish.Text+" "+i.wish.Path.String())
	text := fmt.Sprintf("Files: %s\nMessage: %s", quoted(labels), i.wish.Text)
	if i.wish.Path != "" && i.wish.Commit == "" {
		text = fmt.Sprintf("The words \"this file\" would mean %q.\n%s", i.wish.Path, text)
	}
	chosen, err := i.ask(ctx, question{prompt: "files", text: text, options: append(labels, noneOfThese), most: len(labels)})
	if slices.Contains(chosen, noneOfThese) {
		return nil, ErrWhichFile
	}
	for _, label := range chosen {
		paths = append(paths, options.values[label])
	}
	i.hasChosenFiles = true
	return paths, err
}

// fileWords are those that name a file. They count only if the wish has them, or a changed file's path.
func (i *interview) fileWords(ctx context.Context, changed []string) (string, error) {
	text := i.withoutNewWords()
	words, err := i.pick(ctx, "file_words", text)
	return asTyped(words, text+"\n"+strings.Join(changed, "\n")), err
}

// checkIsChanged refuses the name of a file with no changes, for which a small model would pick another.
func (i *interview) checkIsChanged(ctx context.Context, words string) error {
	names := refLike.FindAllString(strings.ToLower(words), -1)
	isNamed := func(file git.Path) bool {
		whole := strings.ToLower(file.String())
		base := path.Base(whole)
		stem := strings.TrimSuffix(base, path.Ext(base))
		return slices.ContainsFunc(names, func(name string) bool { return name == whole || name == base || name == stem })
	}
	if slices.ContainsFunc(i.status.Changes, func(change git.Change) bool { return isNamed(change.Path) }) {
		return nil
	}
	files, err := i.repo().Files(ctx)
	if slices.ContainsFunc(files, isNamed) {
		return ErrWhichFile
	}
	return err
}

// changed lists the uncommitted files that pass a test.
func (i *interview) changed(isWanted func(git.Change) bool) (paths []git.Path) {
	for _, change := range i.status.Changes {
		if isWanted(change) {
			paths = append(paths, change.Path)
		}
	}
	return paths
}

// draftFor writes a message only once for some files, however many readings or steps need it.
func (i *interview) draftFor(ctx context.Context, paths []git.Path) (string, error) {
	key := fmt.Sprintf("draft of %q", paths)
	if known, isKnown := i.answers.given[key]; isKnown {
		return known[0], nil
	}
	draft, err := i.DraftMessage(ctx, paths)
	if err == nil {
		i.answers.given[key] = []string{draft}
	}
	return draft, err
}

func (i *interview) commit(ctx context.Context) error {
	text, err := i.given(ctx, "message")
	if err != nil {
		return err
	}
	paths, err := i.whichFiles(ctx)
	if text == "" && err == nil {
		text, err = i.draftFor(ctx, paths)
	}
	i.add("commit", plan.Args{"message": text, "paths": paths})
	return err
}

// amend with no edits can only mean the message.
func (i *interview) amend(ctx context.Context) error {
	if len(i.status.Changes) == 0 {
		return i.reword(ctx)
	}
	text, err := i.given(ctx, "message")
	if err != nil {
		return err
	}
	paths, err := i.whichFiles(ctx)
	if err != nil {
		return err
	}
	if paths == nil {
		paths = i.changed(func(change git.Change) bool { return i.Host.CheckOf(change) != tools.Unchecked })
	}
	if paths == nil && text == "" {
		return ErrNothingChecked
	}
	older, err := i.olderToAmend(ctx)
	switch {
	case err != nil:
		return err
	case older == "":
		i.add("amend", plan.Args{"paths": paths, "message": text})
	case text != "":
		return ErrOneAtATime
	default:
		i.add("amend_into", plan.Args{"paths": paths, "target": older})
	}
	return nil
}

func (i *interview) discard(ctx context.Context) error {
	paths, err := i.whichFiles(ctx)
	if paths == nil {
		paths = i.changed(func(git.Change) bool { return true })
	}
	i.add("discard", plan.Args{"paths": paths})
	return err
}

func (i *interview) stash(ctx context.Context) error {
	paths, err := i.whichFiles(ctx)
	i.add("stash_push", plan.Args{"paths": paths})
	return err
}

// unstash asks which, if there are several. A stash that an earlier step makes is the latest.
func (i *interview) unstash(ctx context.Context) error {
	stashes, err := i.repo().Stashes(ctx)
	if len(stashes) < 2 || i.has("stash_push") {
		i.add("stash_pop", nil)
		return err
	}
	var options choices[git.Hash]
	options.add("the latest", stashes[0].ID)
	for _, stash := range stashes {
		options.add(i.Redact(stash.Message.String()), stash.ID)
	}
	id, err := choose(ctx, i, "Which stash do they want back?", options, nil)
	i.add("stash_pop", plan.Args{"target": id})
	return err
}
