package app

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
)

// Edition identifies the content of a list, so that a frontend that has it need be
// sent only what was added. The zero edition is that of no list.
type Edition struct {
	Count  int    `json:"count"`
	Digest string `json:"digest"`
}

// newerThan takes a list with the newest first. It returns the items that were added
// to the known edition, or all if any of that one's has changed or gone.
func newerThan[T any](known Edition, list []T) (newer []T, current Edition, err error) {
	newer = list
	digest := sha256.New()
	encoder := json.NewEncoder(digest)
	editionFrom := func(i int) Edition {
		return Edition{Count: len(list) - i, Digest: hex.EncodeToString(digest.Sum(nil))}
	}
	for i, item := range slices.Backward(list) {
		if err := encoder.Encode(item); err != nil {
			return nil, Edition{}, err
		}
		if len(list)-i == known.Count && editionFrom(i) == known {
			newer = list[:i]
		}
	}
	return newer, editionFrom(0), nil
}
