package git

import (
	"context"
	"regexp"
	"strings"
	"time"

	"belay/backend/git/internal/run"
)

// Credential asks the user's credential helpers for what they have stored for a server. It never
// prompts. The answer is in git's own format, and is empty if they have nothing.
func (r *RefReader) Credential(ctx context.Context, server string) string {
	quiet := r.git.WithTimeout(20*time.Second).WithEnv("GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS=", "GCM_INTERACTIVE=never")
	out, _ := quiet.Run(ctx, run.Command{ // it fails when it would have to ask
		Name:   "credential fill",
		Config: []string{"credential.interactive=false"},
		Stdin:  strings.NewReader("url=" + server + "\n\n"),
	})
	return string(out.Stdout)
}

// RealAddresses says where a remote is fetched from and pushed to, after `url.*.insteadOf`.
func (r *RefReader) RealAddresses(ctx context.Context, remote string) (fetch, push Address, _ error) {
	from, err := r.git.Run(ctx, run.Command{Name: "remote get-url", Operands: []string{remote}})
	if err != nil {
		return "", "", err
	}
	to, err := r.git.Run(ctx, run.Command{Name: "remote get-url", Flags: []string{"--push"}, Operands: []string{remote}})
	return Address(from.Line()), Address(to.Line()), err
}

var scpAddress = regexp.MustCompile(`^(?:[^@/]+@)?([^:/\\]{2,}):(.*)$`)

// Server returns an address's host, with its port if it is one for HTTP, and the repository's path
// there. Both are empty for a folder.
func (a Address) Server() (host, path string, isSSH bool) {
	url, isURL := a.split()
	scp := scpAddress.FindStringSubmatch(string(a))
	switch {
	case isURL && strings.HasPrefix(url.scheme, "http"):
		host, path = url.host, url.path
	case isURL:
		host, _, _ = strings.Cut(url.host, ":")
		path, isSSH = url.path, true
	case scp != nil && !strings.HasPrefix(string(a), "file:"):
		host, path, isSSH = scp[1], scp[2], true
	}
	return host, strings.TrimSuffix(strings.Trim(path, "/"), ".git"), isSSH
}
