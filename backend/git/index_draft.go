package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"belay/backend/git/internal/run"
	"belay/backend/platform/sharing"
)

// IndexDraft is an index file other than the worktree's own. A preview and the
// real run build theirs with the same code, which is why they agree.
type IndexDraft struct {
	git    run.Runner
	layout Layout
	file   string
}

// NewIndexDraft edits the index at file. Only this package and package write
// can supply the runner, which decides where new objects go.
func NewIndexDraft(layout Layout, git run.Runner, file string) *IndexDraft {
	return &IndexDraft{git: git.WithIndex(file), layout: layout, file: file}
}

// newTempDraft returns an empty draft in a new temporary folder, which also takes the
// objects that it makes. The caller must remove dir.
func newTempDraft(layout Layout, git run.Runner) (draft *IndexDraft, dir string, err error) {
	dir, err = os.MkdirTemp("", "belay-scratch-")
	if err != nil {
		return nil, "", err
	}
	return draftIn(dir, dir, layout, git), dir, nil
}

// draftIn keeps the index in dir and all new objects in another folder, and borrows the repository's.
func draftIn(dir, objects string, layout Layout, git run.Runner) *IndexDraft {
	git = git.WithAlternates(layout.objectDir()).WithEnv("GIT_OBJECT_DIRECTORY=" + objects)
	return NewIndexDraft(layout, git, filepath.Join(dir, "index"))
}

// File is where the draft is kept.
func (d *IndexDraft) File() string { return d.file }

// CopyIndex starts the draft from the worktree's index, if it has one.
func (d *IndexDraft) CopyIndex() error {
	// The time is read first: one that is too early costs git a second look at
	// some files, but one that is too late makes it miss an edit.
	info, err := os.Stat(d.layout.IndexFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	content, err := sharing.ReadFile(d.layout.IndexFile())
	if err != nil {
		return err
	}
	if err := os.WriteFile(d.file, content, info.Mode().Perm()); err != nil {
		return err
	}
	return os.Chtimes(d.file, info.ModTime(), info.ModTime())
}

// SetEntries replaces all that the draft holds for each path of edits.
func (d *IndexDraft) SetEntries(ctx context.Context, edits Index) error {
	var removals, additions []string
	var intended, assumed, skipped []Path
	for path, entries := range edits {
		removals = append(removals, fmt.Sprintf("0 %s\t%s", d.layout.format.Zero(), string(path)))
		for _, entry := range entries {
			if entry.IntentToAdd {
				intended = append(intended, path)
			} else {
				additions = append(additions, fmt.Sprintf("%s %s %d\t%s", entry.Mode, entry.ID, entry.Stage, string(path)))
			}
			if entry.AssumeUnchanged {
				assumed = append(assumed, path)
			}
			if entry.SkipWorktree {
				skipped = append(skipped, path)
			}
		}
	}
	if err := d.update(ctx, append(removals, additions...), "--index-info"); err != nil {
		return err
	}
	if err := d.intendToAdd(ctx, intended); err != nil {
		return err
	}
	if err := d.update(ctx, convert[string](assumed), "--assume-unchanged", "--stdin"); err != nil {
		return err
	}
	return d.update(ctx, convert[string](skipped), "--skip-worktree", "--stdin")
}

// intendToAdd works in a stand-in worktree, because only `git add` can record
// the intent and it insists that the file exists.
func (d *IndexDraft) intendToAdd(ctx context.Context, paths []Path) error {
	if len(paths) == 0 {
		return nil
	}
	worktree, err := os.MkdirTemp("", "belay-intent-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(worktree)
	literals := make([]Path, len(paths))
	for i, path := range paths {
		literals[i] = ":(literal)" + path
		file := filepath.Join(worktree, string(path))
		if err := writeTempFile(file, nil); err != nil {
			return err
		}
	}
	_, err = d.git.Run(ctx, run.Command{
		Name:  "add",
		Flags: []string{"--intent-to-add", "--force", "--sparse", "--pathspec-from-file=-", "--pathspec-file-nul"},
		Env:   []string{"GIT_WORK_TREE=" + worktree},
		Stdin: run.Records(literals, 0),
	})
	return err
}

// Stage applies a selection to the draft.
func (d *IndexDraft) Stage(ctx context.Context, selection Selection) error {
	if err := d.SetEntries(ctx, selection.Entries); err != nil {
		return err
	}
	return d.update(ctx, convert[string](selection.Files), "--add", "--remove", "--replace", "--stdin")
}

// Refresh records the times of the files that match their entries.
func (d *IndexDraft) Refresh(ctx context.Context) error {
	_, err := d.git.Run(ctx, run.Command{
		Name:   "update-index",
		Config: draftConfig,
		Flags:  []string{"-q", "--unmerged", "--ignore-submodules", "--refresh"},
	})
	return err
}

// Unsplit makes the draft whole, so that it no longer needs a shared index file.
func (d *IndexDraft) Unsplit(ctx context.Context) error {
	_, err := d.git.Run(ctx, run.Command{Name: "update-index", Flags: []string{"--no-split-index"}})
	return err
}

// WriteTree stores the draft as a tree.
func (d *IndexDraft) WriteTree(ctx context.Context) (Hash, error) {
	out, err := d.git.Run(ctx, run.Command{Name: "write-tree"})
	return Hash(out.Line()), err
}

// draftConfig stops git from marking each entry that it writes as unchanged.
var draftConfig = []string{"core.ignoreStat=false"}

// mostLooseObjects is where making a file for each object starts to take most of the time.
const mostLooseObjects = 500

func (d *IndexDraft) update(ctx context.Context, records []string, flags ...string) error {
	if len(records) == 0 {
		return nil
	}
	config := draftConfig
	if len(records) > mostLooseObjects {
		// Git writes files that it takes for big into one pack.
		config = slices.Concat(config, []string{"core.bigFileThreshold=1"})
	}
	_, err := d.git.Run(ctx, run.Command{
		Name:   "update-index",
		Config: config,
		Flags:  append([]string{"-z"}, flags...),
		Stdin:  run.Records(records, 0),
	})
	return err
}

// writeTempFile makes a private file, and the folders that hold it.
func writeTempFile(file string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return os.WriteFile(file, content, 0o600)
}
