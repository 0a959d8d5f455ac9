package run

import (
	"os"
	"slices"
	"strings"
)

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
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		variable = strings.ToUpper(variable) // Windows ignores case
		isKept := slices.ContainsFunc(keptVariables, func(prefix string) bool {
			return strings.HasPrefix(variable, prefix)
		})
		return strings.HasPrefix(variable, "GIT_") && (r.sealed || !isKept)
	})
	if r.runsHooks {
		inherited = append(inherited, loginEnvironment()...)
	}
	// LANGUAGE keeps git's messages recognisable. LC_ALL=C would too, but it
	// changes how the user's hooks read text.
	fixed := []string{"LANGUAGE=en", "GIT_TERMINAL_PROMPT=0", "GIT_EDITOR=true"}
	return slices.Concat(inherited, fixed, r.env, c.Env)
}
