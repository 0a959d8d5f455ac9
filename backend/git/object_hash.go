package git

import (
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"strings"
)

// Hash is a full object id. The empty hash means "no object".
type Hash string

// Short abbreviates the id for a person to read.
func (h Hash) Short() string { return string(h[:min(len(h), 7)]) }

// ObjectFormat is "sha1" or "sha256".
type ObjectFormat string

// Hasher starts the hash function.
func (f ObjectFormat) Hasher() hash.Hash {
	if f == "sha256" {
		return sha256.New()
	}
	return sha1.New()
}

// Zero is the id that stands for "no object" in git's input.
func (f ObjectFormat) Zero() Hash { return Hash(strings.Repeat("0", 2*f.Hasher().Size())) }

// EmptyTree is the id of the tree with no entries, which git always has.
func (f ObjectFormat) EmptyTree() Hash { return f.emptyObject("tree") }

// EmptyBlob is the id of an empty file.
func (f ObjectFormat) EmptyBlob() Hash { return f.emptyObject("blob") }

func (f ObjectFormat) emptyObject(kind string) Hash {
	hasher := f.Hasher()
	hasher.Write([]byte(kind + " 0\x00"))
	return Hash(hex.EncodeToString(hasher.Sum(nil)))
}

// HashBlob returns the id of a blob that holds the first size bytes of content.
func (f ObjectFormat) HashBlob(content io.Reader, size int64) (Hash, error) {
	hasher := f.Hasher()
	hasher.Write(fmt.Appendf(nil, "blob %d\x00", size))
	if _, err := io.CopyN(hasher, content, size); err != nil {
		return "", err
	}
	return Hash(hex.EncodeToString(hasher.Sum(nil))), nil
}

// treeish makes the missing commit of an unborn branch comparable.
func (f ObjectFormat) treeish(commit Hash) string { return string(cmp.Or(commit, f.EmptyTree())) }

func (f ObjectFormat) isFullID(text string) bool {
	_, err := hex.DecodeString(text)
	return err == nil && len(text) == len(f.Zero())
}
