package manifest

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery/internal/storage"
)

const (
	// meanPageLength is the number of paths on a typical page.
	meanPageLength = 128
	fieldsPerPath  = 4
)

// Pages encodes each path, in order, as four NUL-terminated fields: kind, octal
// permissions, content and path. Where a page ends depends only on the name of
// its last path, so an edit or a new file changes one page and no other.
func (m Manifest) Pages() [][]byte {
	var pages [][]byte
	var page []byte
	for _, path := range m.Paths() {
		file := m[path]
		perm := strconv.FormatUint(uint64(file.Perm), 8)
		for _, field := range [fieldsPerPath]string{string(file.Kind), perm, file.Content, string(path)} {
			page = append(page, field...)
			page = append(page, 0)
		}
		if crc32.ChecksumIEEE([]byte(path))%meanPageLength == 0 {
			pages = append(pages, page)
			page = nil
		}
	}
	if page != nil {
		pages = append(pages, page)
	}
	return pages
}

func (m Manifest) addPage(content io.Reader) error {
	page, err := io.ReadAll(content)
	if err != nil {
		return err
	}
	text, isTerminated := strings.CutSuffix(string(page), "\x00")
	fields := strings.Split(text, "\x00")
	if !isTerminated || len(fields)%fieldsPerPath != 0 {
		return errors.New("a page of a recovery point is cut short")
	}
	for record := range slices.Chunk(fields, fieldsPerPath) {
		perm, err := strconv.ParseUint(record[1], 8, 9)
		if err != nil {
			return fmt.Errorf("a page of a recovery point is damaged: %w", err)
		}
		m[git.Path(record[3])] = File{
			Kind:    disk.Kind(record[0]),
			Perm:    fs.FileMode(perm),
			Content: record[2],
		}
	}
	return nil
}

// Put stores a manifest, and returns the ids of its pages.
func Put(ctx context.Context, st *storage.Storage, files Manifest) ([]git.Hash, error) {
	return st.PutAll(ctx, files.Pages())
}

// Read returns the manifest that has these pages.
func Read(ctx context.Context, st *storage.Storage, pages []git.Hash) (Manifest, error) {
	files := Manifest{}
	err := st.Vault.Read(ctx, pages, func(_ int, content io.Reader) error { return files.addPage(content) })
	return files, err
}

// ReadEach calls use with the id and the paths of each page, in order.
func ReadEach(ctx context.Context, st *storage.Storage, pages []git.Hash, use func(page git.Hash, files Manifest)) error {
	return st.Vault.Read(ctx, pages, func(i int, content io.Reader) error {
		files := Manifest{}
		if err := files.addPage(content); err != nil {
			return err
		}
		use(pages[i], files)
		return nil
	})
}

// ReadUnshared reads only the pages that two manifests do not share. So a path that is
// in neither result may exist, but then it is the same in both.
func ReadUnshared(ctx context.Context, st *storage.Storage, a, b []git.Hash) (first, second Manifest, err error) {
	return ReadTwo(ctx, st, PagesNotIn(a, b), PagesNotIn(b, a))
}

// ReadTwo reads two manifests in one go.
func ReadTwo(ctx context.Context, st *storage.Storage, a, b []git.Hash) (first, second Manifest, err error) {
	first = Manifest{}
	second = Manifest{}
	err = st.Vault.Read(ctx, slices.Concat(a, b), func(i int, content io.Reader) error {
		if i < len(a) {
			return first.addPage(content)
		}
		return second.addPage(content)
	})
	return first, second, err
}

// PagesNotIn returns those of pages that are not among others.
func PagesNotIn(pages, others []git.Hash) []git.Hash {
	isOther := make(map[git.Hash]bool, len(others))
	for _, page := range others {
		isOther[page] = true
	}
	return slices.DeleteFunc(slices.Clone(pages), func(page git.Hash) bool { return isOther[page] })
}
