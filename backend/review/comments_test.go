package review_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"belay/backend/agent/feedback"
	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/review"
	"belay/backend/review/record"
)

func (r reviewer) comment(spot review.Spot) string {
	r.T.Helper()
	id, err := r.Space.Reviews.Begin(r.T.Context(), ofTopic, spot, "Look at this", record.Sent)
	r.ExpectError(err, nil)
	return id
}

// expectPlaces takes each thread as "path:line", with "!" after one that is outdated.
func (r reviewer) expectPlaces(request review.Request, want ...string) {
	r.T.Helper()
	var got []string
	for _, thread := range r.read(request).Threads {
		got = append(got, fmt.Sprintf("%s:%d%s", thread.Path, thread.Line, map[bool]string{true: "!"}[thread.Outdated]))
	}
	if !slices.Equal(got, want) {
		r.T.Errorf("got %q, want %q", got, want)
	}
}

func TestAThreadFollowsItsCode(t *testing.T) {
	t.Parallel()
	r := withTopic(t)
	r.topic.Sh("seq -f 'new %g' 10 >new.txt")
	r.comment(review.Spot{Path: "new.txt", Line: 4})
	r.comment(review.Spot{Path: "a.txt", Line: 20})
	r.comment(review.Spot{Path: "new.txt"})
	r.comment(review.Spot{})

	r.Sh("git mv a.txt moved.txt; sed -i 1,2d moved.txt; git commit -qam Upstream")
	r.topic.Sh("sed -i '1i top' new.txt; git add -A; git commit -qm Work; git mv new.txt newer.txt; git commit -q --amend -m Work; git rebase -q main")
	r.CollectGarbage()
	r.Sh("rm -r .git/belay/review/shown")
	r.expectPlaces(ofTopic, "newer.txt:5", "moved.txt:18", "newer.txt:0", ":0")

	r.topic.Sh("sed -i 's/new 4/other/' newer.txt")
	r.expectPlaces(ofTopic, "newer.txt:0!", "moved.txt:18", "newer.txt:0", ":0")
	if thread := r.read(ofTopic).Threads[0]; thread.Near != 5 || !slices.Equal(thread.Code, []string{"new 4"}) {
		t.Errorf("got %+v", thread)
	}
	r.topic.Sh("rm newer.txt")
	r.expectPlaces(ofTopic, "new.txt:0!", "moved.txt:18", "new.txt:0!", ":0")
}

func TestAThreadDoesNotPassToAFileThatWasAlwaysLikeItsOwn(t *testing.T) {
	t.Parallel()
	r := withTopic(t)
	r.topic.Sh("seq -f 'new %g' 10 | tee one.txt >two.txt; cp a.txt copy.txt")
	r.comment(review.Spot{Path: "one.txt", Line: 4})
	r.comment(review.Spot{Path: "a.txt", Line: 4})
	r.topic.Sh("rm one.txt a.txt")
	r.expectPlaces(ofTopic, "one.txt:0!", "a.txt:0!")
}

func TestACommentOnARemovedLineOrOnAnIgnoredPlan(t *testing.T) {
	t.Parallel()
	r := withTopic(t)
	r.Sh("mkdir -p .git/info; echo plan.md >.git/info/exclude; cd ../topic; sed -i 7d a.txt; seq 3 >plan.md")
	r.comment(review.Spot{Path: "a.txt", Line: 7, Removed: true, Version: &r.read(ofTopic).Files[0].Old})
	r.comment(review.Spot{Path: "plan.md", Line: 2})
	r.topic.Sh("sed -i '1i top' a.txt plan.md")
	r.expectPlaces(ofTopic, "a.txt:7", "plan.md:3")
	r.expectFiles(ofTopic, "modified a.txt +1 -1", "modified plan.md +0 -0 unchanged")
}

func TestThreadsFollowARenamedBranchAndNotItsOldName(t *testing.T) {
	t.Parallel()
	r := withTopic(t)
	r.comment(review.Spot{Path: "a.txt", Line: 1})
	r.Sh("git branch -m topic better; GIT_COMMITTER_DATE=\"$(($(date +%s) + 5)) +0000\" git branch topic")
	r.expectPlaces(review.Request{Target: "better"}, "a.txt:1")
	r.expectPlaces(ofTopic)
	r.expectPlaces(review.Request{})
}

func TestThreadsComeBackWithADetachedWorktreeAndDoNotPassToItsNamesake(t *testing.T) {
	t.Parallel()
	r := withTopic(t)
	r.topic.Sh("git switch -q --detach")
	detached := review.Request{Worktree: git.Path(r.topic.Dir)}
	gittest.Must(r.Space.Reviews.Begin(t.Context(), detached, review.Spot{Path: "a.txt", Line: 1}, "Why?", record.Sent))
	r.Do(plan.NewRequest("worktree_remove", plan.Args{"path": r.topic.Dir}))
	r.Undo()
	r.expectPlaces(detached, "a.txt:1")

	r.Sh(`git worktree remove ../topic; GIT_COMMITTER_DATE="$(($(date +%s) + 5)) +0000" git worktree add -q --detach ../topic`)
	r.expectPlaces(detached)
}

