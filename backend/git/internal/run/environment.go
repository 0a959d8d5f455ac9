package run

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"belay/backend/platform/login"
)

// selfContained are the commands that open a repository and list its history. They start no
// program of the user's, such as a filter, so any git can run them in any environment.
var selfContained = []string{"for-each-ref", "log", "rev-list", "rev-parse", "show-ref", "symbolic-ref", "version"}

// findGit waits for the login environment, unless the command can do without. So a slow
// shell profile does not delay the first rows of history.
func (r Runner) findGit(ctx context.Context, c Command) (string, error) {
	if r.runsHooks {
		login.Start()
	} else if subcommand, _, _ := strings.Cut(c.Name, " "); slices.Contains(selfContained, subcommand) {
		if program, err := login.LookPath("git"); err == nil {
			return program, nil
		}
	}
	login.Wait(ctx)
	program, err := login.LookPath("git")
	if err != nil {
		return "", cmp.Or[error](context.Cause(ctx), ErrNotInstalled)
	}
	return program, nil
}

// keptVariables are the prefixes of the GIT_ variables that say who the user is
// and how they reach a server. The others select a repository or reshape
// output, and a process started from a hook inherits several of them.
var keptVariables = []string{
	"GIT_ALLOW_PROTOCOL=", "GIT_ASKPASS=", "GIT_ATTR_NOSYSTEM=",
	"GIT_AUTHOR_EMAIL=", "GIT_AUTHOR_NAME=", "GIT_COMMITTER_EMAIL=", "GIT_COMMITTER_NAME=",
	"GIT_CONFIG_GLOBAL=", "GIT_CONFIG_NOSYSTEM=", "GIT_CONFIG_SYSTEM=",
	"GIT_EXEC_PATH=", "GIT_HTTP_", "GIT_LFS_", "GIT_PROXY_", "GIT_SSH", "GIT_SSL_",
}

func (r Runner) environment(c Command) []string {
	inherited := slices.DeleteFunc(login.Environ(), func(variable string) bool {
		variable = strings.ToUpper(variable) // Windows ignores case
		isKept := slices.ContainsFunc(keptVariables, func(prefix string) bool {
			return strings.HasPrefix(variable, prefix)
		})
		return strings.HasPrefix(variable, "GIT_") && (r.sealed || !isKept)
	})
	// LANGUAGE keeps git's messages recognisable. LC_ALL=C would too, but it
	// changes how the user's hooks read text.
	fixed := []string{"LANGUAGE=en", "GIT_TERMINAL_PROMPT=0", "GIT_EDITOR=true"}
	return slices.Concat(inherited, fixed, r.env, c.Env)
}
