package guide

import (
	"context"
	"fmt"

	"belay/backend/agent/tools"
	"belay/backend/git"
	"belay/backend/plan"
)

// whichFiles returns nothing if the wish singles out none of the changed files.
func (i *interview) whichFiles(ctx context.Context) (paths []git.Path, _ error) {
	if len(i.status.Changes) < 2 {
		return nil, nil
	}
	if words, err := i.copied(ctx, "file_words", i.withoutNewWords()); words == "" {
		return nil, err
	}
	var options choices[git.Path]
	for _, change := range i.status.Changes {
		options.add(change.Path.String(), change.Path)
	}
	labels := likeliest(options.labels, i.wish.Text+" "+i.wish.Path.String())
	text := fmt.Sprintf("Files: %s\nMessage: %s", quoted(labels), i.wish.Text)
	if i.wish.Path != "" && i.wish.Commit == "" {
		text = fmt.Sprintf("The words \"this file\" would mean %q.\n%s", i.wish.Path, text)
	}
	chosen, err := i.ask(ctx, question{prompt: "files", text: text, options: labels, most: len(labels)})
	for _, label := range chosen {
		paths = append(paths, options.values[label])
	}
	return paths, err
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
	if paths == nil {
		paths = i.changed(func(change git.Change) bool { return i.Host.CheckOf(change) != tools.Unchecked })
	}
	i.add("amend", plan.Args{"paths": paths, "message": text})
	return err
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
