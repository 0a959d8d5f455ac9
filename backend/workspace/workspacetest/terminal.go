package workspacetest

import "strings"

// WaitForGoOn is a hook that makes .git/waiting, and then holds git up until the
// test makes .git/go-on.
const WaitForGoOn = "touch .git/waiting; until [ -e .git/go-on ]; do sleep 0.02; done"

// CommitFile is a script that commits a new file, with its name as its content and
// as the message. Another command can follow it directly.
func CommitFile(name string) string {
	return "echo " + name + " >" + name + "; git add " + name + "; git commit -qm " + name + ";"
}

// Attempt runs every command of a script, whether or not git refuses some.
func (u User) Attempt(script string) {
	u.T.Helper()
	u.Sh("(set +e; " + script + "\n) >/dev/null 2>&1 || true")
}

// readOnlyGit neither writes nor starts a helper, so it leaves the evidence alone.
const readOnlyGit = "GIT_OPTIONAL_LOCKS=0 git -c core.fsmonitor=false -c diff.autoRefreshIndex=false -c log.showSignature=false "

// Records runs git with these arguments, and splits its output at each NUL.
func (u User) Records(arguments string) []string {
	u.T.Helper()
	output := u.Sh(readOnlyGit + arguments)
	return strings.FieldsFunc(output, func(char rune) bool { return char == 0 })
}

// RebaseInTerminal starts an interactive rebase onto origin/main, which may stop. A
// line of its list is written as "VERB SUBJECT"; any other goes to git as it is.
func (u User) RebaseInTerminal(flags string, lines ...string) {
	u.T.Helper()
	var todo strings.Builder
	for _, line := range lines {
		verb, subject, _ := strings.Cut(line, " ")
		id := u.findCommit(subject)
		if subject != "" && id != "" {
			line = verb + " " + id + " " + subject
		}
		todo.WriteString(line + "\n")
	}
	u.Write(".git/todo", todo.String())
	u.Attempt("GIT_SEQUENCE_EDITOR='cp .git/todo' git rebase -i " + flags + " origin/main")
}

// findCommit returns the id of the newest commit with this subject, or "".
func (u User) findCommit(subject string) string {
	u.T.Helper()
	return u.Sh("git log -1 --format=%H --grep='^" + subject + "$'")
}