func TestABadCommentIsRefused(t *testing.T) {
	t.Parallel()
	r := withTopic(t)
	for _, test := range []struct {
		spot review.Spot
		text string
		want error
	}{
		{review.Spot{}, " \r\n", review.ErrBlank},
		{review.Spot{}, strings.Repeat("字", review.MaxText+1), review.ErrTooLong},
		{review.Spot{Path: "a.txt", Line: 31}, "Text", review.ErrNoSuchLine},
		{review.Spot{Path: "absent.txt"}, "Text", review.ErrNoSuchFile},
		{review.Spot{Path: ".git", Line: 1}, "Text", review.ErrNoSuchFile},
	} {
		_, err := r.Space.Reviews.Begin(t.Context(), ofTopic, test.spot, test.text, record.Sent)
		r.ExpectError(err, test.want)
	}
	r.expectPlaces(ofTopic)
}

func TestOnlyADraftCanBeChanged(t *testing.T) {
	t.Parallel()
	r := withTopic(t)
	ctx, reviews := t.Context(), r.Space.Reviews
	id := gittest.Must(reviews.Begin(ctx, ofTopic, review.Spot{Path: "a.txt", Line: 1}, "Draft", record.Draft))
	first := r.read(ofTopic).Threads[0].Comments[0].ID
	r.ExpectError(reviews.Rewrite(ctx, id, first, "Better"), nil)
	r.ExpectError(reviews.Send(ctx, ofTopic), nil)
	r.ExpectError(reviews.Rewrite(ctx, id, first, ""), review.ErrNotADraft)

	// A reply that is sent after the agent's still waits for an answer.
	r.ExpectError(reviews.Reply(ctx, id, "And this", record.Draft), nil)
	r.ExpectError(reviews.Answer(ctx, "User", feedback.Answer{ThreadID: id, Text: "Done"}), nil)
	r.ExpectError(reviews.Send(ctx, ofTopic), nil)
	want := "Thread " + id + ", on \"a.txt\", line 1:\n  user: Better\n  agent: Done\n  user: And this\n"
	if got := gittest.Must(reviews.Open(ctx, ofTopic))[0].String(); got != want {
		t.Errorf("got %q", got)
	}
	r.ExpectError(reviews.Resolve(ctx, id, true), nil)
	if open := gittest.Must(reviews.Open(ctx, ofTopic)); len(open) > 0 {
		t.Errorf("got %+v", open)
	}
}

func TestAPurgeTakesAFileOutOfReviews(t *testing.T) {
	t.Parallel()
	r := withTopic(t)
	blob := r.topic.Sh("echo secret >key.txt; git hash-object key.txt")
	r.comment(review.Spot{Path: "key.txt", Line: 1})
	r.view("key.txt")
	r.topic.Sh("rm key.txt")
	r.ExpectError(r.Space.Reviews.Purge(t.Context(), "key.txt"), nil)
	r.Expect("find .git -name "+blob[2:], "")
	r.expectPlaces(ofTopic, "key.txt:0!")
}

func TestAFileThatCannotBeReadIsLeftAsItIs(t *testing.T) {
	t.Parallel()
	r := withTopic(t)
	for content, want := range map[string]error{`{"version": 2, "items": {}}`: record.ErrNewerFormat, `{"version": 1, "it`: record.ErrUnreadable} {
		r.Write(".git/belay/review/threads.json", content)
		_, err := r.Space.Reviews.Begin(t.Context(), ofTopic, review.Spot{}, "Text", record.Sent)
		r.ExpectError(err, want)
		r.Expect("cat .git/belay/review/threads.json", content)
	}
}

func TestThreadsGoWithABranchThatIsMadeInTheMiddleOfTheWork(t *testing.T) {
	t.Parallel()
	for _, start := range []string{"true", "git switch -qd"} {
		t.Run(start, func(t *testing.T) {
			t.Parallel()
			r := withTopic(t)
			here := review.Request{Worktree: git.Path(r.topic.Dir)}
			r.topic.Sh(start)
			gittest.Must(r.Space.Reviews.Begin(t.Context(), here, review.Spot{Path: "a.txt", Line: 3}, "Look", record.Sent))
			r.topic.Sh("git switch -qc feature; git branch -qD topic")
			r.expectPlaces(here, "a.txt:3")
			r.topic.Sh("git switch -qc afresh main")
			r.expectPlaces(here)
		})
	}
}

func TestAnAgentIsToldWhereAThreadIsNow(t *testing.T) {
	t.Parallel()
	r := withTopic(t)
	r.comment(review.Spot{Path: "a.txt", Line: 3})
	for _, step := range [][2]string{{"sed -i '1i top' a.txt; echo other >other", "a.txt"}, {"mv a.txt b.txt", "b.txt"}} {
		r.topic.Sh(step[0])
		if thread := gittest.Must(r.Space.Reviews.Open(t.Context(), ofTopic))[0]; string(thread.Path) != step[1] || thread.Line != 4 {
			t.Errorf("got %+v", thread)
		}
	}
}

func TestADraftOnAPullRequestStaysOnceItsBranchIsCheckedOut(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	r := withTopic(t)
	reviews := r.Space.Reviews
	tip := r.Sh("git commit-tree -p HEAD -m Theirs HEAD^{tree}")
	gittest.Must(reviews.Begin(ctx, review.Request{Target: tip, Pull: 7}, review.Spot{Path: "a.txt", Line: 2}, "Why?", record.Draft))
	r.Sh("GIT_COMMITTER_DATE=@$(date +%s) git switch -qc theirs " + tip)
	r.expectPlaces(review.Request{})
	r.expectPlaces(review.Request{Pull: 7}, "a.txt:2")

	r.ExpectError(reviews.Send(ctx, review.Request{Pull: 7}), nil)
	if open := gittest.Must(reviews.Open(ctx, review.Request{})); len(open) != 1 {
		t.Errorf("the agent gets %+v", open)
	}
}
