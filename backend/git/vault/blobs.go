package vault

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"

	"golang.org/x/sync/errgroup"

	"belay/backend/git"
	"belay/backend/git/internal/catfile"
	"belay/backend/git/internal/run"
)

// Source opens content to store, and gives its size. It is called more than once.
type Source func() (content io.ReadCloser, size int64, err error)

// Bytes is a source for content that is already in memory.
func Bytes(content []byte) Source {
	return func() (io.ReadCloser, int64, error) {
		return io.NopCloser(bytes.NewReader(content)), int64(len(content)), nil
	}
}

// Blob is a source that has been read once.
type Blob struct {
	Source Source
	ID     git.Hash
	Size   int64
}

// Put stores each source byte for byte, with no filter or conversion, and
// returns the ids in the same order.
func (v *Vault) Put(ctx context.Context, sources []Source) ([]git.Hash, error) {
	blobs := make([]*Blob, len(sources))
	for i, source := range sources {
		var err error
		if blobs[i], err = v.Hash(ctx, source); err != nil {
			return nil, err
		}
	}
	absent, err := v.absent(ctx, blobs)
	if err != nil {
		return nil, err
	}
	if err := v.Store(ctx, absent); err != nil {
		return nil, err
	}
	return idsOf(blobs), nil
}

func idsOf(blobs []*Blob) []git.Hash {
	ids := make([]git.Hash, len(blobs))
	for i, blob := range blobs {
		ids[i] = blob.ID
	}
	return ids
}

// Hash stores nothing.
func (v *Vault) Hash(ctx context.Context, source Source) (*Blob, error) {
	blob := &Blob{Source: source}
	return blob, v.copyBlob(ctx, io.Discard, "", blob)
}

// absent returns the blobs that the vault lacks.
func (v *Vault) absent(ctx context.Context, blobs []*Blob) ([]*Blob, error) {
	isMissing, err := v.Missing(ctx, idsOf(blobs))
	var absent []*Blob
	for _, blob := range blobs {
		if isMissing[blob.ID] {
			absent = append(absent, blob)
		}
	}
	return absent, err
}

// A large blob has a file of its own, which is written once and freed by removing it.
// So do a few small ones, for which starting git would take most of the time.
const (
	largeBlob = 1 << 20
	fewBlobs  = 32
)

// Store writes blobs. A file may have changed since it was hashed, so it gives each blob
// the id of the bytes that are stored.
func (v *Vault) Store(ctx context.Context, blobs []*Blob) error {
	var small []*Blob
	var writing errgroup.Group
	writing.SetLimit(fewBlobs)
	for _, blob := range blobs {
		if blob.Size > largeBlob || len(blobs) <= fewBlobs {
			writing.Go(func() error { return v.storeLoose(ctx, blob) })
		} else {
			small = append(small, blob)
		}
	}
	if len(small) > 0 {
		writing.Go(func() error { return v.storePacked(ctx, small) })
	}
	return writing.Wait()
}

func (v *Vault) storePacked(ctx context.Context, blobs []*Blob) error {
	input, feed := io.Pipe()
	var feeding errgroup.Group
	feeding.Go(func() error {
		defer feed.Close()
		buffered := bufio.NewWriter(feed)
		for _, blob := range blobs {
			if err := v.copyBlob(ctx, buffered, "blob\ndata %d\n", blob); err != nil {
				return err
			}
		}
		_, _ = buffered.WriteString("done\n") // Flush reports the error
		return buffered.Flush()
	})
	_, err := v.git.Run(ctx, run.Command{
		Name:   "fast-import",
		Flags:  []string{"--quiet", "--done", "--depth=0"},
		Stdin:  input,
		Config: []string{"core.fsync=all", "core.compression=1", "fastimport.unpackLimit=0"},
	})
	_ = input.CloseWithError(err) // if git stopped first, its error is the cause
	if feedErr := feeding.Wait(); feedErr != nil {
		return feedErr
	}
	return err
}

// copyBlob writes a header, formatted with the size, and then the content. It fills in
// the id and the size of what it has read.
func (v *Vault) copyBlob(ctx context.Context, to io.Writer, header string, blob *Blob) error {
	content, size, err := blob.Source()
	if err != nil {
		return err
	}
	defer content.Close()
	if header != "" {
		if _, err := fmt.Fprintf(to, header, size); err != nil {
			return err
		}
	}
	blob.Size = size
	blob.ID, err = v.format.HashBlob(io.TeeReader(cancellable{ctx, content}, to), size)
	return err
}

// cancellable lets a save give up in the middle of a large file.
type cancellable struct {
	ctx context.Context
	io.Reader
}

func (c cancellable) Read(buffer []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.Reader.Read(buffer)
}

// Missing says which of some objects the vault lacks.
func (v *Vault) Missing(ctx context.Context, ids []git.Hash) (map[git.Hash]bool, error) {
	isMissing := map[git.Hash]bool{}
	var unseen []git.Hash
	for _, id := range ids {
		if _, err := os.Lstat(id.FileIn(v.ObjectDir())); err != nil {
			isMissing[id] = true
			unseen = append(unseen, id)
		}
	}
	packed, err := v.Sizes(ctx, unseen)
	for id := range packed {
		delete(isMissing, id)
	}
	return isMissing, err
}

// Sizes returns the space that each of the objects takes, if the vault has it.
func (v *Vault) Sizes(ctx context.Context, ids []git.Hash) (map[git.Hash]int64, error) {
	return catfile.Sizes(ctx, v.git, ids, catfile.OnDisk)
}

// Read calls use with the position and content of each blob, in order.
func (v *Vault) Read(ctx context.Context, ids []git.Hash, use func(i int, content io.Reader) error) error {
	return catfile.Read(ctx, v.git, ids, use)
}
