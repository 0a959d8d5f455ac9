package write

import (
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/git/internal/run"
)

// RenameBranch also moves the branch's reflog and config.
func RenameBranch(from, to git.RefName) Command {
	return Command{run.Command{Name: "branch", Flags: []string{"--move"}, Operands: []string{from.Short(), to.Short()}}}
}

// AnnotatedTag is signed if the user's config says so.
func AnnotatedTag(name git.RefName, commit git.Hash, message string) Command {
	return Command{run.Command{
		Name: "tag", Flags: []string{"--cleanup=whitespace", "--message=" + strings.TrimSpace(message)},
		Operands: []string{name.Short(), string(commit)},
	}}
}

// Remote is a subcommand of `git remote`.
func Remote(verb string, operands ...string) Command {
	return Command{run.Command{Name: "remote " + verb, Operands: operands}}
}

// SetAddress replaces one value of a remote's url or pushurl, and leaves any others.
// With no old address it adds one, and with no new one it removes the old.
func SetAddress(key string, old, address git.Address) Command {
	command := run.Command{Name: "config", Operands: []string{key}}
	switch {
	case old == "":
		command.Flags, command.Text = []string{"--local", "--add"}, []string{string(address)}
	case address == "":
		command.Flags, command.Text = []string{"--local", "--fixed-value", "--unset-all"}, []string{string(old)}
	default:
		command.Flags, command.Text = []string{"--local", "--fixed-value", "--replace-all"}, []string{string(address), string(old)}
	}
	return Command{command}
}

// BranchConfigCommands turn one section of a branch's or a remote's config into another.
func BranchConfigCommands(branch git.RefName, from, to git.Config) []Command {
	var commands []Command
	if len(from) > len(to) || !slices.Equal(from, to[:len(from)]) {
		from, commands = nil, []Command{{run.Command{
			Name: "config", Flags: []string{"--local", "--remove-section"}, Operands: []string{branch.ConfigSection()},
		}}}
	}
	for _, setting := range to[len(from):] {
		commands = append(commands, Command{run.Command{
			Name: "config", Flags: []string{"--local", "--add"}, Operands: []string{string(setting.Key)}, Text: []string{string(setting.Value)},
		}})
	}
	return commands
}

// AddWorktree checks out a branch in a new folder. If start is set, the branch
// is new.
func AddWorktree(path string, branch git.RefName, start git.Hash) Command {
	if start == "" {
		return Command{run.Command{Name: "worktree add", Operands: []string{path, branch.Short()}}}
	}
	return Command{run.Command{Name: "worktree add", Flags: []string{"--no-track", "-b" + branch.Short()}, Operands: []string{path, string(start)}}}
}

// RemoveWorktree deletes a worktree with all that is in it.
func RemoveWorktree(path string) Command {
	return Command{run.Command{Name: "worktree remove", Flags: []string{"--force"}, Operands: []string{path}}}
}
