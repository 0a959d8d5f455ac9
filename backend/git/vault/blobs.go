package vault

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"belay/backend/git"
	"belay/backend/git/internal/run"
	"belay/backend/platform/sharing/alter"
)

// Source opens content to store, and gives its size. It may be called twice.
type Source func() (content io.ReadCloser, size int64, err error)

// Bytes is a source for content that is already in memory.
func Bytes(content []byte) Source {
	return func() (io.ReadCloser, int64, error) {
		return io.NopCloser(bytes.NewReader(content)), int64(len(content)), nil
	}
}

// Put stores each source byte for byte, with no filter or conversion, and
// returns the ids in the same order.
func (v *Vault) Put(ctx context.Context, sources []Source) ([]git.Hash, error) {
	ids := make([]git.Hash, len(sources))
	sizes := make([]int64, len(sources))
	for i, source := range sources {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		id, size, err := v.copyBlob(io.Discard, source)
		if err != nil {
			return nil, err
		}
		ids[i] = id
		sizes[i] = size
	}
	missing, err := v.missing(ctx, ids)
	if err != nil || len(missing) == 0 {
		return ids, err
	}

	// A file may have changed since it was hashed, so the id that counts is that of
	// the bytes that are stored.
	hasLarge := slices.ContainsFunc(missing, func(i int) bool { return sizes[i] > maxLooseBytes })
	if len(missing) > maxLoose || hasLarge {
		return ids, v.putPacked(ctx, sources, missing, ids)
	}
	var writing errgroup.Group
	for _, i := range missing {
		writing.Go(func() (err error) {
			ids[i], err = v.putLoose(sources[i])
			return err
		})
	}
	return ids, writing.Wait()
}

// For a few small blobs, starting git would take most of the time.
const (
	maxLoose      = 32
	maxLooseBytes = 1 << 20
)

func (v *Vault) putLoose(source Source) (git.Hash, error) {
	reader, _, err := source()
	if err != nil {
		return "", err
	}
	defer reader.Close()
	content, err := io.ReadAll(reader)
	if err != nil {
		return "", err
	}
	id, compressed := v.format.Loose("blob", content)
	file := id.FileIn(v.ObjectDir())
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return "", err
	}
	return id, alter.WriteFile(file, compressed, 0o600)
}

// putPacked stores the sources at the positions in missing, and updates their ids.
func (v *Vault) putPacked(ctx context.Context, sources []Source, missing []int, ids []git.Hash) error {
	input, feed := io.Pipe()
	var feeding errgroup.Group
	feeding.Go(func() (err error) {
		defer feed.Close()
		buffered := bufio.NewWriter(feed)
		for _, i := range missing {
			ids[i], _, err = v.copyBlob(buffered, sources[i])
			if err != nil {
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
		Config: []string{"core.fsync=all", "core.fsyncMethod=batch", "core.compression=1"},
	})
	_ = input.CloseWithError(err) // if git stopped first, its error is the cause
	if feedErr := feeding.Wait(); feedErr != nil {
		return feedErr
	}
	return err
}

// copyBlob writes source as a fast-import command, and returns its id and size.
func (v *Vault) copyBlob(to io.Writer, source Source) (git.Hash, int64, error) {
	content, size, err := source()
	if err != nil {
		return "", 0, err
	}
	defer content.Close()
	if _, err := fmt.Fprintf(to, "blob\ndata %d\n", size); err != nil {
		return "", 0, err
	}
	id, err := v.format.HashBlob(io.TeeReader(content, to), size)
	return id, size, err
}

// missing returns the positions of the ids that the vault lacks.
func (v *Vault) missing(ctx context.Context, ids []git.Hash) (positions []int, err error) {
	var unseen []git.Hash
	for i, id := range ids {
		if _, err := os.Lstat(id.FileIn(v.ObjectDir())); err != nil {
			positions = append(positions, i)
			unseen = append(unseen, id)
		}
	}
	if len(unseen) == 0 {
		return nil, nil
	}
	out, err := v.git.Run(ctx, run.Command{
		Name:  "cat-file",
		Flags: []string{"--buffer", "--batch-check=%(objectname)"},
		Stdin: run.Records(unseen, '\n'),
	})
	var absent []int
	for i, line := range out.Records("\n") {
		if strings.HasSuffix(line, " missing") {
			absent = append(absent, positions[i])
		}
	}
	return absent, err
}

// Read calls use with the position and content of each blob, in order.
func (v *Vault) Read(ctx context.Context, ids []git.Hash, use func(i int, content io.Reader) error) error {
	if len(ids) == 0 {
		return nil
	}
	output, sink := io.Pipe()
	var running errgroup.Group
	running.Go(func() error {
		_, err := v.git.Run(ctx, run.Command{
			Name:   "cat-file",
			Flags:  []string{"--buffer", "--batch=%(objectsize)"},
			Stdin:  run.Records(ids, '\n'),
			Stdout: sink,
		})
		return sink.CloseWithError(err)
	})
	err := readBlobs(bufio.NewReader(output), ids, use)
	_ = output.Close()
	_ = running.Wait() // git's error, if any, has already come through the pipe
	return err
}

func readBlobs(output *bufio.Reader, ids []git.Hash, use func(int, io.Reader) error) error {
	for i, id := range ids {
		header, err := output.ReadString('\n')
		if err != nil {
			return err
		}
		size, err := strconv.ParseInt(strings.TrimSpace(header), 10, 64)
		if err != nil {
			return fmt.Errorf("the recovery store has lost object %s", id)
		}
		content := &io.LimitedReader{R: output, N: size}
		if err := use(i, content); err != nil {
			return err
		}
		if _, err := output.Discard(int(content.N) + len("\n")); err != nil {
			return err
		}
	}
	return nil
}
