package spelling

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Reader finds how the disk spells the paths under one folder. It lists each folder once,
// so it is for one look at the disk, by one goroutine.
type Reader struct {
	root    string
	folders map[string]*folder
}

// NewReader reads nothing yet.
func NewReader(root string) *Reader {
	return &Reader{root: root, folders: map[string]*folder{}}
}

// Of returns a path as git would list it, if it had only the disk to go by. Both have
// forward slashes. A part that is not there keeps its spelling, so two paths lead to one
// file exactly if the file exists and their results are equal.
func (r *Reader) Of(path string) string {
	var spelled []string
	dir := r.root
	for name := range strings.SplitSeq(path, "/") {
		name = r.folder(dir).spell(name)
		spelled = append(spelled, name)
		dir = filepath.Join(dir, name)
	}
	return strings.Join(spelled, "/")
}

// Holder returns the one of candidates that stands for the file at path: the one that the
// disk spells, or else the first that leads there. If none does, it returns the disk's spelling.
func Holder[Path ~string](r *Reader, path Path, candidates []Path) Path {
	spelled := Path(r.Of(string(path)))
	if slices.Contains(candidates, spelled) {
		return spelled
	}
	for _, candidate := range candidates {
		if Path(r.Of(string(candidate))) == spelled {
			return candidate
		}
	}
	return spelled
}

func (r *Reader) folder(dir string) *folder {
	if r.folders[dir] == nil {
		r.folders[dir] = readFolder(dir)
	}
	return r.folders[dir]
}

type folder struct {
	dir   string
	names map[string]bool
	// byFold is filled only once it is needed, which on most disks is never.
	byFold map[string]string
}

// readFolder takes one that cannot be listed for an empty one.
func readFolder(dir string) *folder {
	f := &folder{dir: dir, names: map[string]bool{}}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		f.names[asGitReads(entry.Name())] = true
	}
	return f
}

// asGitReads follows core.precomposeUnicode, which git sets on a Mac and heeds only there.
func asGitReads(name string) string {
	if runtime.GOOS == "darwin" {
		return Compose(name)
	}
	return name
}

func (f *folder) spell(name string) string {
	if f.names[name] {
		return name
	}
	if _, err := os.Lstat(filepath.Join(f.dir, name)); err != nil {
		return name
	}

	if f.byFold == nil {
		f.byFold = make(map[string]string, len(f.names))
		for listed := range f.names {
			f.byFold[Fold(listed)] = listed
		}
	}
	if listed, isFound := f.byFold[Fold(name)]; isFound {
		return listed
	}
	return name // it was made after the folder was listed
}

// Absolute returns an absolute path as the disk spells it.
func Absolute(path string) string {
	top := filepath.VolumeName(path) + string(filepath.Separator)
	inner := filepath.ToSlash(strings.TrimPrefix(path, top))
	return filepath.Join(top, NewReader(top).Of(inner))
}
