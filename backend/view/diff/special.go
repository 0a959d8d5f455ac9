package diff

import (
	"slices"
	"strings"
)

// Pointer is a file that stands for a submodule's commit, or for content in LFS.
type Pointer struct {
	// Kind is "submodule" or "lfs".
	Kind string `json:"kind"`
	// Old and New are commit ids, or sizes in bytes. One is empty if the file was
	// added or deleted.
	Old string `json:"old"`
	New string `json:"new"`
	// Dirty is set for a submodule that has uncommitted work of its own.
	Dirty bool `json:"dirty,omitempty"`
}

const (
	submoduleMode   = "160000"
	submodulePrefix = "Subproject commit "
	lfsHeader       = "version https://git-lfs.github.com/spec/"
)

func pointerIn(file File, mode string) *Pointer {
	if len(file.Hunks) != 1 || len(file.Hunks[0].Lines) == 0 {
		return nil
	}
	lines := file.Hunks[0].Lines
	var pointer Pointer
	var prefix string // of the line that has the value
	switch {
	case mode == submoduleMode || mode == "" && strings.HasPrefix(lines[0].Text, submodulePrefix):
		pointer.Kind = "submodule"
		prefix = submodulePrefix
	case strings.HasPrefix(lines[0].Text, lfsHeader) && !slices.ContainsFunc(lines, isNotLFS):
		pointer.Kind = "lfs"
		prefix = "size "
	default:
		return nil
	}
	for _, line := range lines {
		value, isIt := strings.CutPrefix(line.Text, prefix)
		if isIt && line.Old > 0 {
			pointer.Old = value
		}
		if isIt && line.New > 0 {
			pointer.New, pointer.Dirty = strings.CutSuffix(value, "-dirty")
		}
	}
	return &pointer
}

func isNotLFS(line Line) bool {
	word, _, _ := strings.Cut(line.Text, " ")
	return !slices.Contains([]string{"version", "oid", "size"}, word)
}

func newEndings(file File) string {
	var removed, added []Line
	for line := range file.Lines() {
		if line.New == 0 {
			removed = append(removed, line)
		} else if line.Old == 0 {
			added = append(added, line)
		}
	}
	differsInEnding := func(a, b Line) bool { return a.Text == b.Text && a.CRLF != b.CRLF && !a.Clipped }
	switch {
	case len(added) == 0 || !slices.EqualFunc(removed, added, differsInEnding):
		return ""
	case added[0].CRLF:
		return "CRLF"
	}
	return "LF"
}
