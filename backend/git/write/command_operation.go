package write

import (
	"belay/backend/git"
	"belay/backend/git/internal/run"
)

// Resumption is a way to leave a stop.
type Resumption string

// The resumptions, named as git's options are.
const (
	Continue Resumption = "continue"
	Skip     Resumption = "skip"
	Abort    Resumption = "abort"
)

// Resume continues or aborts the operation in progress, or skips its present commit.
func Resume(operation git.Operation, how Resumption) Command {
	command := run.Command{
		Name:   string(operation),
		Config: pinnedPick,
		Flags:  []string{"--" + string(how)},
	}
	if operation == git.Merging || operation == git.Reverting {
		command.Config = pinnedMerge // git wrote that message, and its comments are git's to remove
	}
	return Command{command}
}

// CommitPick concludes a cherry-pick with the message from [OperationWriter.SetMessage].
// `cherry-pick --continue` would delete each line of it that starts with #.
func CommitPick() Command {
	return Command{run.Command{Name: "commit", Flags: []string{"--no-edit", "--cleanup=verbatim", "--allow-empty-message"}}}
}

// CommitAs commits what is staged with another commit's message and author. Like
// a rebase, it runs no hook that checks a commit. With amend, it replaces HEAD.
func CommitAs(original git.Hash, amend bool) Command {
	flags := []string{"--no-verify", "--cleanup=verbatim", "--allow-empty-message", "--reuse-message=" + string(original)}
	if amend {
		flags = append(flags, "--amend")
	}
	return Command{run.Command{Name: "commit", Flags: flags}}
}
