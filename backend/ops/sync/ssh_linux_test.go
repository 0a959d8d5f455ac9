//go:build system

package sync_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/git/write"
	"belay/backend/platform/askpass"
	"belay/backend/workspace"
	"belay/backend/workspace/workspacetest"
)

// serveSSH starts an sshd for each connection, as inetd would.
func serveSSH(t *testing.T, mine gittest.Repo) {
	t.Helper()
	listener := gittest.Must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	keys := mine.At(".git")
	keys.Write("passphrase", workspacetest.Password)
	keys.Sh(`ssh-keygen -qt ed25519 -N '' -f host; ssh-keygen -qt ed25519 -a 1 -N "$(cat passphrase)" -f key`)
	keys.Write("sshd_config", fmt.Sprintf("HostKey %s/host\nAuthorizedKeysFile %[1]s/key.pub\nStrictModes no\nPasswordAuthentication no\n"+
		"KbdInteractiveAuthentication no\nSetEnv PATH=%s\n", keys.Dir, os.Getenv("PATH")))
	_ = os.Mkdir("/run/sshd", 0o755) // only root's sshd needs it
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			socket := gittest.Must(conn.(*net.TCPConn).File())
			sshd := exec.CommandContext(t.Context(), "/usr/sbin/sshd", "-i", "-e", "-f", keys.Dir+"/sshd_config")
			sshd.Stdin, sshd.Stdout = socket, socket
			_ = sshd.Run()
			_ = socket.Close()
			_ = conn.Close()
		}
	}()
	mine.Sh(fmt.Sprintf(`git remote set-url origin ssh://%s%s
		git config core.sshCommand "ssh -F none -o IdentityAgent=none -o UserKnownHostsFile=$PWD/.git/known -i $PWD/.git/key"`,
		listener.Addr(), mine.At("../origin.git").Dir))
}

func TestSystemSyncOverSSHAsksInTheWindowAndNeverErasesAColleaguesCommit(t *testing.T) {
	t.Parallel()
	checkSyncThrough(t, serveSSH, "confirm secret", write.ErrHostKey)
}

func TestSystemABackgroundFetchNeverAsksForAPassphrase(t *testing.T) {
	t.Parallel()
	mine, _ := workspacetest.Team(t)
	serveSSH(t, mine)
	u, p := workspacetest.OpenWithPerson(mine)
	u.Fetch()
	p.ExpectAsked(t, "confirm secret")
	u.ExpectError(u.Space.Network.FetchQuietly(t.Context(), workspace.AllRemotes), write.ErrNotSignedIn)
	p.ExpectAsked(t, "")
}

func TestSystemSSHAskingAgainIsMarkedAsAWrongPassphrase(t *testing.T) {
	t.Parallel()
	mine, _ := workspacetest.Team(t)
	serveSSH(t, mine)
	u := workspacetest.OpenWith(mine, workspace.Options{Ask: func(_ context.Context, question askpass.Question) (string, bool) {
		switch {
		case question.Kind == askpass.Confirm:
			return "yes", true
		case question.Again:
			return workspacetest.Password, true
		}
		return "wrong", true
	}})
	u.ExpectError(u.Space.Network.Fetch(t.Context(), workspace.AllRemotes), nil)
}
