package vault

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"belay/backend/platform/sharing/alter"
)

var (
	looseFolder = regexp.MustCompile(`^[0-9a-f]{2}$`)
	looseObject = regexp.MustCompile(`^[0-9a-f]{38,62}$`)
)

// Hold makes every object in the given folders outlive its removal from there.
// Object files never change, so a hard link holds one at no cost in space.
func (v *Vault) Hold(folders []string) error { return v.hold(folders, alter.LinkOrCopy) }

// Mirror is [Vault.Hold] for another vault. If that has found damage since the last time, so
// may this one, whose files are links to the same. It then takes the new files in their place.
func (v *Vault) Mirror(ctx context.Context, other *Vault) error {
	folders := []string{other.ObjectDir()}
	if v.MayShareDamage(other) {
		found, err := v.InspectAll(ctx, folders)
		if err != nil {
			return err
		}
		if err := v.discard(ctx, found); err != nil {
			return err
		}
	}
	return v.Hold(folders)
}

// MayShareDamage reports whether another vault has found damage since this one last looked for any.
func (v *Vault) MayShareDamage(other *Vault) bool {
	damaged := other.lastDiscard()
	return !damaged.IsZero() && !damaged.Before(v.lastDiscard())
}

// CanLink reports whether another vault's files can be held at no cost in space.
func (v *Vault) CanLink(other *Vault) bool {
	probe := filepath.Join(v.dir, "link")
	defer os.Remove(probe)
	return alter.Link(filepath.Join(other.dir, "HEAD"), probe) == nil
}

// holdVia is [Vault.Hold], with the files that cannot be linked taken from a vault on this
// disk, if that has them.
func (v *Vault) holdVia(nearby *Vault, folders []string) error {
	return v.hold(folders, func(from, to string) error {
		name, _ := filepath.Rel(v.ObjectDir(), to) // it is inside
		if alter.Link(from, to) == nil || alter.Link(filepath.Join(nearby.ObjectDir(), name), to) == nil {
			return nil
		}
		return alter.LinkOrCopy(from, to)
	})
}

// Relink replaces each copy of one of the folders' files with a link, where it can.
// Copying a repository turns the links into copies.
func (v *Vault) Relink(folders []string) error {
	files, _, err := v.list()
	for _, file := range files {
		for _, folder := range folders {
			other := filepath.Join(folder, file.name)
			if info, err := os.Lstat(other); err == nil && info.Size() == file.Size() && !os.SameFile(info, file.FileInfo) {
				_ = alter.Link(other, filepath.Join(v.ObjectDir(), file.name)) // else the copy stays
			}
		}
	}
	return err
}

// linker makes a file appear under a second name.
type linker func(from, to string) error

func (v *Vault) hold(folders []string, link linker) error {
	for _, folder := range folders {
		// A file that vanishes was moved to a new pack by a concurrent gc, so
		// another pass finds it there.
		const passes = 5
		err := v.holdFolder(folder, link)
		for pass := 1; pass < passes && errors.Is(err, fs.ErrNotExist); pass++ {
			err = v.holdFolder(folder, link)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// holdFolder takes loose objects before packs, the direction in which git moves
// them.
func (v *Vault) holdFolder(objects string, link linker) error {
	folders, err := os.ReadDir(objects)
	if err != nil {
		return err
	}
	for _, folder := range folders {
		if !looseFolder.MatchString(folder.Name()) {
			continue
		}
		if err := v.holdFiles(objects, folder.Name(), looseObjectFiles, link); err != nil {
			return err
		}
	}
	return v.holdFiles(objects, "pack", packFiles, link)
}

func looseObjectFiles(names []string) (files []string) {
	for _, name := range names {
		if looseObject.MatchString(name) {
			files = append(files, name)
		}
	}
	return files
}

// packFiles puts each pack before its index, whose arrival makes git use it.
func packFiles(names []string) (files []string) {
	present := setOf(names)
	for _, name := range names {
		base, isIndex := strings.CutSuffix(name, ".idx")
		isTemporary := strings.HasPrefix(name, ".")
		if isIndex && !isTemporary && present[base+".pack"] {
			files = append(files, base+".pack", name)
		}
	}
	return files
}

func (v *Vault) holdFiles(objects, folder string, choose func(names []string) []string, link linker) error {
	from := filepath.Join(objects, folder)
	to := filepath.Join(v.ObjectDir(), folder)
	offered, err := listNames(from)
	if err != nil {
		return err
	}
	held, err := listNames(to)
	if err != nil {
		return err
	}
	if len(held) == 0 {
		if err := alter.MakeFolder(to); err != nil {
			return err
		}
	}
	isHeld := setOf(held)
	for _, name := range choose(offered) {
		if isHeld[name] {
			continue
		}
		if err := link(filepath.Join(from, name), filepath.Join(to, name)); err != nil {
			return err
		}
	}
	return nil
}

// listNames takes a missing folder for an empty one.
func listNames(dir string) ([]string, error) {
	folder, err := os.Open(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.Readdirnames(0)
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}
