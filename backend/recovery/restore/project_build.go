package restore

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/platform/sharing/alter"
	"belay/backend/recovery"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/snapshot"
	"belay/backend/recovery/internal/storage"
)

// ErrHistoryIncomplete says of a project that has come back that git misses one of its objects.
const ErrHistoryIncomplete fault.Code = "history_incomplete"

// Shortfall is what a project lacks once it has been made again.
type Shortfall struct {
	// Refs had history that was not kept, and that no remote gave.
	Refs []git.RefName
	// Files were in no point.
	Files []git.Path
	// Older are files that came back from an earlier point, since the last one lacked them.
	Older []git.Path
	// Problem is the first failure that did not stop it.
	Problem *fault.Error
}

func (s *Shortfall) note(err error) {
	if s.Problem == nil {
		s.Problem = fault.From(err)
	}
}

// builder makes a project's repository in a folder beside its place.
type builder struct {
	*Project
	repo  *git.Repository
	w     *write.Writer
	short *Shortfall
	// isUsable are the objects that a ref may point at.
	isUsable map[git.Hash]bool
}

// Apply builds the repository aside, and moves it into place only when it is whole. So it can
// be run again if it is cut short. The connection is for history that only a remote has.
func (p *Project) Apply(ctx context.Context, c write.Connection) (short Shortfall, _ error) {
	if err := p.checkPlace(ctx); err != nil {
		return short, err
	}
	aside := p.asideDir()
	if err := os.RemoveAll(aside); err != nil {
		return short, err
	}
	defer os.RemoveAll(aside)
	setup, err := manifest.Read(ctx, p.st, p.setup.Files)
	if err != nil {
		return short, err
	}
	b := &builder{Project: p, short: &short}
	if err := b.discardDamaged(ctx); err != nil {
		return short, err
	}
	if err := b.build(ctx, aside, setup, c); err != nil {
		return short, err
	}
	if err := b.moveIntoPlace(ctx); err != nil {
		return short, err
	}

	// Stopping now would help nobody. No point is saved meanwhile, and no hook runs, since those come last.
	ctx = context.WithoutCancel(ctx)
	unlock, err := storage.LockFile(ctx, filepath.Join(p.gitDir(), "belay", "store.lock"))
	if err != nil {
		return short, err
	}
	defer unlock()
	var failures []error
	for _, place := range p.Worktrees {
		failures = append(failures, b.addWorktree(ctx, place))
	}
	_, err = writeMissing(ctx, p.st, p.gitDir(), b.withoutGoneWorktrees(setup))
	return short, errors.Join(append(failures, err)...)
}

// discardDamaged makes a damaged object a missing one, which is named and stops nothing.
func (b *builder) discardDamaged(ctx context.Context) error {
	found, err := b.st.Vault.InspectAll(ctx, nil)
	if err != nil {
		return err
	}
	return b.st.Vault.Discard(ctx, found)
}

func (b *builder) build(ctx context.Context, dir string, setup manifest.Manifest, c write.Connection) (err error) {
	formats := write.Formats{Objects: b.st.Repo.ObjectFormat(), HasReftable: b.project.HasReftable}
	if err := write.InitEmpty(ctx, dir, formats); err != nil {
		return err
	}
	first := manifest.Manifest{}
	for _, name := range []git.Path{"config", "shallow"} {
		if setup[name].Exists() {
			first[name] = setup[name]
		}
	}
	gitDir := filepath.Join(dir, ".git")
	if err := manifest.WriteAll(ctx, b.st, gitDir, first); err != nil {
		return err
	}
	if err := write.PlaceRepository(ctx, gitDir, false); err != nil {
		return err
	}
	if b.repo, err = git.Open(ctx, dir); err != nil {
		return err
	}
	b.w = write.New(b.repo, nil)

	if b.project.IsPartial {
		b.short.note(b.fetchAll(ctx, c))
	}
	if err := b.copyObjects(ctx); err != nil {
		return err
	}
	if err := b.writeRefs(ctx); err != nil {
		return err
	}
	if err := recovery.NewStore(b.repo, recovery.Options{}).CopyFrom(ctx, b.kept); err != nil {
		return err
	}
	// A project that is still there stays itself, and this is a copy of it.
	if b.project.IsMissing() || b.isInPlace() {
		if err := b.project.GiveID(gitDir); err != nil {
			return err
		}
	}
	if err := b.repo.CheckConnectivity(ctx); err != nil && ctx.Err() == nil {
		b.short.note(ErrHistoryIncomplete.With().Detailed(fault.From(err).Detail))
	}
	return write.PlaceRepository(ctx, gitDir, b.isBare())
}

func (b *builder) fetchAll(ctx context.Context, c write.Connection) error {
	remotes, err := b.repo.Remotes(ctx)
	for _, remote := range remotes.Names {
		err = errors.Join(err, b.w.Fetch(ctx, write.Fetch{Remote: remote, Refspecs: remotes.Refspecs(remote)}, c))
	}
	return err
}

