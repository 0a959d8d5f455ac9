package vault

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"belay/backend/git"
	"belay/backend/git/internal/run"
	"belay/backend/platform/sharing/alter"
)

// Compaction gathers, beside a vault, the files that are to replace its own. Others may
// write to the vault until [Compaction.Finish]. Only one can be under way.
type Compaction struct {
	old, next *Vault
	folders   []string
}

// BeginCompaction takes the repository's object folders. The caller must close the result.
func (v *Vault) BeginCompaction(ctx context.Context, folders []string) (*Compaction, error) {
	c := &Compaction{old: v, next: At(v.dir+".next", v.format), folders: folders}
	if err := os.RemoveAll(c.next.dir); err != nil {
		return nil, err
	}
	return c, c.next.Create(ctx)
}

// Close removes what was gathered.
func (c *Compaction) Close() { _ = os.RemoveAll(c.next.dir) }

// Keep links the files that are now in the folders, and so not the packs that git has
// replaced. Then it adds the needed objects that those lack.
func (c *Compaction) Keep(ctx context.Context, needed []git.Hash) error {
	// Where files must be copied, those that the vault has already are not copied again.
	if err := c.next.holdVia(c.old, c.folders); err != nil {
		return err
	}
	return c.old.CopyTo(ctx, c.next, needed)
}

// Finish removes nothing until the new files are in place.
func (c *Compaction) Finish() error {
	if err := c.old.Hold([]string{c.next.ObjectDir()}); err != nil {
		return err
	}
	return c.old.RemoveFilesNotIn(c.next)
}

// CopyTo gives another vault those of some objects that it lacks, and this one has. They
// go into one pack, but for the large ones that have a file of their own.
func (v *Vault) CopyTo(ctx context.Context, other *Vault, ids []git.Hash) error {
	isMissing, err := other.Missing(ctx, ids)
	if err != nil {
		return err
	}
	ids = slices.DeleteFunc(slices.Clone(ids), func(id git.Hash) bool { return !isMissing[id] })
	sizes, err := v.Sizes(ctx, ids)
	if err != nil {
		return err
	}

	var packed []git.Hash
	for _, id := range ids {
		if sizes[id] > largeBlob && other.linkLoose(v, id) == nil {
			continue
		}
		if sizes[id] > 0 {
			packed = append(packed, id)
		}
	}
	if len(packed) == 0 {
		return nil
	}
	// Git writes a pack in its own object folder, and can rename it only on that disk.
	_, err = other.git.WithAlternates(v.ObjectDir()).Run(ctx, run.Command{
		Name:     "pack-objects",
		Config:   []string{"core.fsync=all", "pack.writeReverseIndex=false"},
		Flags:    []string{"--quiet", "--delta-base-offset"},
		Stdin:    run.Records(packed, '\n'),
		Operands: []string{filepath.Join(other.ObjectDir(), "pack", "pack")},
	})
	return err
}

// linkLoose fails if the object is not loose in the source.
func (v *Vault) linkLoose(source *Vault, id git.Hash) error {
	file := id.FileIn(v.ObjectDir())
	if err := alter.MakeFolder(filepath.Dir(file)); err != nil {
		return err
	}
	return alter.LinkOrCopy(id.FileIn(source.ObjectDir()), file)
}

// RemoveFilesNotIn goes on past a file that it cannot remove.
func (v *Vault) RemoveFilesNotIn(other *Vault) error {
	files, _, err := v.list()
	failures := []error{err}
	for _, file := range files {
		if !file.isNamedIn([]string{other.ObjectDir()}) {
			failures = append(failures, alter.Remove(filepath.Join(v.ObjectDir(), file.name)))
		}
	}
	return errors.Join(failures...)
}

// LooseObjects lists the objects that have a file of their own.
func (v *Vault) LooseObjects() ([]git.Hash, error) {
	files, _, err := v.list()
	var ids []git.Hash
	for _, file := range files {
		if id := file.id(); id != "" {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// RemoveLoose writes nothing, so it frees space even on a disk that is full.
func (v *Vault) RemoveLoose(ids []git.Hash) error {
	var failures []error
	for _, id := range ids {
		failures = append(failures, alter.Remove(id.FileIn(v.ObjectDir())))
	}
	return errors.Join(failures...)
}
