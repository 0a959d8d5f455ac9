// Package catfile reads many objects with one run of git.
package catfile

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"belay/backend/git/internal/run"
)

// Read calls use with the position and content of each object, in order.
func Read[ID ~string](ctx context.Context, git run.Runner, ids []ID, use func(i int, content io.Reader) error) error {
	if len(ids) == 0 {
		return nil
	}
	output, sink := io.Pipe()
	var running errgroup.Group
	running.Go(func() error {
		_, err := git.Run(ctx, run.Command{
			Name:   "cat-file",
			Flags:  []string{"--buffer", "--batch=%(objectsize)"},
			Stdin:  run.Records(ids, '\n'),
			Stdout: sink,
		})
		return sink.CloseWithError(err)
	})
	err := readEach(bufio.NewReader(output), ids, use)
	_ = output.Close()
	_ = running.Wait() // git's error, if any, has already come through the pipe
	return err
}

func readEach[ID ~string](output *bufio.Reader, ids []ID, use func(int, io.Reader) error) error {
	for i, id := range ids {
		header, err := output.ReadString('\n')
		if err != nil {
			return err
		}
		size, err := strconv.ParseInt(strings.TrimSpace(header), 10, 64)
		if err != nil {
			return fmt.Errorf("the object %s is missing", id)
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

// Measure is a way to state an object's size.
type Measure string

// Content is the number of its bytes, and OnDisk the space that it takes.
const (
	Content Measure = "%(objectsize)"
	OnDisk  Measure = "%(objectsize:disk)"
)

// Sizes leaves out the objects that are missing.
func Sizes[ID ~string](ctx context.Context, git run.Runner, ids []ID, measure Measure) (map[ID]int64, error) {
	sizes := make(map[ID]int64, len(ids))
	if len(ids) == 0 {
		return sizes, nil
	}
	out, err := git.Run(ctx, run.Command{
		Name:  "cat-file",
		Flags: []string{"--buffer", "--batch-check=" + string(measure)},
		Stdin: run.Records(ids, '\n'),
	})
	for i, line := range out.Records("\n") {
		if size, err := strconv.ParseInt(line, 10, 64); err == nil { // else "NAME missing"
			sizes[ids[i]] = size
		}
	}
	return sizes, err
}
