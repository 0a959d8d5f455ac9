//go:build unix

package socket

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"syscall"
)

// maxPathBytes is what every Unix allows in a socket's path.
const maxPathBytes = 100

// address is in dir, unless that is too long. It is then in /tmp, and not in
// TMPDIR, which the window and a bridge may not agree on.
func address(dir string) string {
	if path := filepath.Join(dir, "belay.sock"); len(path) <= maxPathBytes {
		return path
	}
	return fmt.Sprintf("/tmp/belay-%d/%.12x.sock", os.Getuid(), sha256.Sum256([]byte(dir)))
}

// checkPrivate keeps other users from reaching the socket, or from posing as it.
func checkPrivate(folder string) error {
	info, err := os.Lstat(folder)
	if err != nil {
		return ErrNotRunning.With().Detailed(err.Error())
	}
	if !info.IsDir() || info.Mode().Perm()&0o077 != 0 || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		return ErrNotPrivate.With("path", folder)
	}
	return nil
}

func listen(dir string) (net.Listener, error) {
	path := address(dir)
	_ = os.Mkdir(filepath.Dir(path), 0o700) // the check reports a failure
	if err := checkPrivate(filepath.Dir(path)); err != nil {
		return nil, err
	}
	_ = os.Remove(path) // the lock is ours, so any socket here was left by a crash
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	if err := os.Chmod(path, 0o600); err != nil {
		_ = listener.Close()
		return nil, err
	}
	return listener, nil
}

func dial(ctx context.Context, dir string) (net.Conn, error) {
	path := address(dir)
	if err := checkPrivate(filepath.Dir(path)); err != nil {
		return nil, err
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unix", path)
	if err != nil {
		return nil, ErrNotRunning.With().Detailed(err.Error())
	}
	return conn, nil
}
