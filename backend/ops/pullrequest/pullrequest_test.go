package pullrequest_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"belay/backend/forge"
	"belay/backend/forge/forgetest"
	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops"
	"belay/backend/ops/pullrequest"
	"belay/backend/plan"
	"belay/backend/review"
	"belay/backend/workspace"
	"belay/backend/workspace/workspacetest"
)

func TestMain(m *testing.M) { workspacetest.Main(m) }

type user struct {
	workspacetest.User
	site forgetest.Site
}

func userOn(t *testing.T, site forgetest.Site, name string) user {
	return user{User: workspacetest.OpenWith(site.Clone(t, name), workspace.Options{Forges: site.Hosts(t)}), site: site}
}

// withStack has lower on main and upper on that, neither of them pushed.
func withStack(t *testing.T) user {
	u := userOn(t, forgetest.GitHub(t, func(forgetest.Exchange) {}), forgetest.Author)
	u.Sh(`git switch -qc lower; sed -i 3s/.*/lower/ a.txt; git commit -qam Lower; sed -i 4s/.*/too/ a.txt; git commit -qam Too
		git switch -qc upper; sed -i 5s/.*/upper/ a.txt; git commit -qam Upper`)
	return u
}

func (u user) expectOpen(want ...string) {
	u.T.Helper()
	var got []string
	for _, pull := range gittest.Must(u.Space.Pulls.List(u.T.Context())) {
		got = append(got, fmt.Sprintf("#%d %s: %s%s into %s", pull.Number, pull.Title, pull.Fork, pull.Head, pull.Base))
	}
	if !slices.Equal(got, want) {
		u.T.Errorf("got %q, want %q", got, want)
	}
}

// run approves a request, which must ask first and say that it is for good.
func (u user) run(request plan.Request) plan.Preview {
	u.T.Helper()
	proposed := u.Propose(request)
	if proposed.Preview.IsHarmless() || !proposed.Preview.Irreversible {
		u.T.Errorf("%s does not say that it cannot be undone", proposed.Preview.Title)
	}
	u.Approve(proposed, plan.Completed)
	return proposed.Preview
}

var (
	openStack = pullrequest.OpenStack.Request(pullrequest.OpenStackArgs{})
	first     = pullrequest.Numbered{Number: 1}
	squash    = pullrequest.Merge.Request(pullrequest.MergeArgs{Seen: pullrequest.Seen{Numbered: first}, Method: "squash"})
)

func TestAStackOpensAsAChainAndStaysRightWhenItsLowestIsMerged(t *testing.T) {
	t.Parallel()
	u := withStack(t)
	u.run(openStack)
	u.expectOpen("#2 Upper: upper into lower", "#1 Lower: lower into main")
	u.ExpectRefusal(openStack, pullrequest.ErrStackOpen)

	u.ExpectNoteContaining(u.run(squash), "#2 becomes a pull request into main")
	u.Sh("git fetch -q")
	u.Approve(u.Propose(pullrequest.CatchUp.Request(pullrequest.CatchUpArgs{Target: "lower"})), plan.Completed)
	u.expectOpen("#2 Upper: upper into main")
	u.Expect("git log -2 --format=%s origin/upper; git rev-list --count main...origin/main; git branch -a --list '*lower'", "Upper\nMerged #1\n0")
	u.ExpectNoAlarm()
}

func TestCatchingUpLeavesWhatAnAgentIsWorkingOn(t *testing.T) {
	t.Parallel()
	u := withStack(t)
	u.run(openStack)
	catchUp := pullrequest.CatchUp.Request(pullrequest.CatchUpArgs{Target: "lower"})
	u.ExpectRefusal(catchUp, pullrequest.ErrNotMerged)
	u.run(squash)
	u.Sh("git fetch -q; git switch -q main; git worktree add -q ../upper upper; git worktree add -q ../lower lower; echo more >../lower/more")
	proposed := u.Propose(catchUp)
	u.ExpectNoteContaining(proposed.Preview, "One step is left out")
	u.Approve(proposed, plan.Completed)
	u.Expect("git log -1 --format=%s; cat ../lower/more", "Merged #1\nmore")
	u.expectOpen("#2 Upper: upper into main")
}

