// Package conflict reads a conflicted file for a person to resolve, and turns
// their result back into that file's own encoding and line endings.
package conflict

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/view/diff"
)

// Reasons why a resolution does not apply.
const (
	ErrNoConflict fault.Code = "no_conflict"
	ErrNotText    fault.Code = "conflict_not_text"
	ErrEdited     fault.Code = "conflict_edited"
)

// maxEditableBytes is the size past which a file can only be taken whole.
const maxEditableBytes = 4 << 20

// The stages of the index.
const (
	BaseStage = iota + 1
	OursStage
	TheirsStage
)

// Kind says what can be done about a conflict. Only Text can be edited.
type Kind string

// The kinds.
const (
	Text Kind = "text"
	// OneSided is a file that a side deleted, or that is there by a rename.
	OneSided  Kind = "one_sided"
	Binary    Kind = "binary"
	Link      Kind = "link"
	Submodule Kind = "submodule"
	TooLarge  Kind = "too_large"
	// Undecoded is text whose encoding the user must choose.
	Undecoded Kind = "undecoded"
)

// File is one conflict. Its texts have line feeds for line endings.
type File struct {
	Kind   Kind    `json:"kind"`
	Base   Version `json:"base"`
	Ours   Version `json:"ours"`
	Theirs Version `json:"theirs"`
	// Parts are the file on disk, with whatever the user has done to it there.
	Parts    []Part `json:"parts"`
	Encoding string `json:"encoding"`
	// Seen is the id of the bytes on disk.
	Seen git.Hash `json:"seen"`
	// Attempt differs each time that git runs into this same conflict.
	Attempt string `json:"attempt"`

	codec  codec
	onDisk string
}

// Version is what one side has: a text, a link's target or a submodule's commit.
type Version struct {
	Exists bool   `json:"exists"`
	Text   string `json:"text"`
	// Size is a file's, in bytes. It is absent if it is not known.
	Size *int `json:"size,omitempty"`
	// Image is a data URL, if the file is a picture.
	Image string `json:"image,omitempty"`
}

// read fills in all but a file's text, and returns its bytes.
func (v *Version) read(ctx context.Context, repo *git.Repository, path git.Path, object git.Object) ([]byte, error) {
	v.Exists = object.ID != ""
	if !object.IsFile() {
		v.Text = string(object.ID)
		return nil, nil
	}
	content, err := repo.CheckedOutBytes(ctx, path, object, maxEditableBytes)
	if errors.Is(err, git.ErrOutputTooLarge) {
		// A smaller blob is a pointer, which a filter replaces with the content.
		if size, _ := repo.BlobSize(ctx, object.ID); size > maxEditableBytes {
			v.Size = &size
		}
	}
	if err == nil && object.Mode != git.LinkMode {
		v.Size = new(len(content))
		v.Image = diff.ImageURL(string(path), content)
	}
	return content, err
}

// Read takes the encoding that the user chose, if any.
func Read(ctx context.Context, repo *git.Repository, path git.Path, chosen string) (File, error) {
	conflicts, err := repo.Conflicts(ctx)
	if err != nil {
		return File{}, err
	}
	if len(conflicts[path]) == 0 {
		return File{}, ErrNoConflict.With("path", path)
	}
	f := File{Kind: Text, Parts: []Part{}, Attempt: repo.StoppedAt().UTC().Format(time.RFC3339Nano)}
	texts := map[*string][]byte{}
	for i, version := range []*Version{&f.Base, &f.Ours, &f.Theirs} {
		object := conflicts.AtStage(path, BaseStage+i)
		content, err := version.read(ctx, repo, path, object)
		switch {
		case errors.Is(err, git.ErrOutputTooLarge):
			f.Kind = TooLarge
		case err != nil:
			return File{}, err
		case object.IsFile():
			texts[&version.Text] = content
		}
	}
	content, err := f.readDisk(repo, path)
	if err != nil || f.Kind == TooLarge {
		return f, err
	}
	texts[&f.onDisk] = content

	attribute, err := repo.Attribute(ctx, path, "working-tree-encoding")
	if err != nil {
		return File{}, err
	}
	f.Encoding = cmp.Or(chosen, strings.TrimSuffix(strings.ToLower(attribute), "-bom"), "utf-8")
	kindByContent := f.decode(texts, attribute != "")
	f.Kind = cmp.Or(kindByModes(conflicts[path]), kindByContent, kindBySides(f))
	if f.Kind == Text && countMarkers(f.onDisk) > maxMarkers {
		f.Kind = TooLarge
	}
	if f.Kind == Text {
		f.Parts = split(editable(f.onDisk), f.Ours.Text, f.Theirs.Text)
	}
	return f, nil
}

func (f *File) readDisk(repo *git.Repository, path git.Path) ([]byte, error) {
	listing, err := disk.Scan(repo.Root(), []git.Path{path}, nil)
	if err != nil || listing[path].Kind != disk.File {
		return nil, err
	}
	if listing[path].Stamp.Size > 2*maxEditableBytes { // it holds both sides
		f.Kind = TooLarge
		return nil, nil
	}
	content, err := os.ReadFile(disk.Join(repo.Root(), path))
	if err != nil {
		return nil, err
	}
	f.Seen, err = repo.ObjectFormat().HashBlob(bytes.NewReader(content), int64(len(content)))
	return content, err
}

// decode fills in the texts, or returns the kind that says why it cannot.
func (f *File) decode(texts map[*string][]byte, isTranscoded bool) Kind {
	for _, content := range texts {
		if !isTranscoded && bytes.IndexByte(content, 0) >= 0 {
			return Binary // as git judges it, so it has merged no lines
		}
	}
	var err error
	if f.codec, err = newCodec(texts[&f.onDisk], f.Encoding); err != nil {
		return Undecoded
	}
	f.Encoding = f.codec.name
	for text, content := range texts {
		if *text, err = f.codec.decode(content); err != nil {
			f.Base.Text = ""
			f.Ours.Text = ""
			f.Theirs.Text = ""
			return Undecoded
		}
		if text != &f.onDisk {
			*text = editable(*text)
		}
	}
	return ""
}

func kindByModes(entries []git.IndexEntry) Kind {
	has := func(mode git.Mode) bool {
		return slices.ContainsFunc(entries, func(e git.IndexEntry) bool { return e.Stage != BaseStage && e.Mode == mode })
	}
	switch {
	case has(git.SubmoduleMode):
		return Submodule
	case has(git.LinkMode):
		return Link
	}
	return ""
}

func kindBySides(f File) Kind {
	if f.Ours.Exists && f.Theirs.Exists {
		return Text
	}
	return OneSided
}

// HasBlocks reports whether the file on disk still has conflict markers.
func (f File) HasBlocks() bool {
	return slices.ContainsFunc(f.Parts, func(part Part) bool { return part.Block != nil })
}

// Bytes returns the file's new content, given a result that was made from seen.
func (f File) Bytes(result string, seen git.Hash) ([]byte, error) {
	switch {
	case f.Seen != seen:
		return nil, ErrEdited
	case f.Kind != Text:
		return nil, ErrNotText
	}
	return f.codec.encode(inFormOf(f.onDisk, result))
}
