package protect

import (
	"context"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/platform/settings"
	"belay/backend/recovery"
)

// countingHost is a process with no window.
type countingHost struct {
	// startup, if set, holds the savers back until it is closed.
	startup chan struct{}

	waiting, opened, released atomic.Int32
}

func (h *countingHost) AwaitStartup(ctx context.Context) {
	if h.startup == nil {
		return
	}
	h.waiting.Add(1)
	select {
	case <-h.startup:
	case <-ctx.Done():
	}
}

func (h *countingHost) OpenSaver(ctx context.Context, path git.Path) (*Saver, func(), error) {
	repo, err := git.Open(ctx, string(path))
	if err != nil {
		return nil, nil, err
	}
	h.opened.Add(1)
	return saverOf(repo), func() { h.released.Add(1) }, nil
}

func saverOf(repo *git.Repository) *Saver {
	return &Saver{Points: recovery.NewStore(repo, recovery.Options{}), OnStatus: func() {}, Upkeep: func(context.Context) {}}
}

func supervise(t *testing.T) (*Supervisor, *countingHost) {
	host := new(countingHost)
	supervisor := NewSupervisor(host)
	supervisor.reopenInterval = 20 * time.Millisecond
	t.Cleanup(supervisor.Close)
	return supervisor, host
}

func marking(repos ...gittest.Repo) (list settings.Repositories) {
	for _, repo := range repos {
		list.Recent = append(list.Recent, settings.Repository{Path: git.Path(repo.Dir)})
	}
	return list
}

// statusOf is zero for a repository that has no saver.
func statusOf(s *Supervisor, repo gittest.Repo) Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	marked := s.marked[git.Path(repo.Dir)]
	if marked == nil || marked.saver.Load() == nil {
		return Status{}
	}
	return marked.saver.Load().Status()
}

func awaitWorktrees(s *Supervisor, repo gittest.Repo, count int) {
	repo.T.Helper()
	gittest.Await(repo.T, "a point of each worktree", func() bool {
		status := statusOf(s, repo)
		return status.Worktrees == count && status.Problem == nil
	})
}

func momentsOf(repo gittest.Repo) []recovery.Moment {
	return gittest.Must(recovery.NewStore(repo.Open(), recovery.Options{}).Timeline.List())
}

// expectEditToBeSaved makes a new file, and waits for the point that has it.
func expectEditToBeSaved(repo gittest.Repo, file git.Path) {
	repo.T.Helper()
	store := recovery.NewStore(repo.Open(), recovery.Options{})
	repo.Write(string(file), "work")
	gittest.Await(repo.T, "a point with "+string(file), func() bool {
		return slices.ContainsFunc(gittest.Must(store.Timeline.List()), func(moment recovery.Moment) bool {
			return moment.Edits != nil && slices.Contains(moment.Edits.Paths, file)
		})
	})
}

func TestOnlyTheMarkedRepositoriesAreSaved(t *testing.T) {
	t.Parallel()
	marked := gittest.WithCommits(t, 1)
	unmarked := gittest.WithCommits(t, 1)
	supervisor, _ := supervise(t)
	list := marking(marked)
	list.Remember(git.Path(unmarked.Dir))
	list.Find(git.Path(unmarked.Dir)).Protected = new(false)

	supervisor.Follow(list)
	awaitWorktrees(supervisor, marked, 1)
	expectEditToBeSaved(marked, "new.txt")

	if !supervisor.IsSaving(git.Path(marked.Dir)) {
		t.Error("the marked one is said not to be saved")
	}
	if supervisor.IsSaving(git.Path(unmarked.Dir)) {
		t.Error("the unmarked one is said to be saved")
	}
	unmarked.Sh("test ! -e .git/belay")
}

func TestAChangeOfTheListStopsOneSaverAndLeavesTheOthers(t *testing.T) {
	t.Parallel()
	dropped := gittest.WithCommits(t, 1)
	kept := gittest.WithCommits(t, 1)
	supervisor, host := supervise(t)
	list := marking(dropped, kept)
	supervisor.Follow(list)
	awaitWorktrees(supervisor, dropped, 1)
	awaitWorktrees(supervisor, kept, 1)

	list.Find(git.Path(dropped.Dir)).Protected = new(false)
	supervisor.Follow(list)
	if supervisor.IsSaving(git.Path(dropped.Dir)) {
		t.Error("the dropped one is said to be saved")
	}
	gittest.Await(t, "the release of the dropped one", func() bool { return host.released.Load() == 1 })
	dropped.Write("late.txt", "work")
	expectEditToBeSaved(kept, "late.txt")
	if count := len(momentsOf(dropped)); count != 1 {
		t.Errorf("the dropped one has %d points", count)
	}
	if opened := host.opened.Load(); opened != 2 {
		t.Errorf("two repositories were opened %d times", opened)
	}

	supervisor.Follow(marking(dropped, kept))
	awaitWorktrees(supervisor, dropped, 1)
	if count := len(momentsOf(dropped)); count != 2 {
		t.Errorf("marked again, it has %d points", count)
	}
}

// A list that was edited by hand may name a repository twice.
func TestARepositoryThatIsListedTwiceHasOneSaver(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 1)
	supervisor, host := supervise(t)
	supervisor.Follow(marking(repo, repo))
	supervisor.Follow(marking(repo, repo))
	awaitWorktrees(supervisor, repo, 1)

	supervisor.Follow(marking())
	gittest.Await(t, "its release", func() bool { return host.released.Load() == 1 })
	if opened := host.opened.Load(); opened != 1 {
		t.Errorf("it was opened %d times", opened)
	}
}

