package write

import (
	"belay/backend/git"
	"belay/backend/git/internal/run"
)

// SetIdentity gives user.name or user.email one value in a config file, in place of all that it has.
func SetIdentity(scope git.ConfigScope, setting git.Setting) Command {
	return Command{run.Command{
		Name:     "config",
		Flags:    []string{"--" + string(scope), "--replace-all"},
		Operands: []string{string(setting.Key)},
		Text:     []string{string(setting.Value)},
	}}
}
