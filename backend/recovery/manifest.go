package recovery

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	"belay/backend/git"
	"belay/backend/git/vault"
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

func (f File) exists() bool { return f.Kind != "" }

// blob is the id of a file's or a link's content.
func (f File) blob(format git.ObjectFormat) git.Hash {
	if f.Kind != disk.Link {
		return git.Hash(f.Content)
	}
	id, _ := format.HashBlob(strings.NewReader(f.Content), int64(len(f.Content))) // it is all in memory
	return id
}

// manifest lists the saved paths of a folder, and every folder above them.
type manifest map[git.Path]File

// differences lists the paths that were saved in both manifests and differ, or
// that exist in only one.
func (m manifest) differences(other manifest) []git.Path {
	var paths []git.Path
	for _, path := range union(m, other) {
		if m[path] != other[path] && m[path].Kind != disk.Opaque && other[path].Kind != disk.Opaque {
			paths = append(paths, path)
		}
	}
	return paths
}

// take copies one path from another manifest, with the folders above it.
func (m manifest) take(from manifest, path git.Path) {
	m[path] = from[path]
	for folder := range path.Ancestors() {
		m[folder] = from[folder]
	}
}

func (m manifest) blobs() (ids []git.Hash) {
	for _, file := range m {
		if file.Kind == disk.File {
			ids = append(ids, git.Hash(file.Content))
		}
	}
	return ids
}

// union returns the keys of both maps, in order.
func union[K ~string, V any](a, b map[K]V) []K {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// meanPageLength is the number of paths on a typical page.
const meanPageLength = 128

// pages encodes each path, in order, as four NUL-terminated fields: kind, octal
// permissions, content and path. Where a page ends depends only on the name of
// its last path, so an edit or a new file changes one page and no other.
func (m manifest) pages() [][]byte {
	var pages [][]byte
	var page []byte
	for _, path := range slices.Sorted(maps.Keys(m)) {
		file := m[path]
		for _, field := range []string{string(file.Kind), strconv.FormatUint(uint64(file.Perm), 8), file.Content, string(path)} {
			page = append(append(page, field...), 0)
		}
		if crc32.ChecksumIEEE([]byte(path))%meanPageLength == 0 {
			pages, page = append(pages, page), nil
		}
	}
	if page != nil {
		pages = append(pages, page)
	}
	return pages
}

func (m manifest) addPage(content io.Reader) error {
	page, err := io.ReadAll(content)
	if err != nil {
		return err
	}
	records, terminated := strings.CutSuffix(string(page), "\x00")
	fields := strings.Split(records, "\x00")
	if !terminated || len(fields)%4 != 0 {
		return errors.New("a page of a recovery point is cut short")
	}
	for record := range slices.Chunk(fields, 4) {
		perm, err := strconv.ParseUint(record[1], 8, 9)
		if err != nil {
			return fmt.Errorf("a page of a recovery point is damaged: %w", err)
		}
		m[git.Path(record[3])] = File{Kind: disk.Kind(record[0]), Perm: fs.FileMode(perm), Content: record[2]}
	}
	return nil
}

func (s *Store) readManifest(ctx context.Context, pages []git.Hash) (manifest, error) {
	files := manifest{}
	return files, s.vault.Read(ctx, pages, func(_ int, content io.Reader) error { return files.addPage(content) })
}

func (s *Store) putManifest(ctx context.Context, files manifest) ([]git.Hash, error) {
	var sources []vault.Source
	for _, page := range files.pages() {
		sources = append(sources, vault.Bytes(page))
	}
	return s.vault.Put(ctx, sources)
}

// withContent lists the files and links, in order.
func (m manifest) withContent() []git.Path {
	return slices.DeleteFunc(union(m, nil), func(path git.Path) bool { return !m[path].Kind.HasContent() })
}
