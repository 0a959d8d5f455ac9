package git

import (
	"cmp"
	"context"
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
	// Step counts from 1 to Steps. Both are zero if git does not say.
	Step, Steps int
	// Remaining is what git will do after this step.
	Remaining []Instruction
	// Unforeseeable is set if the rest cannot be told from Remaining.
	Unforeseeable bool
}

// Instruction applies or reverts one commit.
type Instruction struct {
	Commit Revision
	Revert bool
}

var appliedCommit = map[Operation]Revision{Rebasing: "REBASE_HEAD", CherryPicking: "CHERRY_PICK_HEAD", Reverting: "REVERT_HEAD"}

// Stop reads the operation in progress, whoever started it. It is zero if there
// is none.
func (r *Repository) Stop(ctx context.Context) (Stop, error) {
	operation, err := r.OperationInProgress(ctx)
	if err != nil || operation == "" {
		return Stop{}, err
	}
	head, err := r.Head(ctx)
	stop := Stop{Operation: operation, Origin: head.Commit}
	if name := appliedCommit[operation]; name != "" {
		stop.Applying, _ = r.Resolve(ctx, name) // it need not exist
	}
	either := func(merge, apply string) string {
		return cmp.Or(r.readState("rebase-merge/"+merge), r.readState("rebase-apply/"+apply))
	}
	switch operation {
	case Merging:
		stop.Applying = append(r.MergeHeads(), "")[0]
	case Rebasing, Applying:
		stop.Branch, stop.Onto = r.rebasedBranch(), Hash(either("onto", "onto"))
		stop.Origin = cmp.Or(Hash(either("orig-head", "orig-head")), head.Commit)
		if operation == Applying {
			stop.Origin, _ = r.Resolve(ctx, "ORIG_HEAD") // absent on a branch that was unborn
		}
		stop.Step, _ = strconv.Atoi(either("msgnum", "next"))
		stop.Steps, _ = strconv.Atoi(either("end", "last"))
		stop.Unforeseeable = r.readState("rebase-apply/next")+r.readState("rebase-merge/autostash") != ""
		stop.readTodo(r.readState("rebase-merge/git-rebase-todo"))
	case CherryPicking, Reverting:
		stop.Origin = cmp.Or(Hash(r.readState("sequencer/head")), head.Commit)
		// The list still starts with the commit that stopped.
		_, rest, _ := strings.Cut(r.readState("sequencer/todo"), "\n")
		stop.readTodo(rest)
	}
	return stop, err
}

func (s *Stop) readTodo(todo string) {
	for line := range strings.Lines(todo) {
		words := slices.DeleteFunc(strings.Fields(line), func(word string) bool { return word[0] == '-' })
		switch {
		case len(words) < 2 && !slices.Contains(words, "break") && !slices.Contains(words, "b"):
		case slices.Contains([]string{"pick", "p", "reword", "r", "squash", "s", "fixup", "f", "revert"}, words[0]):
			s.Remaining = append(s.Remaining, Instruction{Commit: Revision(words[1]), Revert: words[0] == "revert"})
		case words[0] == "edit", words[0] == "e":
			s.Remaining, s.Unforeseeable = append(s.Remaining, Instruction{Commit: Revision(words[1])}), true
		case slices.Contains([]string{"break", "b", "exec", "x", "merge", "m", "reset", "t"}, words[0]):
			s.Unforeseeable = true
		}
	}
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