func TestDeletingABaseRetargetsWhatStandsOnItFirst(t *testing.T) {
	t.Parallel()
	u := withStack(t)
	u.run(openStack)
	u.expectOpen("#2 Upper: upper into lower", "#1 Lower: lower into main")
	u.ExpectNoteContaining(u.run(plan.NewRequest("remote_branch_delete", map[string]any{"target": "origin/lower"})), "will close the pull request #1")
	u.expectOpen("#2 Upper: upper into main")
}

func TestAMergeIsPinnedToWhatWasPreviewed(t *testing.T) {
	t.Parallel()
	u := withStack(t)
	u.run(openStack)
	u.site.Report(git.Hash(u.Sh("git rev-parse lower")), "test", forge.Failed)
	proposed := u.Propose(squash)
	u.ExpectNote(proposed.Preview, "A check has failed.")
	other := u.site.Clone(t, forgetest.Reviewer)
	other.Sh("git switch -q lower; git commit -q --allow-empty -m Unseen; git push -q")
	if ended := u.Approve(proposed, plan.Failed); ended.Result.Error.Code != forge.ErrMoved {
		t.Errorf("got %v", ended.Result.Error)
	}
	u.ExpectRefusal(squash.With("commit", proposed.Preview.Target), forge.ErrMoved)
	u.Sh("git fetch -q")
	u.ExpectRefusal(squash.With("commit", proposed.Preview.Target), forge.ErrMoved)
	ahead := u.Sh("git switch -q lower; git pull -q; git commit -q --allow-empty -m Mine; git rev-parse HEAD")
	u.ExpectNoteContaining(u.Propose(squash.With("commit", ahead)).Preview, "not pushed")
	u.expectOpen("#2 Upper: upper into lower", "#1 Lower: lower into main")
}

func TestAForksPullRequestGoesToTheOriginalWithItsTemplate(t *testing.T) {
	t.Parallel()
	u := userOn(t, forgetest.GitHub(t, func(forgetest.Exchange) {}), forgetest.Reviewer)
	u.Sh(`mkdir .github; printf '\xef\xbb\xbf## Why\r\n' >.github/PULL_REQUEST_TEMPLATE.md; git add -A; git commit -qm Template; git push -q
		git remote rename origin upstream; git remote add origin ` + u.site.URL + "/" + forgetest.ForkPath + `.git
		git switch -qc topic; git commit -q --allow-empty -m Work -m Because`)
	opening := pullrequest.Open.Request(pullrequest.OpenArgs{})
	if text := u.run(opening).Posts[0].Text; text != "Work\n\nBecause\n\n## Why" {
		t.Errorf("got %q", text)
	}
	u.expectOpen("#1 Work: reviewer/shoptopic into main")
	u.ExpectRefusal(opening, forge.ErrExists)
}

func TestAnAgentCanProposeAPullRequestButNeitherApproveNorMergeOne(t *testing.T) {
	t.Parallel()
	for _, action := range plan.Actions() {
		request := plan.NewRequest(action, nil)
		if isAllowed := ops.CheckForAgents(request, plan.FromMCP) == nil || ops.CheckForAgents(request, plan.FromAssistant) == nil; ops.NeedsForge(request) && isAllowed != (action == pullrequest.Open.Action()) {
			t.Errorf("%s is for agents: %v", action, isAllowed)
		}
	}
}

