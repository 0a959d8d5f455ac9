// Package patch applies patch files.
package patch

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/chain"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/predict"
	"belay/backend/ops/setaside"
	"belay/backend/ops/state"
	"belay/backend/platform/disk"
	"belay/backend/recovery"
)

// Reasons to refuse a patch file.
const (
	ErrUnreadable fault.Code = "patch_unreadable"
	ErrTooLarge   fault.Code = "patch_too_large"
	ErrOutside    fault.Code = "patch_outside"
	ErrNoAuthor   fault.Code = "patch_no_author"
	ErrSubmodule  fault.Code = "patch_submodule"
)

const (
	titleApply   message.Key = "title.apply_patch"
	titleCommits message.Key = "title.apply_mailbox"

	noteNoChanges message.Key = "note.mail_no_changes"
)

const maxMegabytes = 64

// Apply takes a file from `git format-patch`, whose commits it adds to the current branch, or a
// plain diff, which only changes files. All of it applies, or nothing does.
var Apply = ops.Declare(ops.Declaration{Action: "patch_apply"}, prepareApply)

// Args are those of [Apply].
type Args struct {
	Path git.Path `json:"path" arg:"limits,operand" help:"the patch file"`
}

func prepareApply(ctx context.Context, s *state.State, args Args) (*ops.Prepared, error) {
	if err := s.CheckIdle(); err != nil {
		return nil, err
	}
	file, err := disk.TypedPath(string(args.Path))
	if err != nil {
		return nil, err
	}
	if !filepath.IsAbs(file) {
		file = filepath.Join(s.Repo.Root(), file)
	}
	content, err := read(file)
	if err != nil {
		return nil, err
	}
	name := git.Path(filepath.Base(file))
	if mailStart.Match(content) {
		return prepareCommits(ctx, s, name, content)
	}
	return prepareChanges(ctx, s, name, content)
}

var mailStart = regexp.MustCompile(`\AFrom[ :]`)

// read undoes what saving a patch on Windows does to it.
func read(file string) ([]byte, error) {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() {
		return nil, ErrUnreadable.With("path", file)
	}
	if info.Size() > maxMegabytes<<20 {
		return nil, ErrTooLarge.With("path", file, "limit", maxMegabytes)
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, ErrUnreadable.With("path", file).Detailed(err.Error())
	}
	content, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), content) // it replaces what it cannot read

	// Git never ends a header with a carriage return, but it does keep those of a file's own lines.
	if header, _, _ := bytes.Cut(content, []byte("\n")); bytes.HasSuffix(header, []byte("\r")) {
		content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	}
	if !bytes.HasSuffix(content, []byte("\n")) {
		content = append(content, '\n')
	}
	return content, nil
}

// prepareChanges applies a diff to the files as they are now, and stages nothing.
func prepareChanges(ctx context.Context, s *state.State, name git.Path, content []byte) (*ops.Prepared, error) {
	paths, err := s.Scratch.PathsOfPatch(ctx, content)
	if err != nil {
		return nil, err
	}
	if err := checkInside(paths); err != nil {
		return nil, err
	}
	now, err := setaside.Bundle(ctx, s, s.HeadBase(), pathlist.Union(paths))
	if err != nil {
		return nil, err
	}
	patched, err := s.Scratch.ApplyPatch(ctx, now.Work, content)
	if err != nil {
		return nil, err
	}
	if err := checkOnlyFiles(ctx, s, now.Work, patched); err != nil {
		return nil, err
	}
	application, err := setaside.Plan(ctx, s, recovery.Bundle{Base: now.Work, Staged: now.Work, Work: patched})
	if err != nil {
		return nil, err
	}
	if len(application.Paths()) == 0 {
		return nil, ops.ErrNothingToDo
	}

	p := ops.Begin(s)
	p.Preview.Title = titleApply.With("name", name)
	p.Also = patched
	p.Run = func(ctx context.Context, w *write.Writer) error {
		return application.ApplyStash(context.WithoutCancel(ctx), w, "")
	}
	return p, p.DescribeApplication(ctx, application)
}

// checkOnlyFiles refuses the move of a submodule, which no change on disk can stand for.
func checkOnlyFiles(ctx context.Context, s *state.State, before, after git.Hash) error {
	edits, err := s.Scratch.ChangedEntries(ctx, before, after)
	for _, path := range edits.Paths() {
		if edits[path].Mode == git.SubmoduleMode || s.Tree[path].Mode == git.SubmoduleMode {
			return ErrSubmodule.With("path", path)
		}
	}
	return err
}

// checkInside refuses, before any file is looked at, a path that git would refuse.
func checkInside(paths []git.Path) error {
	for _, path := range paths {
		if !path.IsInWorktree() {
			return ErrOutside.With("path", path)
		}
	}
	return nil
}

func prepareCommits(ctx context.Context, s *state.State, name git.Path, content []byte) (*ops.Prepared, error) {
	if s.Head.Commit == "" {
		return nil, state.ErrNoCommits
	}
	mails, err := s.Scratch.ReadMailbox(ctx, content)
	if err != nil {
		return nil, err
	}
	commits, err := chainOf(ctx, s, mails)
	if err != nil {
		return nil, err
	}
	if err := s.Repo.CheckIdentity(ctx); err != nil {
		return nil, err
	}
	p, err := commits.FastForward(ctx, titleCommits.With("count", commits.Len(), "name", name, "branch", s.BranchName()))
	if err != nil {
		return nil, err
	}
	p.Also = content
	for _, mail := range mails {
		if len(mail.Patch) == 0 {
			p.Preview.Warn(noteNoChanges.With("subject", predict.SubjectOf(mail.Authored.Message)))
		}
	}
	return p, nil
}

func chainOf(ctx context.Context, s *state.State, mails []git.Mail) (*chain.Chain, error) {
	commits, err := chain.On(ctx, s, s.Head.Commit)
	if err != nil {
		return nil, err
	}
	for _, mail := range mails {
		if len(mail.Patch) == 0 {
			continue // a cover letter, or an empty commit
		}
		if mail.Authored.Name == "" || mail.Authored.Email == "" {
			return nil, ErrNoAuthor.With("subject", predict.SubjectOf(mail.Authored.Message))
		}
		tree, err := s.Scratch.ApplyPatch(ctx, commits.Tree, mail.Patch)
		if err != nil {
			return nil, err
		}
		if err := commits.Add(mail.Authored, tree); err != nil {
			return nil, err
		}
	}
	if commits.Len() == 0 {
		return nil, git.ErrNotAPatch
	}
	return commits, nil
}
