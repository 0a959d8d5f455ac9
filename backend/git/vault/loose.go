package vault

import (
	"bufio"
	"compress/zlib"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"

	"belay/backend/platform/sharing/alter"
)

// A compressor takes longer to make than a small object does to compress.
var compressors = sync.Pool{New: func() any {
	compressor, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // the level is valid
	return compressor
}}

func (v *Vault) storeLoose(ctx context.Context, blob *Blob) error {
	temporary, err := alter.WriteTemporary(v.ObjectDir(), func(file io.Writer) error {
		buffered := bufio.NewWriter(file)
		compressor := compressors.Get().(*zlib.Writer)
		defer compressors.Put(compressor)
		compressor.Reset(buffered)
		err := v.copyBlob(ctx, compressor, "blob %d\x00", blob)
		return errors.Join(err, compressor.Close(), buffered.Flush())
	})
	if err != nil {
		return err
	}
	defer os.Remove(temporary)

	file := blob.ID.FileIn(v.ObjectDir())
	if err := alter.MakeFolder(filepath.Dir(file)); err != nil {
		return err
	}
	return alter.Rename(temporary, file)
}
