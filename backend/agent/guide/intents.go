package guide

import (
	"context"
	"maps"
	"slices"

	"belay/backend/plan"
)

// maxSteps is how many things one wish can ask for.
const maxSteps = 4

// The intents that others must know of.
const (
	commitIntent  = "commit"
	amendIntent   = "amend"
	rewordIntent  = "reword"
	squashIntent  = "squash"
	branchIntent  = "create_branch"
	switchIntent  = "switch_branch"
	rebaseIntent  = "rebase"
	stackIntent   = "move_stack"
	undoIntent    = "undo_operation"
	abortIntent   = "abort"
	pushIntent    = "push"
	requestIntent = "open_pull_request"
	draftIntent   = "draft_message"
	otherIntent   = "other"
)

// changes adds the steps for each change that a person can want. prompts/steps.txt explains them.
var changes = map[string]func(*interview, context.Context) error{
	commitIntent:        (*interview).commit,
	amendIntent:         (*interview).amend,
	rewordIntent:        (*interview).reword,
	"take_back_commits": (*interview).takeBack,
	squashIntent:        (*interview).squash,
	"discard_edits":     (*interview).discard,
	"stash":             (*interview).stash,
	"unstash":           (*interview).unstash,
	switchIntent:        (*interview).switchBranch,
	branchIntent:        (*interview).createBranch,
	"delete_branch":     (*interview).deleteBranch,
	"rename_branch":     (*interview).renameBranch,
	"clean_up_branches": just("clean_up"),
	"merge":             (*interview).merge,
	rebaseIntent:        (*interview).rebase,
	stackIntent:         just("restack"),
	"cherry_pick":       (*interview).cherryPick,
	pushIntent:          (*interview).push,
	"pull":              just("pull"),
	"tag":               (*interview).tag,
	abortIntent:         just("abort"),
	undoIntent:          (*interview).undo,
	"go_back_in_time":   (*interview).restore,
	requestIntent:       (*interview).openPullRequest,
	"land":              (*interview).land,
}

// includes lists what each intent does anyway, and so needs no step of its own right after it.
var includes = map[string][]string{
	commitIntent:  {rewordIntent, draftIntent},
	amendIntent:   {rewordIntent, draftIntent, commitIntent},
	squashIntent:  {rewordIntent, draftIntent, commitIntent},
	branchIntent:  {switchIntent},
	requestIntent: {pushIntent},
	stackIntent:   {rebaseIntent},
	abortIntent:   {undoIntent},
}

func intents() []string {
	return slices.Concat(slices.Sorted(maps.Keys(changes)), slices.Sorted(maps.Keys(topics)), []string{draftIntent, otherIntent})
}

// just is for an intent that leaves nothing to ask.
func just(action plan.Action) func(*interview, context.Context) error {
	return func(i *interview, _ context.Context) error {
		i.add(action, nil)
		return nil
	}
}

func (i *interview) read(ctx context.Context) (Reading, error) {
	named, err := i.ask(ctx, question{prompt: "steps", text: i.withFamiliarNames(), options: intents(), most: maxSteps})
	switch {
	case err != nil:
		return Reading{}, err
	case topics[named[0]] != nil:
		return i.readQuestion(ctx, named[0])
	case slices.Contains(named, otherIntent): // to do only a part of it would be a surprise
		return Reading{}, ErrNoIntent
	}
	i.intents = changesAmong(named)
	if len(i.intents) == 0 {
		return Reading{WantsDraft: true}, nil
	}

	// A question can name a change, so this is asked apart. If the two answers differ, both are readings.
	kind := question{prompt: "kind", text: i.wish.Text, options: []string{"question", "order"}}
	said, err := i.ask(ctx, kind)
	if err != nil {
		return Reading{}, err
	}
	if said[0] == "question" {
		i.answers.doubt(kind, "order")
		return i.readQuestion(ctx, "ask_advice")
	}
	return i.readChange(ctx)
}

func changesAmong(named []string) (kept []string) {
	// A step before an undo only says what is to be undone.
	isUndo := func(intent string) bool { return intent == undoIntent || intent == abortIntent }
	var last string
	for _, intent := range named[max(0, slices.IndexFunc(named, isUndo)):] {
		if changes[intent] != nil && !slices.Contains(includes[last], intent) {
			kept = append(kept, intent)
			last = intent
		}
	}
	return kept
}
