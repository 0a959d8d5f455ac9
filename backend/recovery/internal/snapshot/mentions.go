package snapshot

import (
	"context"
	"io"
	"maps"
	"regexp"
	"slices"

	"belay/backend/git"
	"belay/backend/recovery/internal/storage"
)

// objectName matches a full id, or one abbreviated as in a list of picks.
var objectName = regexp.MustCompile(`\b[0-9a-f]{7,64}\b`)

// Mentions are the places where saved state names objects. Git's records of refs and
// of operations have many formats, so they are searched as plain text.
type Mentions struct {
	// IDs are taken as they are.
	IDs []git.Hash
	// Blobs hold texts to search, and are in the vault.
	Blobs []git.Hash
	Texts []string
}

// Objects returns the objects that are mentioned, and that the repository or the vault has.
func (m Mentions) Objects(ctx context.Context, st *storage.Storage) ([]git.Hash, error) {
	return m.ObjectsIn(ctx, st, st.RepoWithVault())
}

// ObjectsIn returns the objects that are mentioned, and that some repository has.
func (m Mentions) ObjectsIn(ctx context.Context, st *storage.Storage, repo *git.Repository) ([]git.Hash, error) {
	names := map[string]bool{}
	search := func(text string) {
		for _, name := range objectName.FindAllString(text, -1) {
			names[name] = true
		}
	}

	for _, id := range m.IDs {
		names[string(id)] = true
	}
	for _, text := range m.Texts {
		search(text)
	}
	err := st.Vault.Read(ctx, m.Blobs, func(_ int, content io.Reader) error {
		text, err := io.ReadAll(content)
		search(string(text))
		return err
	})
	if err != nil {
		return nil, err
	}
	return repo.ExistingObjects(ctx, slices.Collect(maps.Keys(names)))
}
