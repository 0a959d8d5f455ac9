package write

import (
	"slices"
	"strconv"

	"belay/backend/git"
	"belay/backend/git/internal/run"
)

// The commands here are pinned against each setting that would make them do
// other than their preview, which merge-tree computes.
var pinnedMerge = []string{"rerere.enabled=false", "diff.algorithm=histogram"}

// pinnedPick also keeps the message of each commit that is copied as it is.
var pinnedPick = append([]string{"commit.cleanup=verbatim", "commit.status=false"}, pinnedMerge...)

// ResetMode says what a reset changes besides the branch.
type ResetMode string

// The modes of a reset.
const (
	Soft  ResetMode = "soft"
	Mixed ResetMode = "mixed"
	Hard  ResetMode = "hard"
	// Keep changes only the files that differ between the two commits.
	Keep ResetMode = "keep"
)

// Reset moves the current branch to a commit.
func Reset(mode ResetMode, to git.Hash) Command {
	return Command{run.Command{
		Name:     "reset",
		Flags:    []string{"--" + string(mode)},
		Operands: []string{string(to)},
	}}
}

// Merge makes a merge commit on branch. With no message, it only fast-forwards.
func Merge(branch git.RefName, other git.Hash, message string) Command {
	command := run.Command{
		Name:     "merge",
		Config:   pinnedMerge,
		Operands: []string{string(other)},
		Flags:    []string{"--no-autostash", "--no-squash", "--ff-only"},
	}
	if message != "" {
		command.Flags = []string{
			"--no-autostash", "--no-squash", "--no-ff", "--commit", "--strategy=ort", "--no-edit", "--message=" + message,
		}
	}
	if branch != "" {
		// A branch's own options would beat the flags.
		command.Config = append([]string{"branch." + branch.Short() + ".mergeOptions="}, pinnedMerge...)
	}
	return Command{command}
}

// Rebase replays the current branch on a commit.
func Rebase(onto git.Hash) Command {
	return Command{run.Command{
		Name:     "rebase",
		Config:   pinnedPick,
		Operands: []string{string(onto)},
		Flags: []string{
			"--merge", "--strategy=ort", "--no-autosquash", "--no-autostash", "--no-update-refs", "--no-fork-point",
			"--no-rebase-merges", "--empty=drop", "--keep-empty", "--no-reapply-cherry-picks",
		},
	}}
}

// RebaseFrom is [Rebase] for only the commits that from lacks.
func RebaseFrom(from, onto git.Hash) Command {
	if from == onto {
		return Rebase(onto)
	}
	command := Rebase(from).command
	command.Flags = append(command.Flags, "--onto="+string(onto))
	return Command{command}
}

// Pick is a cherry-pick or a revert. mainline is 0 unless the commit is a merge.
func Pick(operation git.Operation, commit git.Hash, mainline int) Command {
	command := run.Command{
		Name:     string(operation),
		Config:   append([]string{"revert.reference=false"}, pinnedPick...),
		Flags:    []string{"--strategy=ort", "--no-edit"},
		Operands: []string{string(commit)},
	}
	if mainline > 0 {
		command.Flags = append(command.Flags, "--mainline="+strconv.Itoa(mainline))
	}
	return Command{command}
}

// Switch checks out a branch or a commit. With create, the branch is new.
func Switch(to git.Head, create bool) Command {
	command := run.Command{
		Name:     "switch",
		Flags:    []string{"--detach"},
		Operands: []string{string(to.Commit)},
	}
	switch {
	case create:
		command.Flags = []string{"--no-track", "--create=" + to.Branch.Short()}
	case to.Branch != "":
		command.Flags = []string{"--no-guess"}
		command.Operands = []string{to.Branch.Short()}
	}
	if create && to.Commit == "" {
		command.Operands = nil
	}
	return Command{command}
}

// Rewrite is an interactive rebase that follows todo. base is empty for the root.
//
// It keeps a commit that becomes empty, or a fixup after it would join another.
func Rewrite(base git.Hash, todo git.Todo) Command {
	command := Rebase(base).command
	command.Flags = slices.DeleteFunc(command.Flags, func(flag string) bool { return flag == "--empty=drop" })
	command.Flags = append(command.Flags, "--interactive", "--empty=keep")
	if base == "" {
		command.Flags = append(command.Flags, "--root")
		command.Operands = nil
	}
	// Git hands its editor to a shell. The list holds only verbs and ids.
	command.Env = []string{"BELAY_TODO=" + todo.String(), `GIT_SEQUENCE_EDITOR=printf %s "$BELAY_TODO" >`}
	return Command{command}
}
