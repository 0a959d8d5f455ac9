package forgetest

import (
	"cmp"
	"fmt"
	"slices"
	"testing"
	"time"

	"belay/backend/fault"
	"belay/backend/forge"
	"belay/backend/git/gittest"
)

// Run tries every scenario, each on a new site.
func Run(t *testing.T, newSite func(*testing.T) Site) {
	for name, scenario := range map[string]func(trial){
		"opening":          trial.opening,
		"from a fork":      trial.fromAFork,
		"reviewing":        trial.reviewing,
		"saying it again":  trial.repeating,
		"outside the diff": trial.commentingOutside,
		"checks":           trial.checking,
		"merging":          trial.merging,
		"a long list":      trial.listing,
		"a bad token":      trial.badToken,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := newSite(t)
			s := trial{T: t, site: site, clone: site.Clone(t, Author)}
			s.author.Forge, s.place = site.Open(t, s.clone)
			s.author.User = Author
			s.reviewer.Forge, _ = site.Open(t, site.Clone(t, Reviewer))
			s.reviewer.User = Reviewer
			scenario(s)
		})
	}
}

type trial struct {
	*testing.T
	site             Site
	place            forge.Place
	clone            gittest.Repo
	author, reviewer forge.Once
}

func (s trial) ok(err error) {
	s.Helper()
	if err != nil {
		s.Fatalf("%v\n%s", err, fault.From(err).Detail)
	}
}

func (s trial) equal(got, want any) {
	s.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		s.Errorf(" got %v\nwant %v", got, want)
	}
}

// twice loses the answer to a write, and then makes it again.
func (s trial) twice(write func() error) {
	s.Helper()
	s.site.Line.LosesAnswer.Store(true)
	_ = write() // one of several requests may have been the last to arrive
	s.ok(write())
}

// eventually allows for a server that looks at a push, or at whether it can merge, in its own time.
func (s trial) eventually(try func() error) {
	s.Helper()
	err := try()
	for end := time.Now().Add(time.Minute); err != nil && time.Now().Before(end); err = try() {
		time.Sleep(200 * time.Millisecond)
	}
	s.ok(err)
}

// propose pushes a branch that changes a line of a.txt, and opens its pull request.
func (s trial) propose(branch, base string, line int) forge.PullRequest {
	s.Helper()
	s.clone.Sh(fmt.Sprintf("git switch -qc %s %s; sed -i %ds/.*/new/ a.txt; git commit -qam Edit; git push -q origin HEAD", branch, base, line))
	s.ok(s.author.Create(s.Context(), forge.Proposal{Head: branch, Base: base, Title: branch}))
	open := gittest.Must(s.author.Forge.List(s.Context()))
	return open[slices.IndexFunc(open, func(p forge.PullRequest) bool { return p.Head == branch })]
}

func (s trial) get(pull forge.PullRequest) forge.PullRequest {
	return gittest.Must(s.author.Forge.Get(s.Context(), pull.Number))
}

func (s trial) opening() {
	s.equal(gittest.Must(s.author.Forge.About(s.Context())), forge.About{User: Author, Trunk: "main"})
	tip := s.clone.Sh("git switch -qc fix/é; git commit -q --allow-empty -m Work; git push -q origin HEAD; git rev-parse HEAD")
	proposal := forge.Proposal{Head: "fix/é", Base: "main", Title: "<b>A</b> title", Body: "Text\n/merge", IsDraft: true}
	s.site.Line.LosesAnswer.Store(true)
	s.ok(s.author.Create(s.Context(), proposal))
	s.ok(s.author.Create(s.Context(), proposal))

	open := gittest.Must(s.author.Forge.List(s.Context()))
	s.equal(len(open), 1)
	for _, p := range []forge.PullRequest{open[0], s.get(open[0])} {
		s.equal([]any{p.Title, p.Head, p.Base, p.Fork, p.State, p.Draft, p.Author, p.Commit, p.URL != ""},
			[]any{proposal.Title, "fix/é", "main", "", forge.Open, true, Author, tip, true})
	}
	s.equal(s.get(open[0]).Body, proposal.Body)
	s.equal(fault.From(s.reviewer.Create(s.Context(), proposal)).Code, forge.ErrExists)
	proposal.Body = "Other words"
	s.equal(fault.From(s.author.Create(s.Context(), proposal)).Code, forge.ErrExists)
	_, err := s.author.Forge.Get(s.Context(), 99)
	s.equal(fault.From(err).Code, forge.ErrNotFound)
}

