// Package compare shows one file's two versions to a person, and makes new versions
// from the lines that they pick.
package compare

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"belay/backend/diff"
	"belay/backend/disk"
	"belay/backend/fault"
	"belay/backend/git"
)

// ErrUnknownEncoding refuses a name that no browser knows.
const ErrUnknownEncoding fault.Code = "unknown_encoding"

// limits bound what is shown.
type limits struct{ patch, line, image int }

var (
	usual  = limits{patch: git.MaxShownPatch, line: diff.MaxLineLength, image: 5 << 20}
	anyway = limits{patch: 64 << 20, line: 200_000, image: 50 << 20}
)

// Request selects a file, and says how to show it.
type Request struct {
	File git.Change `json:"file"`
	// From is empty for nothing. To is empty for the file on disk, or with Staged
	// for the index.
	From   git.Hash `json:"from"`
	To     git.Hash `json:"to"`
	Staged bool     `json:"staged,omitempty"`
	// Whole keeps every unchanged line.
	Whole       bool `json:"whole,omitempty"`
	IgnoreSpace bool `json:"ignoreSpace,omitempty"`
	// Encoding is the user's choice, if any.
	Encoding string `json:"encoding,omitempty"`
	// Anyway raises the limits.
	Anyway bool `json:"anyway,omitempty"`
}

// Result is a diff, or else two images.
type Result struct {
	Diff diff.File `json:"diff"`
	// Encoding is absent for UTF-8.
	Encoding string  `json:"encoding,omitempty"`
	Images   *Images `json:"images,omitempty"`
}

// Images are data URLs. One is empty if the file was added or deleted.
type Images struct {
	Old string `json:"old"`
	New string `json:"new"`
}

// Files compares two versions.
func Files(ctx context.Context, repo *git.Repository, req Request) (Result, error) {
	c := comparison{repo: repo, Request: req, limits: usual}
	if req.Anyway {
		c.limits = anyway
	}
	result, err := c.run(ctx)
	if errors.Is(err, git.ErrOutputTooLarge) {
		return Result{Diff: diff.File{Hunks: []diff.Hunk{}, TooLarge: true}}, nil
	}
	if req.IgnoreSpace || req.Staged || req.To != "" || req.File.Kind == git.Conflicted {
		result.Diff.Versions = ""
	}
	return result, err
}

type comparison struct {
	Request
	limits
	repo *git.Repository
}

func (c comparison) patchRequest() git.PatchRequest {
	return git.PatchRequest{
		File: c.File, From: c.From, To: c.To, Staged: c.Staged, Whole: c.Whole, IgnoreSpace: c.IgnoreSpace, MaxBytes: c.patch,
	}
}

func (c comparison) run(ctx context.Context) (result Result, err error) {
	patch, err := c.repo.Patch(ctx, c.patchRequest())
	if err != nil {
		return result, err
	}
	result.Diff = diff.Parse(patch, diff.Options{MaxLineLength: c.line})
	switch {
	case result.Diff.Binary || bytes.IndexByte(patch, 0) >= 0:
		return c.binary(ctx, result)
	case !result.Diff.Undecoded:
		return result, nil
	}
	name, err := c.encodingName(ctx)
	if err != nil || name == "" {
		return result, err
	}
	chosen, err := htmlindex.Get(name)
	if err != nil && c.Encoding != "" {
		return result, ErrUnknownEncoding.With("encoding", name)
	} else if err == nil { // otherwise the user is asked
		result = Result{Diff: diff.Parse(patch, diff.Options{Encoding: chosen, MaxLineLength: c.line}), Encoding: name}
	}
	return result, nil
}

func (c comparison) encodingName(ctx context.Context) (string, error) {
	if c.Encoding != "" {
		return c.Encoding, nil
	}
	return c.repo.Attribute(ctx, c.File.Path, "encoding")
}

// imageTypes leaves out SVG, which is shown as the text that it is.
var imageTypes = map[string]string{
	".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp", ".bmp": "bmp", ".ico": "x-icon", ".avif": "avif",
}

// binary shows what git takes for binary, if it is an image or UTF-16.
func (c comparison) binary(ctx context.Context, plain Result) (Result, error) {
	if kind := imageTypes[strings.ToLower(path.Ext(string(c.File.Path)))]; kind != "" {
		versions, err := c.versions(ctx, c.image)
		urls := make([]string, len(versions))
		for i, content := range versions {
			if len(content) > 0 {
				urls[i] = "data:image/" + kind + ";base64," + base64.StdEncoding.EncodeToString(content)
			}
		}
		plain.Images = &Images{Old: urls[0], New: urls[1]}
		return plain, err
	}
	versions, err := c.versions(ctx, c.patch)
	if errors.Is(err, git.ErrOutputTooLarge) {
		return plain, nil
	}
	name, nameErr := c.encodingName(ctx)
	if slices.ContainsFunc(versions[:], hasWideMark) {
		name = "UTF-16"
	}
	if err = cmp.Or(err, nameErr); err != nil || !strings.HasPrefix(strings.ToUpper(name), "UTF-16") {
		return plain, err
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
		if trees[i], err = scratch.EditTree(ctx, "", git.Selection{Entries: git.Tree{standIn: {Mode: "100644", ID: blob}}.Index()}); err != nil {
			return Result{}, err
		}
	}
	req := c.patchRequest()
	req.File, req.From, req.To = git.Change{Path: standIn}, trees[0], trees[1]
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
		versions[1], err = onDisk(c.repo, c.File.Path, limit)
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

// onDisk follows no link.
func onDisk(repo *git.Repository, file git.Path, limit int) ([]byte, error) {
	listing, err := disk.Scan(repo.Root(), []git.Path{file}, nil)
	switch entry := listing[file]; {
	case err != nil || entry.Kind != disk.File:
		return nil, err
	case entry.Stamp.Size > int64(limit):
		return nil, git.ErrOutputTooLarge.With("command", "diff", "limit", limit)
	}
	return os.ReadFile(disk.Join(repo.Root(), file))
}
