package compare

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"belay/backend/git"
	"belay/backend/view/diff"
)

// binary shows what git takes for binary, if it is an image or UTF-16.
func (c comparison) binary(ctx context.Context, plain Result) (Result, error) {
	if name := string(c.File.Path); diff.IsImage(name) {
		versions, err := c.versions(ctx, c.image)
		plain.Images = &Images{Old: diff.ImageURL(name, versions[0]), New: diff.ImageURL(name, versions[1])}
		return plain, err
	}
	versions, err := c.versions(ctx, c.patch)
	if errors.Is(err, git.ErrOutputTooLarge) {
		return plain, nil
	}
	if err != nil {
		return plain, err
	}
	name, err := c.encodingName(ctx)
	if err != nil {
		return plain, err
	}
	if slices.ContainsFunc(versions[:], hasWideMark) {
		name = "UTF-16"
	}
	if !strings.HasPrefix(strings.ToUpper(name), "UTF-16") {
		return plain, nil
	}
	return c.asUTF8(ctx, versions, name)
}

func hasWideMark(content []byte) bool {
	return bytes.HasPrefix(content, []byte("\xff\xfe")) || bytes.HasPrefix(content, []byte("\xfe\xff"))
}

// asUTF8 has git compare copies of the versions. Lines cannot be picked from that.
func (c comparison) asUTF8(ctx context.Context, versions [2][]byte, name string) (Result, error) {
	unmarked, err := htmlindex.Get(name)
	if err != nil {
		return Result{}, ErrUnknownEncoding.With("encoding", name)
	}
	scratch, err := c.repo.NewScratch()
	if err != nil {
		return Result{}, err
	}
	defer scratch.Close()
	const standIn = "text"
	var trees [2]git.Hash
	for i, content := range versions {
		if bytes.IndexByte(content, 0) >= 0 || hasWideMark(content) { // the other version may be UTF-8
			content, _, _ = transform.Bytes(unicode.BOMOverride(unmarked.NewDecoder()), content) // it replaces what it cannot read
		}
		blob, err := scratch.Blob(content)
		if err != nil {
			return Result{}, err
		}
		tree := git.Tree{standIn: {Mode: "100644", ID: blob}}
		trees[i], err = scratch.EditTree(ctx, "", git.Selection{Entries: tree.Index()})
		if err != nil {
			return Result{}, err
		}
	}
	req := c.patchRequest()
	req.File = git.Change{Path: standIn}
	req.From = trees[0]
	req.To = trees[1]
	patch, err := scratch.Patch(ctx, req)
	result := Result{Diff: diff.Parse(patch, diff.Options{MaxLineLength: c.line}), Encoding: name}
	result.Diff.Versions = ""
	return result, err
}

// versions reads both files' bytes. One that does not exist has none.
func (c comparison) versions(ctx context.Context, limit int) (versions [2][]byte, err error) {
	if c.From != "" {
		if versions[0], err = c.stored(ctx, c.From, cmp.Or(c.File.OriginalPath, c.File.Path), limit); err != nil {
			return versions, err
		}
	}
	if c.To != "" || c.Staged {
		versions[1], err = c.stored(ctx, c.To, c.File.Path, limit)
	} else {
		versions[1], err = onDisk(c.repo.Root(), c.File.Path, limit)
	}
	return versions, err
}

func (c comparison) stored(ctx context.Context, commit git.Hash, file git.Path, limit int) ([]byte, error) {
	id, err := c.repo.ObjectAt(ctx, commit, file)
	if err != nil || id == "" {
		return nil, err
	}
	return c.repo.ReadBlob(ctx, id, limit)
}