func TestAMarkedRepositoryStaysProtectedWhenItsOpenerLeaves(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 1)
	supervisor, _ := supervise(t)
	open := saverOf(repo.Open())
	leave := supervisor.Start(open)
	gittest.Await(t, "the first point", func() bool { return open.Status().Worktrees == 1 })

	supervisor.Follow(marking(repo))
	awaitWorktrees(supervisor, repo, 1)
	if status := statusOf(supervisor, repo); !status.Elsewhere || !supervisor.IsSaving(git.Path(repo.Dir)) {
		t.Errorf("while it is open, got %+v", status)
	}

	leave()
	gittest.Await(t, "the takeover", func() bool { return statusOf(supervisor, repo) == Status{Worktrees: 1} })
	expectEditToBeSaved(repo, "new.txt")
}

func TestTwoMarkedWorktreesShareOneWorkingSaver(t *testing.T) {
	t.Parallel()
	main := gittest.WithCommits(t, 1)
	main.Sh("git worktree add -q ../linked")
	linked := main.At("../linked")
	supervisor, _ := supervise(t)
	supervisor.Follow(marking(main))
	awaitWorktrees(supervisor, main, 2)

	supervisor.Follow(marking(main, linked))
	awaitWorktrees(supervisor, linked, 2)
	if !statusOf(supervisor, linked).Elsewhere {
		t.Error("both work")
	}
	expectEditToBeSaved(linked, "first.txt")

	supervisor.Follow(marking(linked))
	gittest.Await(t, "the takeover", func() bool { return statusOf(supervisor, linked) == Status{Worktrees: 2} })
	expectEditToBeSaved(main, "second.txt")
}

func TestAFolderThatVanishesIsUnprotectedUntilItIsBack(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 1)
	parent := repo.At("..")
	name := filepath.Base(repo.Dir)
	supervisor, _ := supervise(t)
	supervisor.Follow(marking(repo))
	awaitWorktrees(supervisor, repo, 1)

	parent.Sh("mv " + name + " away")
	gittest.Await(t, "the problem", func() bool { return !supervisor.IsSaving(git.Path(repo.Dir)) })
	parent.Sh("test ! -e " + name)

	parent.Sh("mv away " + name)
	awaitWorktrees(supervisor, repo, 1)
	expectEditToBeSaved(repo, "new.txt")
}

func TestAFolderThatIsNotThereIsWaitedFor(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 1)
	later := repo.At("../later")
	supervisor, _ := supervise(t)
	supervisor.Follow(marking(later))
	gittest.Await(t, "the first attempt", supervisor.HasStarted)
	if supervisor.IsSaving(git.Path(later.Dir)) {
		t.Error("it is said to be saved")
	}

	repo.Sh("git clone -q . ../arriving; mv ../arriving ../later")
	awaitWorktrees(supervisor, later, 1)
}

func TestTheRepositoryAroundAMarkedFolderDoesNotStandInForIt(t *testing.T) {
	t.Parallel()
	outer := gittest.WithCommits(t, 1)
	outer.Sh("mkdir -p inner/.git")
	inner := outer.At("inner")
	supervisor, host := supervise(t)
	supervisor.Follow(marking(inner))
	gittest.Await(t, "the release of the outer one", func() bool { return host.released.Load() > 0 })

	if supervisor.IsSaving(git.Path(inner.Dir)) {
		t.Error("it is said to be saved")
	}
	outer.Sh("test ! -e .git/belay")
}

// On a full disk, the saver that works removes its status rather than leave an old one.
func TestASilentSaverElsewhereIsNotTakenForProtection(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 1)
	supervisor, _ := supervise(t)
	other := saverOf(repo.Open())
	supervisor.Start(other)
	gittest.Await(t, "the first point", func() bool { return other.Status().Worktrees == 1 })
	supervisor.Follow(marking(repo))
	awaitWorktrees(supervisor, repo, 1)

	repo.Sh("rm .git/belay/watch.json")
	gittest.Await(t, "it not to be said to be saved", func() bool { return !supervisor.IsSaving(git.Path(repo.Dir)) })
}

func TestNothingIsOpenedUntilTheHostHasStarted(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 1)
	supervisor, host := supervise(t)
	host.startup = make(chan struct{})
	supervisor.Follow(marking(repo))
	gittest.Await(t, "the wait", func() bool { return host.waiting.Load() == 1 })
	if host.opened.Load() > 0 || supervisor.IsSaving(git.Path(repo.Dir)) {
		t.Error("it did not wait")
	}

	close(host.startup)
	awaitWorktrees(supervisor, repo, 1)
}

func TestCloseSavesTheLastChangeAndLetsNothingStart(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 1)
	supervisor, host := supervise(t)
	supervisor.Follow(marking(repo))
	awaitWorktrees(supervisor, repo, 1)

	repo.Sh("git branch last")
	supervisor.Close()
	if count := len(momentsOf(repo)); count != 2 {
		t.Errorf("there are %d points", count)
	}

	supervisor.Follow(marking(repo))
	supervisor.Close()
	if opened, released := host.opened.Load(), host.released.Load(); opened != 1 || released != 1 {
		t.Errorf("it was opened %d times, and released %d times", opened, released)
	}
}

func TestARepositoryOutlivesTheWorktreeThatItWasOpenedThrough(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 1)
	supervisor, _ := supervise(t)
	removed := settings.Repository{Path: git.Path(repo.Dir + "-side"), Main: git.Path(repo.Dir)}
	supervisor.Follow(settings.Repositories{Recent: []settings.Repository{removed}})
	awaitWorktrees(supervisor, repo, 1)
}
