package vault

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"belay/backend/platform/sharing"
	"belay/backend/platform/sharing/alter"
)

var (
	looseFolder = regexp.MustCompile(`^[0-9a-f]{2}$`)
	looseObject = regexp.MustCompile(`^[0-9a-f]{38,62}$`)
)

// Hold makes every object in the given folders outlive its removal from there.
// Object files never change, so a hard link holds one at no cost in space.
func (v *Vault) Hold(folders []string) error {
	for _, folder := range folders {
		// A file that vanishes was moved to a new pack by a concurrent gc, so
		// another pass finds it there.
		const passes = 5
		err := v.holdFolder(folder)
		for pass := 1; pass < passes && errors.Is(err, fs.ErrNotExist); pass++ {
			err = v.holdFolder(folder)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// holdFolder takes loose objects before packs, the direction in which git moves
// them.
func (v *Vault) holdFolder(objects string) error {
	folders, err := os.ReadDir(objects)
	if err != nil {
		return err
	}
	for _, folder := range folders {
		if !looseFolder.MatchString(folder.Name()) {
			continue
		}
		if err := v.holdFiles(objects, folder.Name(), looseObjectFiles); err != nil {
			return err
		}
	}
	return v.holdFiles(objects, "pack", packFiles)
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

func (v *Vault) holdFiles(objects, folder string, choose func(names []string) []string) error {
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
		if err := os.MkdirAll(to, 0o700); err != nil {
			return err
		}
	}
	isHeld := setOf(held)
	for _, name := range choose(offered) {
		if isHeld[name] {
			continue
		}
		if err := linkOrCopy(filepath.Join(from, name), filepath.Join(to, name)); err != nil {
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

// linkOrCopy copies where it cannot link: on exFAT, or from another disk.
func linkOrCopy(from, to string) error {
	if err := os.Link(from, to); err == nil {
		return nil
	}
	source, err := sharing.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := os.CreateTemp(filepath.Dir(to), "tmp_copy_")
	if err != nil {
		return err
	}
	defer os.Remove(copied.Name())
	_, copyErr := io.Copy(copied, source)
	syncErr := copied.Sync()
	closeErr := copied.Close()
	if err := errors.Join(copyErr, syncErr, closeErr); err != nil {
		return err
	}
	return alter.Rename(copied.Name(), to)
}
