package policy

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"belay/backend/git"
	"belay/backend/platform/sensitive"
)

// Past is what a repository's history says about secrets. Following one file
// back takes git as long as reading all of history once, so it reads all, and
// afterwards only new commits. The zero value is ready, and safe for concurrent use.
type Past struct {
	// Cache, if set, spares the next process that reading.
	Cache Cache

	mu   sync.Mutex
	read map[git.Hash]bool
	// removals has the commits in which a path went and others came. For such a
	// commit, renames maps each path that went to the new names that it may have.
	removals map[git.Path][]git.Turnover
	renames  map[git.Hash]map[git.Path][]git.Path

	// unstored counts the commits that have been read since the cache was written.
	unstored int

	patterns sensitive.Patterns
	facts    historyFacts
}

// historyFacts are what a [Reader] needs of history. They are never changed once they
// have been handed out.
type historyFacts struct {
	// renamed are the paths that a secret file has been renamed to, at any remove.
	renamed git.PathSet
	// authors are email addresses, in lower case.
	authors map[string]bool
}

// currentFacts covers all refs, and commits. If ctx ends the reading goes on, so that
// a client that timed out gets its answer on a later try.
func (p *Past) currentFacts(ctx context.Context, repo *git.Repository, patterns sensitive.Patterns, commits []git.Hash) (historyFacts, error) {
	tips, err := repo.Tips(ctx)
	if err != nil {
		return historyFacts{}, err
	}
	var facts historyFacts
	done := make(chan error, 1)
	go func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		err := p.update(context.WithoutCancel(ctx), repo, patterns, append(tips, commits...))
		facts = p.facts
		done <- err
	}()
	select {
	case err := <-done:
		return facts, err
	case <-ctx.Done():
		return historyFacts{}, ctx.Err()
	}
}

func (p *Past) update(ctx context.Context, repo *git.Repository, patterns sensitive.Patterns, tips []git.Hash) (err error) {
	if p.read == nil {
		p.read = map[git.Hash]bool{"": true}
		p.removals = map[git.Path][]git.Turnover{}
		p.renames = map[git.Hash]map[git.Path][]git.Path{}
		p.load(ctx, repo)
	}
	unread := slices.DeleteFunc(tips, func(tip git.Hash) bool { return p.read[tip] })
	if err := p.readHistory(ctx, repo, unread); err != nil {
		return err
	}
	defer p.storeIfDue()
	if p.facts.renamed == nil || !slices.Equal(patterns, p.patterns) {
		p.patterns = patterns
		p.facts.renamed, err = p.followRenames(ctx, repo)
	}
	return err
}

func (p *Past) readHistory(ctx context.Context, repo *git.Repository, tips []git.Hash) error {
	if len(tips) == 0 {
		return nil
	}
	// Garbage collection may have taken a commit that was read.
	var names []string
	for tip := range p.read {
		names = append(names, string(tip))
	}
	read, err := repo.ExistingObjects(ctx, names)
	if err != nil {
		return err
	}
	authors := map[string]bool{}
	maps.Copy(authors, p.facts.authors)
	err = repo.EachTurnover(ctx, git.Range{Include: tips, Exclude: read}, func(commit git.Turnover) {
		p.unstored++
		for _, address := range commit.Emails {
			authors[strings.ToLower(address)] = true
		}
		if len(commit.Added) == 0 {
			return
		}
		p.addRemovals(commit)
	})
	if err != nil {
		return err
	}
	p.facts.authors = authors
	for _, tip := range tips {
		p.read[tip] = true
	}
	return nil
}

func (p *Past) addRemovals(commit git.Turnover) {
	for _, path := range commit.Removed {
		p.removals[path] = append(p.removals[path], commit)
		p.facts.renamed = nil // they must be followed again
	}
}

func (p *Past) followRenames(ctx context.Context, repo *git.Repository) (git.PathSet, error) {
	renamed := git.PathSet{}
	var secret []git.Path
	for path := range p.removals {
		if p.patterns.IsSecret(path) {
			secret = append(secret, path)
		}
	}
	for i := 0; i < len(secret); i++ { // each new name joins the list
		for _, commit := range p.removals[secret[i]] {
			renames, err := p.renamesIn(ctx, repo, commit)
			if err != nil {
				return nil, err
			}
			for _, newPath := range renames[secret[i]] {
				if !renamed[newPath] {
					renamed[newPath] = true
					secret = append(secret, newPath)
				}
			}
		}
	}
	return renamed, nil
}

func (p *Past) renamesIn(ctx context.Context, repo *git.Repository, commit git.Turnover) (map[git.Path][]git.Path, error) {
	if renames, isKnown := p.renames[commit.Commit]; isKnown {
		return renames, nil
	}
	renames := map[git.Path][]git.Path{}
	files, err := repo.DifferingFiles(ctx, commit.Commit+"^", commit.Commit)
	if errors.Is(err, git.ErrNotDownloaded) || errors.Is(err, git.ErrFailed) {
		// The content is not here to compare, so any new file may be the old one.
		for _, path := range commit.Removed {
			renames[path] = commit.Added
		}
		return renames, nil
	}
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if file.Kind == git.Renamed {
			renames[file.OriginalPath] = []git.Path{file.Path}
		}
	}
	p.renames[commit.Commit] = renames
	return renames, nil
}