func (s trial) fromAFork() {
	own := s.propose("topic", "main", 3)
	clone := s.site.Clone(s.T, Reviewer)
	tip := clone.Sh(fmt.Sprintf("git commit -q --allow-empty -m Theirs; git push -q %s/%s.git HEAD:topic; git rev-parse HEAD", s.site.URL, ForkPath))
	s.ok(s.reviewer.Create(s.Context(), forge.Proposal{Fork: ForkPath, Head: "topic", Base: "main", Title: "Theirs"}))
	theirs := s.get(forge.PullRequest{Number: own.Number + 1})
	s.equal([]any{theirs.Fork, theirs.Head, theirs.Commit}, []any{ForkPath, "topic", tip})
	s.clone.Expect("git fetch -q origin "+s.author.Forge.RefOf(theirs.Number)+"; git rev-parse FETCH_HEAD", tip)
}

// threads returns them by the text that began each, and describes them all.
func (s trial) threads(pull forge.PullRequest) (byText map[string]forge.Thread, described []string) {
	byText = map[string]forge.Thread{}
	for _, thread := range gittest.Must(s.author.Forge.Threads(s.Context(), pull.Number)) {
		byText[thread.Comments[0].Text] = thread
		for _, c := range thread.Comments {
			described = append(described, fmt.Sprintf("%s:%d %v %s: %s", thread.Path, thread.Line, thread.Removed, c.Author, c.Text))
		}
	}
	slices.Sort(described)
	return byText, described
}

func (s trial) reviewing() {
	ctx := s.Context()
	pull := s.propose("topic", "main", 5)
	lines := []forge.LineComment{{Path: "a.txt", Line: 5, Text: "Why?"}, {Path: "a.txt", Line: 5, Removed: true, Text: "Keep"}}
	s.twice(func() error {
		return s.reviewer.Review(ctx, pull, forge.Review{Verdict: forge.ChangesRequested, Text: "No", Lines: lines})
	})
	s.equal(gittest.Must(s.author.Forge.Verdicts(ctx, pull.Number))[Reviewer].Verdict, forge.ChangesRequested)
	threads, _ := s.threads(pull)
	s.equal(threads["Why?"].Commit, pull.Commit)

	s.twice(func() error { return s.author.Reply(ctx, pull, threads["Why?"], "Because") })
	s.twice(func() error { return s.author.Reply(ctx, pull, threads["No"], "/merge") })
	s.twice(func() error { return s.reviewer.Review(ctx, pull, forge.Review{Verdict: forge.Approved}) })
	threads, described := s.threads(pull)
	s.equal(described, []string{
		":0 false author: /merge",
		":0 false reviewer: No",
		"a.txt:5 false author: Because",
		"a.txt:5 false reviewer: Why?",
		"a.txt:5 true reviewer: Keep",
	})
	s.equal(len(threads["Why?"].Comments), 2)
	s.equal(gittest.Must(s.author.Forge.Verdicts(ctx, pull.Number))[Reviewer].Verdict, forge.Approved)

	for _, isResolved := range []bool{true, false} {
		err := s.author.Forge.Resolve(ctx, pull.Number, threads["Why?"], isResolved)
		if s.site.Kind == "gitea" { // the version that is tested has no way to
			s.equal(fault.From(err).Code, forge.ErrCannotResolve)
			continue
		}
		s.ok(err)
		threads, _ = s.threads(pull)
		s.equal(threads["Why?"].Resolved, isResolved)
	}
}

// commentingOutside leaves it to the forge whether such a comment stands by its line, or on the whole.
func (s trial) commentingOutside() {
	pull := s.propose("topic", "main", 5)
	last := forge.LineComment{Path: "a.txt", Line: 8, Text: "The last that is shown"}
	beyond := forge.LineComment{Path: "a.txt", Line: 9, Text: "Beyond it"}
	elsewhere := forge.LineComment{Path: "count.txt", Line: 1, Text: "In another file"}
	for _, review := range []forge.Review{
		{Verdict: forge.ChangesRequested, Text: "No", Lines: []forge.LineComment{last, beyond}},
		{Verdict: forge.NoVerdict, Lines: []forge.LineComment{elsewhere}},
	} {
		s.twice(func() error { return s.reviewer.Review(s.Context(), pull, review) })
	}
	threads, described := s.threads(pull)
	s.equal(len(described), 4)
	s.equal(threads[last.Text].Line, last.Line)
	for _, comment := range []forge.LineComment{beyond, elsewhere} {
		_, isOnWhole := threads[comment.Unplaced()]
		s.equal(isOnWhole || threads[comment.Text].Line == comment.Line, true)
	}
}

// pushTo adds a commit, and returns the pull request once it has that.
func (s trial) pushTo(pull forge.PullRequest) forge.PullRequest {
	tip := s.clone.Sh("git switch -q " + pull.Head + "; echo more >>a.txt; git commit -qam More; git push -q origin HEAD; git rev-parse HEAD")
	gittest.Await(s.T, "the push", func() bool { return string(s.get(pull).Commit) == tip })
	return s.get(pull)
}