// copyObjects takes only what git had. The rest of the store is private.
func (b *builder) copyObjects(ctx context.Context) error {
	source := b.repo.Borrowing(b.kept.ObjectDir())
	mentions := snapshot.Mentions{IDs: b.tips()}
	var needed []git.Hash
	for _, place := range b.Worktrees {
		if place.saved == nil {
			continue
		}
		gitFiles, err := manifest.Read(ctx, b.st, place.saved.GitFiles)
		if err != nil {
			return err
		}
		mentions.Blobs = append(mentions.Blobs, gitFiles.Blobs()...)
		err = place.saved.Index.WithCopy(ctx, b.st, func(file string) error {
			indexed, err := source.WithIndex(file).Reachable(ctx, git.Range{}, true)
			needed = append(needed, indexed...)
			return err
		})
		if err != nil {
			return err
		}
	}

	roots, err := b.usableRoots(ctx, source, mentions)
	if err != nil {
		return err
	}
	history, err := source.Reachable(ctx, git.Range{Include: roots}, false)
	if err != nil {
		return err
	}
	if err := b.w.CopyObjects(ctx, b.kept.ObjectDir(), slices.Concat(history, needed)); err != nil {
		return err
	}
	promisors, err := b.repo.Config(ctx, `^(remote\..*\.promisor|extensions\.partialclone)$`)
	if err != nil || len(promisors) == 0 {
		return err
	}
	return b.w.MarkAsPromised()
}

// tips are what the refs, the stashes and each HEAD pointed at.
func (b *builder) tips() []git.Hash {
	tips := slices.Collect(maps.Values(b.refs()))
	for _, stash := range b.Shared.Stashes {
		tips = append(tips, stash.ID)
	}
	for _, place := range b.Worktrees {
		tips = append(tips, place.Head.Commit)
	}
	return slices.DeleteFunc(tips, func(tip git.Hash) bool { return tip == "" })
}

func (b *builder) refs() map[git.RefName]git.Hash {
	refs := map[git.RefName]git.Hash{}
	maps.Copy(refs, b.layout.Refs.IDs)
	maps.Copy(refs, b.Shared.Refs)
	return refs
}

// usableRoots leaves out what was not kept, or reaches something that was not.
func (b *builder) usableRoots(ctx context.Context, source *git.Repository, mentions snapshot.Mentions) ([]git.Hash, error) {
	roots, err := mentions.ObjectsIn(ctx, b.st, source)
	if err != nil {
		return nil, err
	}
	var incomplete []git.Hash
	if b.project.IsPartial {
		if incomplete, err = source.Incomplete(ctx, git.Range{Include: roots}); err != nil {
			return nil, err
		}
	}
	b.isUsable = map[git.Hash]bool{}
	for _, root := range roots {
		b.isUsable[root] = !slices.Contains(incomplete, root)
	}
	return slices.DeleteFunc(roots, func(root git.Hash) bool { return !b.isUsable[root] }), nil
}

// writeRefs leaves the remote branches that have just been fetched as they are.
func (b *builder) writeRefs(ctx context.Context) error {
	fetched, err := b.repo.RefIDs(ctx)
	if err != nil {
		return err
	}
	refs := b.refs()
	var updates []write.RefUpdate
	for _, name := range slices.Sorted(maps.Keys(refs)) {
		switch {
		case fetched[name] != "":
		case b.isUsable[refs[name]]:
			updates = append(updates, write.RefUpdate{Name: name, To: refs[name]})
		case name.Kind() != "":
			b.short.Refs = append(b.short.Refs, name)
		}
	}
	if err := b.w.UpdateRefs(ctx, reflogReason, updates); err != nil {
		return err
	}

	stashes := slices.DeleteFunc(slices.Clone(b.Shared.Stashes), func(stash git.Stash) bool { return !b.isUsable[stash.ID] })
	if len(stashes) < len(b.Shared.Stashes) {
		b.short.Refs = append(b.short.Refs, "refs/stash")
	}
	commands := write.StashCommands(nil, stashes)
	for name, target := range b.layout.Refs.Symbolic {
		commands = append(commands, write.SetSymbolicRef(name, target))
	}
	return b.w.Run(ctx, commands...)
}

// moveIntoPlace keeps a damaged git directory inside the new one, since it may have something newer.
func (b *builder) moveIntoPlace(ctx context.Context) error {
	built := b.repo.GitDir()
	if b.isBare() {
		_ = os.Remove(b.gitDir()) // it is empty, if it is there
		return alter.Rename(built, b.gitDir())
	}
	if err := b.checkPlaceAgain(ctx); err != nil {
		return err
	}
	if _, err := os.Lstat(b.gitDir()); err != nil {
		return alter.Rename(built, b.gitDir())
	}
	damaged := unusedName(b.gitDir()+".damaged", func(name string) bool { return recovery.CheckVacant(name) != nil })
	if err := alter.Rename(b.gitDir(), damaged); err != nil {
		return err
	}
	if err := alter.Rename(built, b.gitDir()); err != nil {
		return err
	}
	return alter.Rename(damaged, filepath.Join(b.gitDir(), "damaged"))
}

// checkPlaceAgain is for a repository that someone has made there meanwhile.
func (b *builder) checkPlaceAgain(ctx context.Context) error {
	if b.isInPlace() {
		return b.checkPlace(ctx)
	}
	if _, err := os.Lstat(b.gitDir()); err == nil {
		return ErrPlaceTaken.With("path", b.Path)
	}
	return nil
}

// withoutGoneWorktrees leaves out the settings of the linked worktrees that do not return.
func (b *builder) withoutGoneWorktrees(setup manifest.Manifest) manifest.Manifest {
	setup = maps.Clone(setup)
	maps.DeleteFunc(setup, func(path git.Path, _ manifest.File) bool {
		inner, isOfLinked := strings.CutPrefix(string(path), "worktrees/")
		id, _, _ := strings.Cut(inner, "/")
		return isOfLinked && !slices.ContainsFunc(b.Worktrees, func(place Place) bool { return place.ID == id })
	})
	return setup
}
