package git

import "belay/backend/git/internal/run"

// Repository is one worktree of a repository, with every reader of it. It is safe
// for concurrent use.
type Repository struct {
	Layout
	*ConfigReader
	*DiffReader
	*HistoryReader
	*IndexReader
	*ObjectReader
	*OperationReader
	*RefReader
	*RemoteReader
	*WorktreeReader

	git run.Runner
}

// newRepository is the only place that makes readers. A view is made here anew and is
// never a changed copy, whose readers would keep the old layout and environment.
func newRepository(layout Layout, git run.Runner) *Repository {
	config := &ConfigReader{git: git}
	diffs := &DiffReader{git: git, layout: layout}
	objects := &ObjectReader{git: git, layout: layout}
	refs := &RefReader{git: git, layout: layout}
	index := &IndexReader{git: git, format: layout.format, config: config}
	history := &HistoryReader{
		git:     git,
		format:  layout.format,
		config:  config,
		diffs:   diffs,
		objects: objects,
	}
	remotes := &RemoteReader{
		state:   layout.state(),
		config:  config,
		history: history,
		refs:    refs,
	}
	operation := &OperationReader{
		git:     git,
		state:   layout.state(),
		history: history,
		objects: objects,
		refs:    refs,
	}
	worktree := &WorktreeReader{git: git, layout: layout, operation: operation}
	return &Repository{
		Layout:          layout,
		ConfigReader:    config,
		DiffReader:      diffs,
		HistoryReader:   history,
		IndexReader:     index,
		ObjectReader:    objects,
		OperationReader: operation,
		RefReader:       refs,
		RemoteReader:    remotes,
		WorktreeReader:  worktree,
		git:             git,
	}
}

// WithLazyFetch returns a view in which a partial clone downloads the objects
// that a read needs, as it does in a terminal. It is for a person's own reads.
func (r *Repository) WithLazyFetch() *Repository {
	return newRepository(r.Layout, r.git.WithEnv("GIT_NO_LAZY_FETCH=0"))
}

// Borrowing returns a view that also finds objects in the folder dir.
func (r *Repository) Borrowing(dir string) *Repository {
	return newRepository(r.Layout, r.git.WithAlternates(dir))
}

// WithIndex returns a view that reads the index from file. Its [Layout.IndexFile] is
// still the worktree's own.
func (r *Repository) WithIndex(file string) *Repository {
	return newRepository(r.Layout, r.git.WithIndex(file))
}

// AtGitDir returns a view of another worktree's HEAD and index, but not its files.
func (r *Repository) AtGitDir(gitDir string) *Repository {
	layout := r.Layout
	layout.gitDir = gitDir
	return newRepository(layout, r.git.WithEnv("GIT_DIR="+gitDir))
}

// Sibling returns another of the repository's worktrees, without starting git. Even
// from a view, it is the plain worktree, as [Open] would return it.
func (r *Repository) Sibling(w Worktree) *Repository {
	layout := r.Layout
	layout.root = string(w.Path)
	layout.gitDir = w.GitDir
	return newRepository(layout, run.Reader(layout.root).Confined())
}