func (s trial) repeating() {
	ctx := s.Context()
	pull := s.propose("topic", "main", 5)
	s.ok(s.reviewer.Review(ctx, pull, forge.Review{Verdict: forge.Approved, Lines: []forge.LineComment{{Path: "a.txt", Line: 5, Text: "Broken"}}}))
	threads, _ := s.threads(pull)
	s.ok(s.author.Reply(ctx, pull, threads["Broken"], "Fixed"))
	s.ok(s.reviewer.Reply(ctx, pull, threads["Broken"], "Broken"))
	s.ok(s.author.Reply(ctx, pull, threads["Broken"], "Fixed"))
	threads, _ = s.threads(pull)
	s.equal(len(threads["Broken"].Comments), 4)

	pull = s.pushTo(pull)
	s.ok(s.reviewer.Review(ctx, pull, forge.Review{Verdict: forge.Approved}))
	s.equal(cmp.Or(gittest.Must(s.author.Forge.Verdicts(ctx, pull.Number))[Reviewer].Commit, pull.Commit), pull.Commit)
}

func (s trial) refreshed(tracker *forge.Tracker) []forge.PullRequest {
	s.Helper()
	s.ok(tracker.Refresh(s.Context(), func(forge.PullRequest) bool { return true }))
	return gittest.Must(tracker.Known()).Open
}

func (s trial) checking() {
	pull := s.propose("topic", "main", 5)
	tracker := forge.NewTracker(s.author.Forge, s.place)
	s.equal(s.refreshed(tracker)[0].Checks, forge.NoChecks)
	s.site.Report(pull.Commit, "lint", forge.Passed)
	for _, outcome := range []forge.Outcome{forge.Pending, forge.Passed, forge.Failed} {
		s.site.Report(pull.Commit, "test", outcome)
		s.equal(s.refreshed(tracker)[0].Checks, outcome)
	}
	checks := gittest.Must(tracker.Details(s.Context(), pull.Number)).Checks
	failed := checks[slices.IndexFunc(checks, func(c forge.Check) bool { return c.Outcome == forge.Failed })]
	s.equal([]any{len(checks), failed.Name, failed.Summary}, []any{2, "test", "About test"})

	s.ok(s.reviewer.Review(s.Context(), pull, forge.Review{Verdict: forge.Approved}))
	s.equal(s.refreshed(tracker)[0].Verdict, forge.Approved)
}

func (s trial) merging() {
	ctx := s.Context()
	lower := s.propose("lower", "main", 3)
	upper := s.propose("upper", "lower", 15)
	s.pushTo(lower)
	s.equal(fault.From(s.author.Merge(ctx, lower, forge.BySquash)).Code, forge.ErrMoved)
	s.equal(fault.From(s.author.Forge.Merge(ctx, lower, forge.BySquash)).Code, forge.ErrRefused)

	lower = s.get(lower)
	s.site.Line.LosesAnswer.Store(true)
	s.eventually(func() error { return s.author.Merge(ctx, lower, forge.BySquash) })
	s.equal(fault.From(s.author.Merge(ctx, lower, forge.ByMerge)).Code, forge.ErrAlreadyMerged)
	s.equal(fault.From(s.reviewer.Review(ctx, lower, forge.Review{Verdict: forge.Approved})).Code, forge.ErrAlreadyMerged)
	s.ok(s.author.Forge.Retarget(ctx, upper.Number, "main"))
	s.clone.Expect("git push -q origin :lower; git fetch -q; git rev-list --count main..origin/main; git show origin/main:a.txt | sed -n 3p", "1\nnew")
	s.equal([]any{s.get(lower).State, s.get(upper).State, s.get(upper).Base}, []any{forge.Merged, forge.Open, "main"})
}

func (s trial) listing() {
	const count = 101
	s.clone.Sh(fmt.Sprintf(`git commit -q --allow-empty -m Work; git push -q origin $(seq -f HEAD:refs/heads/b%%g %d)`, count))
	for n := range count {
		s.ok(s.author.Forge.Create(s.Context(), forge.Proposal{Head: fmt.Sprint("b", n+1), Base: "main", Title: "Work"}))
	}
	tracker := forge.NewTracker(s.author.Forge, s.place)
	s.equal(len(s.refreshed(tracker)), count)
	before := s.site.Line.Requests.Load()
	s.equal(s.refreshed(tracker)[0].Number, count)
	if requests := s.site.Line.Requests.Load() - before; requests > 5 {
		s.Errorf("a refresh with no change took %d requests", requests)
	}
}

func (s trial) badToken() {
	s.site.Tokens = map[string]string{Author: "expired"}
	server, _ := s.site.Open(s.T, s.site.Clone(s.T, Author))
	_, err := server.About(s.Context())
	s.equal(fault.From(err).Code, forge.ErrBadToken)
}
