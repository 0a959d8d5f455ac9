package vault

import (
	"bytes"
	"compress/zlib"
	"context"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"belay/backend/git/internal/run"
	"belay/backend/platform/sharing"
	"belay/backend/platform/sharing/alter"
)

// Inspection is what has happened to a vault's files since some time.
type Inspection struct {
	// MayLackObjects is set if any file may have gone, or is damaged.
	MayLackObjects bool
	damaged        []objectFile
}

// FoundDamage reports whether any file does not hold what its name says.
func (i Inspection) FoundDamage() bool { return len(i.damaged) > 0 }

func (v *Vault) sealFile() string { return filepath.Join(v.dir, "sealed") }

// Seal notes that all writes so far were the vault's own.
func (v *Vault) Seal() error { return os.WriteFile(v.sealFile(), nil, 0o600) }

// Unseal makes the next inspection say that objects may be lacking.
func (v *Vault) Unseal() error { return alter.Remove(v.sealFile()) }

// InspectSinceSeal is quick. An object's file never changes, so it reads only those that
// have been written since the last [Vault.Seal].
func (v *Vault) InspectSinceSeal(ctx context.Context, folders []string) (Inspection, error) {
	seal, err := os.Stat(v.sealFile())
	if err != nil {
		return Inspection{MayLackObjects: true}, nil
	}
	since := seal.ModTime()
	if since.Nanosecond() == 0 {
		since = since.Add(-time.Nanosecond) // on a disk that counts whole seconds, a later write can have the same time
	}
	return v.inspect(ctx, folders, since)
}

// InspectAll also finds damage that has left a file's time as it was.
func (v *Vault) InspectAll(ctx context.Context, folders []string) (Inspection, error) {
	return v.inspect(ctx, folders, time.Time{})
}

func (v *Vault) inspect(ctx context.Context, folders []string, since time.Time) (found Inspection, _ error) {
	files, ownFolders, err := v.list()
	if err != nil {
		return Inspection{}, err
	}
	for _, folder := range ownFolders {
		found.MayLackObjects = found.MayLackObjects || folder.ModTime().After(since)
	}
	for _, file := range files {
		if err := ctx.Err(); err != nil {
			return Inspection{}, err
		}
		if file.ModTime().After(since) && errors.Is(v.verify(file, folders), errDamaged) {
			found.MayLackObjects = true
			found.damaged = append(found.damaged, file)
		}
	}
	return found, nil
}

var errDamaged = errors.New("an object file is damaged")

// verify passes over a pack that is shared with the repository. It can be huge, and git
// renews its time whenever it is asked to write an object that is in it.
func (v *Vault) verify(file objectFile, folders []string) error {
	if file.id() == "" && (!file.isPack() || file.isLinkedIn(folders)) {
		return nil
	}
	content, err := sharing.Open(filepath.Join(v.ObjectDir(), file.name))
	if err != nil {
		return err
	}
	defer content.Close()
	if file.isPack() {
		return v.verifyChecksum(content, file.Size())
	}
	return v.verifyLoose(content, string(file.id()))
}

func (v *Vault) verifyLoose(compressed io.Reader, id string) error {
	content, err := zlib.NewReader(compressed)
	if err != nil {
		return errDamaged
	}
	hasher := v.format.Hasher()
	if _, err := io.Copy(hasher, content); err != nil || hex.EncodeToString(hasher.Sum(nil)) != id {
		return errDamaged
	}
	return nil
}

// verifyChecksum takes a pack or its index. Each ends with the hash of all before that.
func (v *Vault) verifyChecksum(content io.Reader, size int64) error {
	hasher := v.format.Hasher()
	if _, err := io.CopyN(hasher, content, size-int64(hasher.Size())); err != nil {
		return err
	}
	checksum, err := io.ReadAll(content)
	if err == nil && !bytes.Equal(checksum, hasher.Sum(nil)) {
		return errDamaged
	}
	return err
}

// Discard removes the damaged files, so that their objects can be stored again. It keeps
// what can still be read of a pack.
func (v *Vault) Discard(ctx context.Context, found Inspection) error {
	if !found.FoundDamage() {
		return nil
	}
	return v.discard(ctx, found)
}

func (v *Vault) discardFile() string { return filepath.Join(v.dir, "discarded") }

// lastDiscard is zero if there has been none.
func (v *Vault) lastDiscard() time.Time {
	info, err := os.Stat(v.discardFile())
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

func (v *Vault) discard(ctx context.Context, found Inspection) error {
	failures := []error{os.WriteFile(v.discardFile(), nil, 0o600)}
	for _, file := range found.damaged {
		name := filepath.Join(v.ObjectDir(), file.name)
		if file.id() != "" {
			failures = append(failures, alter.Remove(name))
		} else {
			failures = append(failures, v.salvage(ctx, strings.TrimSuffix(name, filepath.Ext(name))))
		}
	}
	return errors.Join(failures...)
}

// salvage takes a pack's name with no extension.
func (v *Vault) salvage(ctx context.Context, pack string) error {
	// Without its index, git no longer takes the pack's objects for present.
	if err := alter.Remove(pack + ".idx"); err != nil {
		return err
	}
	if content, err := sharing.Open(pack + ".pack"); err == nil {
		// It fails at the damage, if the pack has any.
		_, _ = v.git.Run(ctx, run.Command{Name: "unpack-objects", Flags: []string{"-q", "-r"}, Stdin: content})
		_ = content.Close()
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return alter.Remove(pack + ".pack")
}

// DamagedIn lists the files of another repository's loose objects that are damaged.
func (v *Vault) DamagedIn(ctx context.Context, gitDir string) (files []string, _ error) {
	other := At(gitDir, v.format)
	found, err := other.InspectAll(ctx, []string{other.ObjectDir()})
	for _, file := range found.damaged {
		files = append(files, filepath.Join(other.ObjectDir(), file.name))
	}
	return files, err
}
