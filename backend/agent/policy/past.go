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
	mu   sync.Mutex
	read map[git.Hash]bool
	// removals has the commits in which a path went and others came, and heirs
	// what became of the paths that went in one of them.
	removals map[git.Path][]git.Turnover
	heirs    map[git.Hash]map[git.Path][]git.Path

	patterns sensitive.Patterns
	lesson   lesson
}

// lesson is never changed once it has been handed out.
type lesson struct {
	// renamed are the paths that a secret file has been renamed to, at any remove.
	renamed git.PathSet
	// authors are email addresses, in lower case.
	authors map[string]bool
}

// recall covers all refs, and commits. If ctx ends the reading goes on, so that
// a client that timed out gets its answer on a later try.
func (p *Past) recall(ctx context.Context, repo *git.Repository, patterns sensitive.Patterns, commits []git.Hash) (lesson, error) {
	tips, err := repo.Tips(ctx)
	if err != nil {
		return lesson{}, err
	}
	var learnt lesson
	done := make(chan error, 1)
	go func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		err := p.learn(context.WithoutCancel(ctx), repo, patterns, append(tips, commits...))
		learnt = p.lesson
		done <- err
	}()
	select {
	case err := <-done:
		return learnt, err
	case <-ctx.Done():
		return lesson{}, ctx.Err()
	}
}

func (p *Past) learn(ctx context.Context, repo *git.Repository, patterns sensitive.Patterns, tips []git.Hash) (err error) {
	if p.read == nil {
		p.read, p.removals, p.heirs = map[git.Hash]bool{"": true}, map[git.Path][]git.Turnover{}, map[git.Hash]map[git.Path][]git.Path{}
	}
	if err := p.readHistory(ctx, repo, slices.DeleteFunc(tips, func(tip git.Hash) bool { return p.read[tip] })); err != nil {
		return err
	}
	if p.lesson.renamed == nil || !slices.Equal(patterns, p.patterns) {
		p.patterns = patterns
		p.lesson.renamed, err = p.followRenames(ctx, repo)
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
	maps.Copy(authors, p.lesson.authors)
	err = repo.EachTurnover(ctx, git.Range{Include: tips, Exclude: read}, func(commit git.Turnover) {
		for _, address := range commit.Emails {
			authors[strings.ToLower(address)] = true
		}
		if len(commit.Added) == 0 {
			return
		}
		for _, path := range commit.Removed {
			p.removals[path], p.lesson.renamed = append(p.removals[path], commit), nil
		}
	})
	if err != nil {
		return err
	}
	p.lesson.authors = authors
	for _, tip := range tips {
		p.read[tip] = true
	}
	return nil
}

func (p *Past) followRenames(ctx context.Context, repo *git.Repository) (git.PathSet, error) {
	renamed := git.PathSet{}
	secret := slices.DeleteFunc(slices.Collect(maps.Keys(p.removals)), func(path git.Path) bool { return !p.patterns.IsSecret(path) })
	for i := 0; i < len(secret); i++ {
		for _, commit := range p.removals[secret[i]] {
			heirs, err := p.heirsIn(ctx, repo, commit)
			if err != nil {
				return nil, err
			}
			for _, heir := range heirs[secret[i]] {
				if !renamed[heir] {
					renamed[heir], secret = true, append(secret, heir)
				}
			}
		}
	}
	return renamed, nil
}

func (p *Past) heirsIn(ctx context.Context, repo *git.Repository, commit git.Turnover) (map[git.Path][]git.Path, error) {
	if heirs, isKnown := p.heirs[commit.Commit]; isKnown {
		return heirs, nil
	}
	heirs := map[git.Path][]git.Path{}
	files, err := repo.DifferingFiles(ctx, commit.Commit+"^", commit.Commit)
	if errors.Is(err, git.ErrNotDownloaded) || errors.Is(err, git.ErrFailed) {
		// The content is not here to compare, so any new file may be the old one.
		for _, path := range commit.Removed {
			heirs[path] = commit.Added
		}
		return heirs, nil
	} else if err != nil {
		return nil, err
	}
	for _, file := range files {
		if file.Kind == git.Renamed {
			heirs[file.OriginalPath] = []git.Path{file.Path}
		}
	}
	p.heirs[commit.Commit] = heirs
	return heirs, nil
}
