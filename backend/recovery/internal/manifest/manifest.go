// Package manifest saves the files of a folder byte for byte, and writes them back.
//
// A [Manifest] says what each path held, and the content of its files is in the vault.
// Functions whose names begin with Save or Put need the storage's lock.
package manifest

import (
	"io/fs"
	"maps"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/platform/disk"
)

// File is what a path held. The zero value means that it did not exist.
type File struct {
	// Kind is [disk.Opaque] for a path that existed but was not saved.
	Kind disk.Kind
	Perm fs.FileMode
	// Content is a file's blob id, or a link's target.
	Content string
}

func regularFile(perm fs.FileMode, blob git.Hash) File {
	return File{Kind: disk.File, Perm: perm, Content: string(blob)}
}

// Exists reports whether there was anything at the path.
func (f File) Exists() bool { return f.Kind != "" }

// Blob is the id of a file's or a link's content.
func (f File) Blob(format git.ObjectFormat) git.Hash {
	if f.Kind != disk.Link {
		return git.Hash(f.Content)
	}
	id, _ := format.HashBlob(strings.NewReader(f.Content), int64(len(f.Content))) // it is all in memory
	return id
}

// Manifest lists the saved paths of a folder, and every folder above them.
type Manifest map[git.Path]File

// fromListing leaves the content of each regular file to be filled in.
func fromListing(listing disk.Listing) Manifest {
	files := make(Manifest, len(listing))
	for path, entry := range listing {
		files[path] = File{Kind: entry.Kind, Perm: entry.Perm, Content: entry.Target}
	}
	return files
}

// Paths lists every path in order, and so each folder before its contents.
func (m Manifest) Paths() []git.Path { return slices.Sorted(maps.Keys(m)) }

// PathsWithContent lists the files and links, in order.
func (m Manifest) PathsWithContent() []git.Path {
	return slices.DeleteFunc(m.Paths(), func(path git.Path) bool { return !m[path].Kind.HasContent() })
}

// Blobs lists the content of the regular files.
func (m Manifest) Blobs() []git.Hash {
	var ids []git.Hash
	for _, file := range m {
		if file.Kind == disk.File {
			ids = append(ids, git.Hash(file.Content))
		}
	}
	return ids
}

// Differences lists, in order, the paths that differ or exist in only one manifest.
// Nothing is known of a path that either did not save, so that is left out.
func (m Manifest) Differences(other Manifest) []git.Path {
	var paths []git.Path
	for path, file := range m {
		if file != other[path] {
			paths = append(paths, path)
		}
	}
	for path, file := range other {
		if _, isCompared := m[path]; !isCompared && file != (File{}) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(paths, func(path git.Path) bool {
		return m[path].Kind == disk.Opaque || other[path].Kind == disk.Opaque
	})
}

// ChangedFiles is [Manifest.Differences] with no folders.
func (m Manifest) ChangedFiles(other Manifest) []git.Path {
	return slices.DeleteFunc(m.Differences(other), func(path git.Path) bool {
		return !m[path].Kind.HasContent() && !other[path].Kind.HasContent()
	})
}

// CopyFrom copies one path from another manifest, with the folders above it.
func (m Manifest) CopyFrom(other Manifest, path git.Path) {
	m[path] = other[path]
	for folder := range path.Ancestors() {
		m[folder] = other[folder]
	}
}