func TestAColleaguesThreadFollowsItsLineAndReachesTheAgentAsTheirs(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	u := withStack(t)
	u.run(openStack)

	colleague := userOn(t, u.site, forgetest.Reviewer)
	u.Sh("git switch -q lower; echo last >>a.txt; git commit -qam Last; git push -q")
	seen := gittest.Must(colleague.Space.Pulls.Details(ctx, 1)).PullRequest
	theirs := gittest.Must(colleague.Space.Pulls.Review(ctx, review.Request{Target: string(seen.Commit), Base: "origin/main", Pull: 1}))
	if theirs.Name != "#1" || theirs.CommitCount != 3 {
		t.Errorf("with no checkout, got %+v", theirs)
	}
	const token = "sk-q8Zr3Lw0Xv7Tn5BdK2mP9sYh4Jc6"
	comments := []forge.LineComment{{Path: "a.txt", Line: 3, Text: "Use " + token}, {Path: "a.txt", Text: "Too long"}}
	publishing := pullrequest.ReviewArgs{Seen: pullrequest.Seen{Numbered: first}, Verdict: "changes_requested"}
	colleague.ExpectRefusal(pullrequest.Review.Request(publishing), pullrequest.ErrNeedsReason)
	publishing.Comments = comments
	colleague.run(pullrequest.Review.Request(publishing))

	u.Sh("sed -i '1i top' a.txt")
	own := review.Request{Pull: 1}
	gittest.Must(u.Space.Pulls.Details(ctx, 1))
	threads := gittest.Must(u.Space.Pulls.Review(ctx, own)).Threads
	onLine := threads[slices.IndexFunc(threads, func(thread review.Thread) bool { return thread.Path != "" })]
	if len(threads) != 2 || onLine.Line != 4 || !onLine.IsPublished {
		t.Fatalf("got %+v", threads)
	}
	for range 2 {
		u.ExpectError(u.Space.Pulls.HandThread(ctx, own, onLine.ID), nil)
	}
	told := gittest.Must(u.Space.Prompt(ctx, own))
	if !strings.Contains(told, "line 4:\n  \"reviewer\" on the pull request (not the user") || strings.Count(told, "Use [REDACTED]") != 1 {
		t.Errorf("got %s", told)
	}

	inThread := pullrequest.InThread{Numbered: first, Thread: onLine.ID}
	u.run(pullrequest.Reply.Request(pullrequest.ReplyArgs{InThread: inThread, Message: "No"}))
	u.run(pullrequest.Resolve.Request(pullrequest.ResolveArgs{InThread: inThread}))
	details := gittest.Must(u.Space.Pulls.OfBranch(ctx))
	thread := details.Threads[slices.IndexFunc(details.Threads, func(thread forge.Thread) bool { return thread.ID == onLine.ID })]
	if !thread.Resolved || thread.Comments[1].Text != "No" || details.PullRequest.Verdict != forge.ChangesRequested {
		t.Errorf("got %+v", details)
	}
}

func TestAFailedRefreshKeepsTheLastListAndSaysSo(t *testing.T) {
	t.Parallel()
	u := withStack(t)
	u.run(openStack)
	u.ExpectError(u.Space.Pulls.Refresh(t.Context()), nil)
	u.site.Line.IsDown.Store(true)
	u.Space.Pulls.RefreshQuietly(t.Context())
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, _ = u.Space.Pulls.Board(cancelled)
	board := gittest.Must(u.Space.Pulls.Board(t.Context()))
	if len(board.Open) != 2 || board.Branches[2] != "refs/heads/upper" || board.Read == 0 || board.Problem.Code != forge.ErrUnreachable {
		t.Errorf("got %+v", board)
	}
	u.ExpectRefusal(squash, forge.ErrUnreachable)
	u.Do(plan.NewRequest("branch_create", map[string]any{"name": "offline"}))
}

func TestCatchingUpWithNothingToSayStillHasAListOfNotes(t *testing.T) {
	t.Parallel()
	u := withStack(t)
	u.run(openStack)
	u.run(squash)
	u.Sh("git fetch -q; git switch -q main")
	if u.Propose(pullrequest.CatchUp.Request(pullrequest.CatchUpArgs{})).Preview.Notes == nil {
		t.Error("the window would be sent null")
	}
}
