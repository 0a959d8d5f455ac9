package git

import (
	"bytes"
	"compress/zlib"
	"encoding/hex"
	"fmt"
	"io"
	"path/filepath"
	"sync"
)

// A compressor takes longer to make than a small object does to compress.
var compressors = sync.Pool{New: func() any {
	compressor, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // the level is valid
	return compressor
}}

// Loose returns an object's id, and the content of the file that holds it.
func (f ObjectFormat) Loose(kind string, content []byte) (Hash, []byte) {
	compressor := compressors.Get().(*zlib.Writer)
	defer compressors.Put(compressor)
	var compressed bytes.Buffer
	compressor.Reset(&compressed)
	hasher := f.Hasher()

	// Both write to memory, so neither can fail.
	_, _ = fmt.Fprintf(io.MultiWriter(hasher, compressor), "%s %d\x00%s", kind, len(content), content)
	_ = compressor.Close()
	return Hash(hex.EncodeToString(hasher.Sum(nil))), compressed.Bytes()
}

// FileIn is where an object folder keeps the object while it is loose.
func (h Hash) FileIn(objects string) string {
	return filepath.Join(objects, string(h[:2]), string(h[2:]))
}
