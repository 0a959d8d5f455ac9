//go:build !windows

package login

import "os/exec"

func hideWindow(*exec.Cmd) {}
