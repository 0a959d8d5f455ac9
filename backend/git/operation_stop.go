package git

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Stop is where an operation in progress has got to.
type Stop struct {
	Operation Operation
	// Branch is the one being rebased, and Onto the commit that it is going onto.
	Branch RefName
	Onto   Hash
	// Origin is where HEAD returns on an abort.
	Origin Hash
	// Applying is the commit being merged, picked or reverted. It is empty between
	// two picks.
	Applying Hash
	// Step counts commits from 1 to Steps. Both are zero if git does not say.
	Step, Steps int

	// Current is the instruction that git stopped at, and Draft the message of the
	// commit that it makes, as git would put it in an editor.
	Current Instruction
	Draft   string
	// IsPaused is set if that commit exists already, or there is none to make.
	IsPaused bool
	// Amends is the commit that git would amend with what is staged, if any.
	Amends Hash
	// Placeholder is the empty commit that stands below the root in a rebase of all commits.
	Placeholder Hash

	// Remaining is what git will do after this step.
	Remaining Todo
	// WhenEmptied is what git will do with a commit whose changes are there already.
	WhenEmptied WhenEmptied
	// HasTodo is set for a rebase that follows a list. One with --apply has patches.
	HasTodo bool
	// Unforeseeable is set if the rest cannot be told from Remaining.
	Unforeseeable bool
}

// WhenEmptied is a value of git's --empty.
type WhenEmptied string

// The values.
const (
	DropEmptied WhenEmptied = "drop"
	KeepEmptied WhenEmptied = "keep"
	StopEmptied WhenEmptied = "stop"
)

var appliedCommit = map[Operation]Revision{
	Rebasing:      "REBASE_HEAD",
	CherryPicking: "CHERRY_PICK_HEAD",
	Reverting:     "REVERT_HEAD",
}

// Stop reads the operation in progress, whoever started it. It is zero if there
// is none.
func (r *OperationReader) Stop(ctx context.Context) (Stop, error) {
	operation, err := r.OperationInProgress(ctx)
	if err != nil || operation == "" {
		return Stop{}, err
	}
	head, err := r.refs.Head(ctx)
	if err != nil {
		return Stop{}, err
	}
	stop := Stop{Operation: operation, Origin: head.Commit, WhenEmptied: StopEmptied}
	if name := appliedCommit[operation]; name != "" {
		stop.Applying, _ = r.objects.Resolve(ctx, name) // it need not exist
	}
	switch {
	case operation == Merging:
		stop.Applying = cmp.Or(r.MergeHeads()...) // the first, if there is any
		stop.Draft = r.state.readMessage("MERGE_MSG")
	case operation == CherryPicking, operation == Reverting:
		r.readSeries(&stop)
	case r.state.has("rebase-merge"):
		r.readRebase(&stop, head.Commit)
	default:
		r.readPatches(ctx, &stop, head.Commit)
	}
	return stop, nil
}

// readSeries reads a cherry-pick or a revert, of one commit or of several.
func (r *OperationReader) readSeries(stop *Stop) {
	stop.Origin = cmp.Or(Hash(r.state.read("sequencer/head")), stop.Origin)
	stop.Draft = r.state.readMessage("MERGE_MSG")
	stop.IsPaused = stop.Applying == ""
	// The list still starts with the commit that stopped.
	todo := parseTodo(r.state.read("sequencer/todo"))
	if len(todo) > 0 {
		stop.Current = todo[0]
		stop.Remaining = todo[1:]
	}
	stop.Unforeseeable = len(stop.Remaining) > 0 && reshapingOption.MatchString(r.state.read("sequencer/opts"))
}

// reshapingOption matches the options of a series that change its commits.
var reshapingOption = regexp.MustCompile(`record-origin|signoff|strategy-option|mainline|redundant|no-commit`)

// readPatches reads `git am`, or a rebase with --apply, which runs it.
func (r *OperationReader) readPatches(ctx context.Context, stop *Stop, head Hash) {
	stop.Branch = r.state.rebasedBranch()
	stop.Onto = Hash(r.state.read("rebase-apply/onto"))
	stop.Origin = cmp.Or(Hash(r.state.read("rebase-apply/orig-head")), head)
	if stop.Operation == Applying {
		stop.Origin, _ = r.objects.Resolve(ctx, "ORIG_HEAD") // absent on a branch that was unborn
	}
	stop.Step, _ = strconv.Atoi(r.state.read("rebase-apply/next"))
	stop.Steps, _ = strconv.Atoi(r.state.read("rebase-apply/last"))
	stop.Draft = r.state.readMessage("rebase-apply/final-commit")
	// Git notes HEAD there after each patch, so another HEAD was committed by hand.
	stop.IsPaused = head != Hash(r.state.read("rebase-apply/abort-safety"))
	stop.Unforeseeable = true
}

// reshapingFiles are how a rebase records the options that change its result.
var reshapingFiles = []string{"autostash", "signoff", "ignore_date", "cdate_is_adate", "trailer"}

// readRebase reads a rebase that follows a todo list.
func (r *OperationReader) readRebase(stop *Stop, head Hash) {
	state := func(name string) string { return r.state.read("rebase-merge/" + name) }
	has := func(name string) bool { return r.state.has("rebase-merge/" + name) }

	stop.HasTodo = true
	stop.Branch = r.state.rebasedBranch()
	stop.Onto = Hash(state("onto"))
	stop.Origin = cmp.Or(Hash(state("orig-head")), head)
	stop.Placeholder = Hash(state("squash-onto"))
	stop.Amends = Hash(state("amend"))
	stop.Draft = r.state.readMessage("rebase-merge/message")
	switch {
	case has("keep_redundant_commits"):
		stop.WhenEmptied = KeepEmptied
	case has("drop_redundant_commits"):
		stop.WhenEmptied = DropEmptied
	}

	done := parseTodo(state("done"))
	stop.Remaining = parseTodo(state("git-rebase-todo"))
	if len(done) > 0 {
		stop.Current = done[len(done)-1]
	}
	// Git lists a line again each time that it could not even begin it.
	stop.Steps = slices.Compact(slices.Concat(done, stop.Remaining)).countCommits()
	stop.Step = slices.Compact(done).countCommits()

	switch {
	case stop.Current.Verb.Joins():
		stop.IsPaused = stop.Amends != "" && stop.Amends != head
	case stop.Current.Verb.StartsCommit():
		// Git's own record has each commit that it made, so any other was made by hand.
		isGitsOwn := strings.Contains(state("onto")+state("done")+state("rewritten-list"), string(head))
		wasCommittedByHand := !isGitsOwn && !r.state.has("MERGE_MSG")
		stop.IsPaused = stop.Amends != "" || wasCommittedByHand
	default:
		stop.IsPaused = len(r.MergeHeads()) == 0
	}

	isOpaque := slices.ContainsFunc(stop.Remaining, func(in Instruction) bool { return in.Verb.IsOpaque() })
	isReshaped := state("strategy_opts") != "" || slices.ContainsFunc(reshapingFiles, has)
	stop.Unforeseeable = isOpaque || isReshaped
}

// Identity is the same at every step of one operation, and empty for none.
func (s Stop) Identity() string {
	if s.Operation == "" {
		return ""
	}
	target := s.Onto
	if s.Operation == Merging {
		target = s.Applying
	}
	return strings.Join([]string{string(s.Operation), string(s.Origin), string(target)}, " ")
}
