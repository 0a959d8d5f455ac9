//go:build unix

package alter

import "os"

func replaceIn(root *os.Root, from, to string) error { return root.Rename(from, to) }
