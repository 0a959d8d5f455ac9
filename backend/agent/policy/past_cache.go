package policy

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"belay/backend/git"
)

// Cache keeps some bytes between processes. It may lose them at any time.
type Cache interface {
	Load() []byte
	Store([]byte)
}

const (
	cacheVersion = 1
	// worthStoring is how many commits take longer to read again than the cache does to write.
	worthStoring = 200
)

// storedPast is what a [Past] has read. It does not depend on the user's patterns.
type storedPast struct {
	Version int
	Tips    []string
	Authors []string
	Commits []storedCommit
}

type storedCommit struct {
	ID             git.Hash
	Added, Removed []git.Path
	// Renames has each old name and its new one, if git has been asked.
	Renames *[][2]git.Path `json:",omitempty"`
}

// load passes over a cache that is damaged, or is of another repository that was in this place.
func (p *Past) load(ctx context.Context, repo *git.Repository) {
	var stored storedPast
	if p.Cache == nil || json.Unmarshal(p.Cache.Load(), &stored) != nil || stored.Version != cacheVersion {
		return
	}
	tips, err := repo.ExistingObjects(ctx, stored.Tips)
	if err != nil || len(tips) == 0 {
		return
	}
	for _, tip := range tips {
		p.read[tip] = true
	}
	p.facts.authors = map[string]bool{}
	for _, address := range stored.Authors {
		p.facts.authors[address] = true
	}
	for _, commit := range stored.Commits {
		p.addRemovals(git.Turnover{Commit: commit.ID, Added: commit.Added, Removed: commit.Removed})
		if commit.Renames == nil {
			continue
		}
		p.renames[commit.ID] = map[git.Path][]git.Path{}
		for _, names := range *commit.Renames {
			p.renames[commit.ID][names[0]] = []git.Path{names[1]}
		}
	}
}

func (p *Past) storeIfDue() {
	if p.Cache == nil || p.unstored < worthStoring {
		return
	}
	stored := storedPast{Version: cacheVersion, Authors: slices.Collect(maps.Keys(p.facts.authors))}
	for tip := range p.read {
		stored.Tips = append(stored.Tips, string(tip))
	}
	isStored := map[git.Hash]bool{}
	for _, commits := range p.removals {
		for _, commit := range commits {
			if !isStored[commit.Commit] {
				isStored[commit.Commit] = true
				stored.Commits = append(stored.Commits, p.toStore(commit))
			}
		}
	}
	content, _ := json.Marshal(stored) // it has only text
	p.Cache.Store(content)
	p.unstored = 0
}

func (p *Past) toStore(commit git.Turnover) storedCommit {
	stored := storedCommit{ID: commit.Commit, Added: commit.Added, Removed: commit.Removed}
	if renames, isKnown := p.renames[commit.Commit]; isKnown {
		stored.Renames = &[][2]git.Path{}
		for old, names := range renames {
			*stored.Renames = append(*stored.Renames, [2]git.Path{old, names[0]})
		}
	}
	return stored
}
