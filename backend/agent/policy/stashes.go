package policy

import (
	"context"
	"fmt"

	lru "github.com/hashicorp/golang-lru/v2"

	"belay/backend/git"
	"belay/backend/platform/sensitive"
)

// stash is one entry of the stash list. `git stash --all` takes ignored files off the
// disk, among them .env and perhaps .gitignore itself, and they must stay secret.
type stash struct {
	commit git.Hash
	// untracked is the commit that holds its untracked and ignored files, if any.
	untracked git.Hash
	// secrets are among those files.
	secrets []secretFile
}

// knownStashes spares reading a stash again, which may hold all of node_modules.
var knownStashes, _ = lru.New[string, stash](1024) // the size is valid

func readStashes(ctx context.Context, repo *git.Repository, patterns sensitive.Patterns) ([]stash, error) {
	entries, err := repo.Stashes(ctx)
	if err != nil {
		return nil, err
	}
	stashes := make([]stash, len(entries))
	for i, entry := range entries {
		key := fmt.Sprintf("%s %q", entry.ID, patterns)
		found, isKnown := knownStashes.Get(key)
		if !isKnown {
			if found, err = readStash(ctx, repo, patterns, entry.ID); err != nil {
				return nil, err
			}
			knownStashes.Add(key, found)
		}
		stashes[i] = found
	}
	return stashes, nil
}

func readStash(ctx context.Context, repo *git.Repository, patterns sensitive.Patterns, id git.Hash) (stash, error) {
	commit, err := repo.Commit(ctx, git.Revision(id))
	if err != nil || len(commit.Parents) < 3 {
		return stash{commit: id}, err
	}
	found := stash{commit: id, untracked: commit.Parents[2]}
	files, err := repo.Tree(ctx, found.untracked)
	if err != nil {
		return stash{}, err
	}
	for path, object := range files {
		if patterns.IsSecret(path) {
			found.secrets = append(found.secrets, secretInBlob(ctx, repo, object.ID))
		}
	}
	return found, ctx.Err()
}
