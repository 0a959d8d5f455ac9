package git

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"time"

	"belay/backend/git/internal/catfile"
	"belay/backend/git/internal/run"
)

// EachBlob calls use with the position and content of each blob, in order.
func (r *ObjectReader) EachBlob(ctx context.Context, ids []Hash, use func(i int, content io.Reader) error) error {
	return catfile.Read(ctx, r.git, ids, use)
}

// Sizes returns the number of bytes in each of the objects that exist.
func (r *ObjectReader) Sizes(ctx context.Context, ids []Hash) (map[Hash]int64, error) {
	return catfile.Sizes(ctx, r.git, ids, catfile.Content)
}

// WrittenAt is when git stored an object, to a fraction of a second. It is zero once
// the object has been packed.
func (r *ObjectReader) WrittenAt(id Hash) time.Time {
	info, err := os.Stat(id.FileIn(r.layout.objectDir()))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// connectivityTimeout allows for a walk through all of a large repository.
const connectivityTimeout = time.Hour

var checkConnectivity = run.Command{
	Name:    "rev-list",
	Flags:   []string{"--objects", "--quiet", "--missing=allow-promisor"},
	Timeout: connectivityTimeout,
}

// CheckConnectivity fails if an object is missing that a ref, a HEAD or an index needs.
func (r *ObjectReader) CheckConnectivity(ctx context.Context) error {
	command := checkConnectivity
	command.Flags = slices.Concat(command.Flags, []string{"--all", "--indexed-objects"})
	_, err := r.git.Run(ctx, command)
	return err
}

// Incomplete returns those of a span's tips that are missing, or reach an object which is.
func (r *ObjectReader) Incomplete(ctx context.Context, span Range) ([]Hash, error) {
	if span.isEmpty() {
		return nil, nil
	}
	command := checkConnectivity
	command.Flags = slices.Concat(command.Flags, []string{"--stdin"})
	command.Stdin = span.input()
	if _, err := r.git.Run(ctx, command); !errors.Is(err, ErrFailed) {
		return nil, err
	}
	if len(span.Include) == 1 {
		return span.Include, nil
	}

	// Git stops at the first object that it misses, so the tips are tried half by half.
	var incomplete []Hash
	for half := range slices.Chunk(span.Include, (len(span.Include)+1)/2) {
		found, err := r.Incomplete(ctx, Range{Include: half, Exclude: span.Exclude})
		if err != nil {
			return nil, err
		}
		incomplete = append(incomplete, found...)
	}
	return incomplete, nil
}
