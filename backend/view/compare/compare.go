// Package compare shows one file's two versions to a person, and makes new versions
// from the lines that they pick.
package compare

import (
	"bytes"
	"context"
	"errors"
	"os"

	"golang.org/x/text/encoding/htmlindex"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/view/diff"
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
	// Versions, if set, are compared in place of those of From and To.
	Versions *Versions `json:"versions,omitempty"`
	// Whole keeps every unchanged line.
	Whole       bool `json:"whole,omitempty"`
	IgnoreSpace bool `json:"ignoreSpace,omitempty"`
	// Encoding is the user's choice, if any.
	Encoding string `json:"encoding,omitempty"`
	// Anyway raises the limits.
	Anyway bool `json:"anyway,omitempty"`
	// AsStored passes over the file's textconv program, and lets lines be picked from a commit too.
	AsStored bool `json:"asStored,omitempty"`
}

// Versions are two of a file, which need be in no commit. Either may be zero.
type Versions struct {
	Old git.Object `json:"old"`
	New git.Object `json:"new"`
}

// Trees makes the request that compares them at a path.
func (v Versions) Trees(scratch *git.Scratch, path git.Path) (request git.PatchRequest, err error) {
	request.File = git.Change{Path: path, Kind: git.Modified}
	switch {
	case v.Old.ID == "":
		request.File.Kind = git.Added
	case v.New.ID == "":
		request.File.Kind = git.Deleted
	}
	if request.From, err = scratch.TreeWith(path, v.Old); err != nil {
		return request, err
	}
	request.To, err = scratch.TreeWith(path, v.New)
	return request, err
}

// allowsPicking is false for a diff other than the one that an operation would take lines from.
func (r Request) allowsPicking() bool {
	isMoved := r.File.Kind == git.Untracked && r.File.OriginalPath != ""
	if r.IgnoreSpace || r.Staged || isMoved || r.File.Kind == git.Conflicted {
		return false
	}
	return r.To == "" || r.AsStored
}

// Result is a diff, or else two images.
type Result struct {
	Diff diff.File `json:"diff"`
	// Encoding is absent for UTF-8.
	Encoding string  `json:"encoding,omitempty"`
	Images   *Images `json:"images,omitempty"`
	// Driver is set if the versions are as its textconv program prints them.
	Driver string `json:"driver,omitempty"`
	// Submodule is absent unless the file is one, and has been cloned.
	Submodule *Submodule `json:"submodule,omitempty"`
}

// Images are data URLs. One is empty if the file was added or deleted.
type Images struct {
	Old string `json:"old"`
	New string `json:"new"`
}

// Files compares two versions. It may start a program that the config names, so it is only for a person.
func Files(ctx context.Context, repo *git.Repository, req Request) (Result, error) {
	if req.Versions != nil {
		return versions(ctx, repo, req)
	}
	c := comparison{repo: repo, Request: req, limits: usual}
	if req.Anyway {
		c.limits = anyway
	}
	result, err := c.run(ctx)
	if errors.Is(err, git.ErrOutputTooLarge) {
		return Result{Diff: diff.File{Hunks: []diff.Hunk{}, TooLarge: true}}, nil
	}
	if !req.allowsPicking() {
		result.Diff.Versions = ""
	}
	return result, err
}

func versions(ctx context.Context, repo *git.Repository, req Request) (Result, error) {
	scratch, err := repo.NewScratch()
	if err != nil {
		return Result{}, err
	}
	defer scratch.Close()
	trees, err := req.Versions.Trees(scratch, req.File.Path)
	if err != nil {
		return Result{}, err
	}
	req.Versions = nil
	req.File = trees.File
	req.From = trees.From
	req.To = trees.To
	return Files(ctx, repo.Borrowing(scratch.ObjectDir()), req)
}

type comparison struct {
	Request
	limits
	repo *git.Repository
}

func (c comparison) patchRequest() git.PatchRequest {
	return git.PatchRequest{
		File:        c.File,
		From:        c.From,
		To:          c.To,
		Staged:      c.Staged,
		Whole:       c.Whole,
		IgnoreSpace: c.IgnoreSpace,
		MaxBytes:    c.patch,
	}
}

func (c comparison) run(ctx context.Context) (result Result, err error) {
	if converted, isConverted := c.converted(ctx); isConverted {
		return converted, nil
	}
	patch, err := c.repo.Patch(ctx, c.patchRequest())
	if err != nil {
		return result, err
	}
	result.Diff = diff.Parse(patch, diff.Options{MaxLineLength: c.line})
	switch {
	case result.Diff.Pointer != nil:
		return c.pointed(ctx, result)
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
	}
	if err != nil {
		return result, nil // the attribute names no encoding, so the user is asked
	}
	decoded := diff.Parse(patch, diff.Options{Encoding: chosen, MaxLineLength: c.line})
	return Result{Diff: decoded, Encoding: name}, nil
}

func (c comparison) encodingName(ctx context.Context) (string, error) {
	if c.Encoding != "" {
		return c.Encoding, nil
	}
	return c.repo.Attribute(ctx, c.File.Path, "encoding")
}

// onDisk follows no link.
func onDisk(root string, file git.Path, limit int) ([]byte, error) {
	listing, err := disk.Scan(root, []git.Path{file}, nil)
	entry := listing[file]
	switch {
	case err != nil || entry.Kind != disk.File:
		return nil, err
	case entry.Stamp.Size > int64(limit):
		return nil, git.ErrOutputTooLarge.With("command", "diff", "limit", limit)
	}
	return os.ReadFile(disk.Join(root, file))
}
