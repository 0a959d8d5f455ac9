//go:build unix

package sharing

import "os"

// Open is [os.Open].
func Open(name string) (*os.File, error) { return os.Open(name) }

// IsHeld is false, since no program can keep another from reading a file.
func IsHeld(error) bool { return false }

func mayBeHeld(error) bool { return false }
