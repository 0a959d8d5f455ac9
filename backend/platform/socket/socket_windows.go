package socket

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net"
	"strings"

	"github.com/Microsoft/go-winio"
	"golang.org/x/sys/windows"
)

func address(dir string) (pipe string, user *windows.SID, err error) {
	token, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return "", nil, err
	}
	user = token.User.Sid
	return fmt.Sprintf(`\\.\pipe\belay-%.12x`, sha256.Sum256([]byte(user.String()+strings.ToLower(dir)))), user, nil
}

func listen(dir string) (net.Listener, error) {
	pipe, user, err := address(dir)
	if err != nil {
		return nil, err
	}
	// The user owns it, and nobody else has any access.
	return winio.ListenPipe(pipe, &winio.PipeConfig{SecurityDescriptor: fmt.Sprintf("O:%sD:P(A;;GA;;;%[1]s)", user)})
}

func dial(ctx context.Context, dir string) (net.Conn, error) {
	pipe, user, err := address(dir)
	if err != nil {
		return nil, err
	}
	conn, err := winio.DialPipeContext(ctx, pipe)
	if err != nil {
		return nil, ErrNotRunning.With().Detailed(err.Error())
	}
	// Any user can make a pipe of any name.
	if !isOwnedBy(conn, user) {
		_ = conn.Close()
		return nil, ErrNotPrivate.With("path", pipe)
	}
	return conn, nil
}

func isOwnedBy(conn net.Conn, user *windows.SID) bool {
	file, hasHandle := conn.(interface{ Fd() uintptr })
	if !hasHandle {
		return false
	}
	security, err := windows.GetSecurityInfo(windows.Handle(file.Fd()), windows.SE_KERNEL_OBJECT, windows.OWNER_SECURITY_INFORMATION)
	if err != nil {
		return false
	}
	owner, _, err := security.Owner()
	return err == nil && owner.Equals(user)
}
