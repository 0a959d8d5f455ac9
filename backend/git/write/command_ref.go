package write

import (
	"fmt"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/git/internal/run"
)

// RenameBranch also moves the branch's reflog and config.
func RenameBranch(from, to git.RefName) Command {
	return Command{run.Command{
		Name:     "branch",
		Flags:    []string{"--move"},
		Operands: []string{from.Short(), to.Short()},
	}}
}

// AnnotatedTag is signed if the user's config says so.
func AnnotatedTag(name git.RefName, commit git.Hash, message string) Command {
	return Command{run.Command{
		Name:     "tag",
		Flags:    []string{"--cleanup=whitespace", "--message=" + strings.TrimSpace(message)},
		Operands: []string{name.Short(), string(commit)},
	}}
}

// SetHead points HEAD at a branch or a commit, and touches nothing else.
func SetHead(head git.Head, reason string) Command {
	if head.Branch == "" {
		return Command{run.Command{
			Name:     "update-ref",
			Flags:    []string{"-m" + reason, "--no-deref"},
			Operands: []string{"HEAD", string(head.Commit)},
		}}
	}
	return Command{run.Command{
		Name:     "symbolic-ref",
		Flags:    []string{"-m" + reason},
		Operands: []string{"HEAD", string(head.Branch)},
	}}
}

// StashCommands turn one stash list into another. A reflog can only grow at its
// top, so the entries above one that comes back are dropped and written again.
func StashCommands(from, to []git.Stash) []Command {
	var commands []Command
	// kept is how many of the oldest entries of to stay where they are.
	kept := 0
	// The oldest is dropped first, so that the positions of the others stay.
	for position, stash := range slices.Backward(from) {
		if kept < len(to) && to[len(to)-1-kept] == stash {
			kept++
		} else {
			commands = append(commands, dropStash(position))
		}
	}
	for _, stash := range slices.Backward(to[:len(to)-kept]) {
		commands = append(commands, storeStash(stash))
	}
	return commands
}

func dropStash(position int) Command {
	return Command{run.Command{Name: "stash drop", Operands: []string{fmt.Sprintf("refs/stash@{%d}", position)}}}
}

// storeStash writes a line of the list again, with the name and the date that it had.
func storeStash(stash git.Stash) Command {
	return Command{run.Command{
		Name:     "stash store",
		Flags:    []string{"--message=" + string(stash.Message)},
		Operands: []string{string(stash.ID)},
		Env: []string{
			"GIT_COMMITTER_NAME=" + string(stash.Name),
			"GIT_COMMITTER_EMAIL=" + string(stash.Email),
			fmt.Sprintf("GIT_COMMITTER_DATE=@%d %s", stash.Time, stash.Zone),
		},
	}}
}
