package loss

import (
	"context"
	"io"
	"slices"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/storage"
)

// maxText bounds what is compared by its words and lines. Larger files are compared whole.
const maxText = 1 << 20

// readTexts leaves out the blobs that are large or missing. The empty id is an empty text.
func readTexts(ctx context.Context, st *storage.Storage, blobs []git.Hash) (map[git.Hash]string, error) {
	repo := st.RepoWithVault()
	blobs = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(blobs))), func(blob git.Hash) bool { return blob == "" })
	sizes, err := repo.Sizes(ctx, blobs)
	if err != nil {
		return nil, err
	}
	blobs = slices.DeleteFunc(blobs, func(blob git.Hash) bool {
		size, exists := sizes[blob]
		return !exists || size > maxText
	})
	texts := map[git.Hash]string{"": ""}
	err = repo.EachBlob(ctx, blobs, func(i int, content io.Reader) error {
		text, err := io.ReadAll(content)
		texts[blobs[i]] = string(text)
		return err
	})
	return texts, err
}

// rewriteOf names the texts of a [rewrite].
type rewriteOf struct {
	path          git.Path
	base, was, is git.Hash
}

// pathsWhere returns the paths of the rewrites that pass a test. One that is not all text
// is tested with its ids in place of its texts, so that only the same content is alike.
func pathsWhere(ctx context.Context, st *storage.Storage, rewrites []rewriteOf, test func(rewrite) bool) (paths []git.Path, _ error) {
	const atOnce = 100
	for chunk := range slices.Chunk(rewrites, atOnce) {
		var blobs []git.Hash
		for _, named := range chunk {
			blobs = append(blobs, named.base, named.was, named.is)
		}
		texts, err := readTexts(ctx, st, blobs)
		if err != nil {
			return nil, err
		}
		for _, named := range chunk {
			if test(named.with(texts)) {
				paths = append(paths, named.path)
			}
		}
	}
	return paths, nil
}

func (n rewriteOf) with(texts map[git.Hash]string) rewrite {
	base, hasBase := texts[n.base]
	was, hasWas := texts[n.was]
	is, hasIs := texts[n.is]
	read := rewrite{base: base, was: was, is: is}
	if !hasBase || !hasWas || !hasIs || read.isBinary() {
		return rewrite{base: string(n.base), was: string(n.was), is: string(n.is)}
	}
	return read
}

// regularBlob is empty for anything but a regular file.
func regularBlob(file manifest.File) git.Hash {
	if file.Kind != disk.File {
		return ""
	}
	return git.Hash(file.Content)
}
