package write

import (
	"slices"

	"belay/backend/git"
	"belay/backend/git/internal/run"
)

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
		command.Flags = []string{"--local", "--add"}
		command.Text = []string{string(address)}
	case address == "":
		command.Flags = []string{"--local", "--fixed-value", "--unset-all"}
		command.Text = []string{string(old)}
	default:
		command.Flags = []string{"--local", "--fixed-value", "--replace-all"}
		command.Text = []string{string(address), string(old)}
	}
	return Command{command}
}

// BranchConfigCommands turn one section of a branch's or a remote's config into another.
func BranchConfigCommands(branch git.RefName, from, to git.Config) []Command {
	var commands []Command
	additions := to
	onlyGrows := len(from) <= len(to) && slices.Equal(from, to[:len(from)])
	if onlyGrows {
		additions = to[len(from):]
	} else {
		commands = append(commands, Command{run.Command{
			Name:     "config",
			Flags:    []string{"--local", "--remove-section"},
			Operands: []string{branch.ConfigSection()},
		}})
	}
	for _, setting := range additions {
		commands = append(commands, Command{run.Command{
			Name:     "config",
			Flags:    []string{"--local", "--add"},
			Operands: []string{string(setting.Key)},
			Text:     []string{string(setting.Value)},
		}})
	}
	return commands
}

// SetIdentity gives user.name or user.email one value in a config file, in place of all
// that it has.
func SetIdentity(scope git.ConfigScope, setting git.Setting) Command {
	return Command{run.Command{
		Name:     "config",
		Flags:    []string{"--" + string(scope), "--replace-all"},
		Operands: []string{string(setting.Key)},
		Text:     []string{string(setting.Value)},
	}}
}
