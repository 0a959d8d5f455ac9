package recovery

import (
	"context"
	"io"
	"regexp"
	"slices"

	"belay/backend/disk"
	"belay/backend/git"
	"belay/backend/git/write"
)

// reflogReason is what `git reflog` shows for a restored ref.
const reflogReason = "belay: restore"

// Restoration is the changes that lead from the present to a saved state, or to
// a part of one. Planning it only reads.
type Restoration struct {
	// Head is what will be checked out.
	Head git.Head
	Refs []write.RefUpdate
	// Index holds the new entries of each path whose entries change.
	Index git.Index
	Files []FileChange

	store      *Store
	saved, now state
	gitFiles   []FileChange
}

func (s *Store) newRestoration(saved, now state) *Restoration {
	return &Restoration{Head: now.Head, Index: git.Index{}, store: s, saved: saved, now: now}
}

func (r *Restoration) planRefs(names []git.RefName) {
	for _, name := range names {
		update := write.RefUpdate{Name: name, From: r.now.sharedState.Refs[name], To: r.saved.sharedState.Refs[name]}
		if update.From != update.To {
			r.Refs = append(r.Refs, update)
		}
	}
	if r.Head.Branch == "" {
		return
	}
	r.Head.Commit = r.now.sharedState.Refs[r.Head.Branch]
	if slices.Contains(names, r.Head.Branch) {
		r.Head.Commit = r.saved.sharedState.Refs[r.Head.Branch]
	}
}

func (r *Restoration) planIndex(paths []git.Path) {
	for _, path := range paths {
		if !slices.Equal(r.saved.index[path], r.now.index[path]) {
			r.Index[path] = r.saved.index[path]
		}
	}
}

func (r *Restoration) setsHead() bool {
	return r.Head.Branch != r.now.Head.Branch || r.Head.Branch == "" && r.Head != r.now.Head
}

// Scope is what applying the restoration may change.
func (r *Restoration) Scope() Scope {
	var scope Scope
	for _, update := range r.Refs {
		scope.Refs = append(scope.Refs, update.Name)
	}
	// A folder is in scope through the paths inside it. Naming it would take in
	// all else that it holds.
	above := git.PathSet{}
	for _, change := range r.Files {
		for folder := range change.Path.Ancestors() {
			above[folder] = true
		}
	}
	for _, change := range r.Files {
		if !above[change.Path] {
			scope.Paths = append(scope.Paths, change.Path)
		}
	}
	return scope
}

// Commands lists the git commands that move refs. Files and the index are
// written directly, so that no filter can alter them.
func (r *Restoration) Commands() []string {
	commands := []string{}
	for _, update := range r.Refs {
		commands = append(commands, update.String())
	}
	if r.setsHead() {
		commands = append(commands, write.SetHead(r.Head, reflogReason).String())
	}
	return commands
}

// Apply makes the changes. The caller must first save a point that has the
// paths of [Restoration.Scope] at risk.
func (r *Restoration) Apply(ctx context.Context, w *write.Writer) error {
	repo := r.store.repo
	if err := checkUnchanged(repo.Root(), r.Files); err != nil {
		return err
	}
	draft, discard := w.NewDraft()
	defer discard()
	if err := r.store.extractIndex(ctx, r.saved.Index, draft.File()); err != nil {
		return err
	}
	roots, err := r.neededObjects(ctx)
	if err != nil {
		return err
	}
	if err := w.ImportObjects(ctx, write.Import{From: r.store.vault.ObjectDir(), Roots: roots, Index: draft}); err != nil {
		return err
	}

	// Stopping halfway would help nobody.
	ctx = context.WithoutCancel(ctx)
	if err := r.applyIndex(ctx, w, draft); err != nil {
		return err
	}
	if err := w.UpdateRefs(ctx, reflogReason, r.Refs); err != nil {
		return err
	}
	if r.setsHead() {
		if err := w.Run(ctx, write.SetHead(r.Head, reflogReason)); err != nil {
			return err
		}
	}
	if err := r.store.applyFiles(ctx, repo.GitDir(), r.gitFiles); err != nil {
		return err
	}
	return r.store.applyFiles(ctx, repo.Root(), r.Files)
}

// applyIndex starts from the saved index file and carries over the entries that
// are to stay. With none to carry, the file comes back byte for byte.
func (r *Restoration) applyIndex(ctx context.Context, w *write.Writer, saved *git.IndexDraft) error {
	if len(r.Index) == 0 {
		return nil
	}
	kept := git.Index{}
	for _, path := range r.saved.index.Differences(r.now.index) {
		if _, restored := r.Index[path]; !restored {
			kept[path] = r.now.index[path]
		}
	}
	if err := saved.SetEntries(ctx, kept); err != nil {
		return err
	}
	return w.ReplaceIndex(ctx, saved)
}

// objectName matches a full id, or one abbreviated as in a list of picks.
var objectName = regexp.MustCompile(`\b[0-9a-f]{7,64}\b`)

// neededObjects lists what the restored refs and git files will name.
func (r *Restoration) neededObjects(ctx context.Context) ([]git.Hash, error) {
	names := []string{string(r.Head.Commit)}
	for _, update := range r.Refs {
		names = append(names, string(update.To))
	}
	var blobs []git.Hash
	for _, change := range r.gitFiles {
		if change.To.Kind == disk.File {
			blobs = append(blobs, git.Hash(change.To.Content))
		}
	}
	err := r.store.vault.Read(ctx, blobs, func(_ int, content io.Reader) error {
		text, err := io.ReadAll(content)
		names = append(names, objectName.FindAllString(string(text), -1)...)
		return err
	})
	if err != nil {
		return nil, err
	}
	return r.store.Repository().ExistingObjects(ctx, names)
}
