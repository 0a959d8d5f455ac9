package assistant_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"belay/backend/agent/assistant"
	"belay/backend/agent/guide"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/view/diff"
	"belay/backend/workspace"
	"belay/backend/workspace/workspacetest"
)

// picks answers a small question.
func picks(value any) reply {
	return says(string(gittest.Must(json.Marshal(map[string]any{"answer": value}))))
}

// orders answers the two questions with which every change begins, and then those that follow.
func orders(intents string, more ...any) []reply {
	replies := []reply{picks(strings.Split(intents, ", ")), picks("order")}
	for _, value := range more {
		replies = append(replies, picks(value))
	}
	return replies
}

// hesitates picks one option, and nearly another.
func hesitates(taken, rival string) reply {
	tokens := fmt.Sprintf(`[{"token":"{\"answer\": \""},{"token":%q,"logprob":-0.6,"top_logprobs":[{"token":%q,"logprob":-0.8}]}]`, taken, rival)
	return events(fmt.Sprintf(`data: {"choices":[{"delta":{"content":"{\"answer\":\"%s\"}"},"logprobs":{"content":%s}}]}`, taken, tokens), finish("stop"))
}

func guidedIn(t *testing.T, scene string, replies ...reply) *chat {
	repo, site := shop(t, scene)
	c := chatWith(repo, workspace.Options{Forges: site.Hosts(t)}, replies...)
	c.setup.IsGuided = true
	return c
}

func (c *chat) runTheOnePlan() {
	c.T.Helper()
	waiting := c.waiting()
	if len(waiting) != 1 {
		c.T.Fatalf("%d plans wait", len(waiting))
	}
	if ran := gittest.Must(c.space.Pipeline.Approve(c.T.Context(), waiting[0].ID, true)); ran.Status != plan.Completed {
		c.T.Fatalf("it is %s: %v", ran.Status, ran.Result.Error)
	}
}

func TestEachGuidedChangeLeadsToWhatGitShouldShow(t *testing.T) {
	t.Parallel()
	const (
		subjects = "git log -3 --format=%s"
		branch   = "git branch --show-current"
		edited   = "git diff --name-only HEAD"
	)
	summary := says(`{"summary":"Round the totals"}`)
	for _, test := range []struct {
		say, scene  string
		replies     []reply
		check, want string
	}{
		{"commit the cart as Round", "", orders("commit", "round", "cart", []string{"cart.py"}), "git log -1 --format=%s;" + edited, "Round README.md"},
		{"commit, made-up words", "", append(orders("commit", "Invented", ""), summary), "git log -1 --format=%s;" + edited, "Round the totals"},
		{"amend", "", orders("amend, reword", "", "", "last"), "git show --format=%s --name-only", "Log each refund README.md cart.py refund.py"},
		{
			"add the cart to the tax commit", "", orders("amend", "", "cart", []string{"cart.py"}, "older", "Charge sales tax"),
			"git show --format=%s --name-only HEAD~;" + edited, "Charge sales tax cart.py tax.py README.md",
		},
		{"into the one before", "", orders("amend", "", "", "older", "the commit before last"), "git show --format=%s --name-only HEAD~", "Charge sales tax README.md cart.py tax.py"},
		{"call it Log", "", orders("reword", "Log", "it", "by its place", "1"), subjects + ";" + edited, "Log Charge sales tax Retry failed payments README.md cart.py"},
		{"call the sales one Tax", "clean", orders("reword", "Tax", "sales", "Charge sales tax"), subjects, "Log each refund Tax Retry failed payments"},
		{"uncommit", "clean", orders("take_back_commits", "keep_changes", "", "2"), edited, "refund.py tax.py"},
		{"drop", "", orders("take_back_commits", "destroy_changes", "", "2"), "git log -1 --format=%s;" + edited, "Retry failed payments README.md cart.py"},
		{"revert the tax", "clean", orders("take_back_commits", "opposite_commit", "tax", "Charge sales tax"), "git log -1 --format=%s", `Revert "Charge sales tax"`},
		{"squash as Both", "clean", orders("squash, commit", "Both", "2"), "git log -2 --format=%B", "Both Retry failed payments"},
		{"discard the cart", "", orders("discard_edits", "cart", []string{"cart.py"}), edited, "README.md"},
		{"stash and go", "", orders("stash, switch_branch", "", "coupons"), branch + ";" + edited + "; git stash list | wc -l", "coupons 2"},
		{"unstash", "clean", orders("unstash"), edited, "banner.txt"},
		{"new from main", "clean", orders("create_branch", "new", "main"), branch + "; git log -1 --format=%s", "new Add a licence"},
		{"delete", "", orders("delete_branch", "experiment"), "git branch --list experiment", ""},
		{"rename to pay", "", orders("rename_branch", "pay", "this branch"), branch, "pay"},
		{"clean up", "", orders("clean_up_branches"), "git branch --merged main --format='%(refname:short)'", "main"},
		{"merge here", "clean", orders("merge", "coupons", "merge coupons into this branch"), branch + "; ls coupon.py", "payments coupon.py"},
		{"merge to main", "clean", orders("merge", "main", "merge this branch into main"), branch + "; ls tax.py", "main tax.py"},
		{"rebase", "clean", orders("rebase", "main"), "ls LICENSE", "LICENSE"},
		{"restack", "stack", orders("move_stack"), "git rev-list --count payments..main; git rev-list --count payments..receipts", "0 1"},
		{"pick from coupons", "clean", orders("cherry_pick", "", "1"), "git log -1 --format=%s", "Fix the rounding of discounts"},
		{"commit Round, push", "", orders("commit, push", "Round", ""), "git log -1 --format=%s origin/payments", "Round"},
		{"pull", "behind", orders("pull"), "ls invoice.py", "invoice.py"},
		{"tag v1", "", orders("tag", "v1"), "git tag", "v1"},
		{"undo", "conflict", orders("undo_operation"), "git status --short", ""},
		{"restack, once", "stack", orders("move_stack, rebase"), "git rev-list --count payments..receipts", "1"},
		{"go to coupons, uncommit", "clean", orders("switch_branch, take_back_commits", "coupons", "keep_changes", "", "1"), "git log -1 --format=%s", "Add coupon codes"},
		{"commit Round, merge to main", "", orders("commit, merge", "Round", "", "main", "merge this branch into main"), branch + "; ls tax.py", "main tax.py"},
		{"go to main, branch new", "clean", orders("switch_branch, create_branch", "main", "new"), branch + "; git log -1 --format=%s", "new Add a licence"},
		{"discard the basket", "", orders("discard_edits", "cart.py", []string{"cart.py"}), edited, "README.md"},
		{"push coupons", "", orders("push", "coupons"), "git log -1 --format=%s origin/coupons", "Fix the rounding of discounts"},
		{"tag main as v1", "", orders("tag", "v1", "main"), "git log -1 --format=%s v1", "Add a licence"},
		{"push, open a PR", "clean", orders("push, open_pull_request"), "git ls-remote origin 'refs/merge-requests/*' | wc -l", "1"},
		{"land", "clean", orders("land", "coupons"), "git branch --list coupons; git show main:coupon.py", "CODES = []"},
		{
			"put this on a new branch and open a pull request", "main",
			append(orders("create_branch, open_pull_request", "", ""), summary, picks("")),
			branch + "; git ls-remote origin 'refs/merge-requests/*' | wc -l; git log -1 --format=%s @{push}", "round-the-totals 1 Round the totals",
		},
	} {
		t.Run(test.say, func(t *testing.T) {
			t.Parallel()
			c := guidedIn(t, test.scene, test.replies...)
			c.ask(test.say)
			c.runTheOnePlan()
			if got := strings.Join(strings.Fields(c.Sh(test.check)), " "); got != test.want || len(c.received()) != len(test.replies) {
				t.Errorf("got %q after %d questions, want %q", got, len(c.received()), test.want)
			}
		})
	}
}

func TestAGuidedUndoTakesBackTheLastOperation(t *testing.T) {
	t.Parallel()
	c := guidedIn(t, "clean", orders("rebase, undo_operation", "last_operation")...)
	before := c.Sh("git rev-parse HEAD")
	gittest.Must(c.space.Pipeline.RunUnattended(t.Context(), plan.NewRequest("rebase", plan.Args{"target": "main"})))
	c.ask("undo the rebase")
	c.runTheOnePlan()
	c.Expect("git rev-parse HEAD", before)
}

func TestABranchIsCalledAsInTheExamplesUnlessItsNameIsAWordOfGit(t *testing.T) {
	t.Parallel()
	c := guidedIn(t, "", picks([]string{"other"}))
	c.Sh("git branch stash")
	c.try(assistant.Question{Kind: assistant.Chat, Text: "stash, then coupons到main"})
	c.expectSent("stash, then spike到develop")
}

func TestAGuidedAmendLeavesOutWhatIsUnchecked(t *testing.T) {
	t.Parallel()
	c := guidedIn(t, "", orders("amend", "", "", "last")...)
	c.space.Checked.Set(workspace.Choice{Unchecked: []git.Path{"README.md"}})
	c.ask("amend")
	c.runTheOnePlan()
	c.Expect("git diff --name-only HEAD", "README.md")
}

func TestAnAmendOffersTheSelectedCommitBesideTheLast(t *testing.T) {
	t.Parallel()
	c := guidedIn(t, "", orders("amend", "", "", "last")...)
	answer := c.do(assistant.Question{Kind: assistant.Chat, Text: "add my edits to this commit", Commit: git.Revision(c.Sh("git rev-parse HEAD~2"))})
	if len(answer.Parts) != 2 || len(c.waiting()) > 0 {
		t.Fatalf("got %+v", answer.Parts)
	}
	c.do(assistant.Question{Kind: assistant.TakeReading, Reading: answer.Parts[1].Reading.ID})
	c.runTheOnePlan()
	c.Expect("git show --format= --name-only HEAD~2", "README.md\ncart.py\npayment.py")
}

func TestAnOlderCommitGetsOnlyTheLinesThatAreChecked(t *testing.T) {
	t.Parallel()
	c := guidedIn(t, "clean", orders("amend", "", "")...)
	c.Sh("printf 'Checked\\nUnchecked\\n' >>README.md")
	user := workspacetest.User{Repo: c.Repo, Space: c.space}
	lines := user.PickLines("README.md", func(line diff.Line) bool { return line.Text == "Checked" })
	c.space.Checked.Set(workspace.Choice{Lines: []git.Lines{lines}})
	c.ask("add this to " + c.Sh("git rev-parse --short HEAD~"))
	c.runTheOnePlan()
	c.Expect("git show HEAD~:README.md; tail -1 README.md", "# The shop\nChecked\nUnchecked")
}

func TestTwoLikelyReadingsAreButtonsAndNoPlan(t *testing.T) {
	t.Parallel()
	c := guidedIn(t, "clean", picks([]string{"take_back_commits"}), picks("order"), hesitates("keep_changes", "destroy"), picks(""), picks("1"))
	answer := c.ask("get rid of the last commit")
	if len(answer.Parts) != 2 || len(c.space.Plans.List()) > 0 || len(c.received()) != 5 {
		t.Fatalf("got %+v after %d questions", answer.Parts, len(c.received()))
	}
	c.do(assistant.Question{Kind: assistant.TakeReading, Reading: answer.Parts[1].Reading.ID})
	c.runTheOnePlan()
	c.Expect("git status --short; git log -1 --format=%s", "Charge sales tax")
	c.expectError(assistant.Question{Kind: assistant.TakeReading, Reading: "other"}, assistant.ErrNoReading)
}

func TestAQuestionThatNamesAChangeIsAnsweredAndMakesNoPlan(t *testing.T) {
	t.Parallel()
	c := guidedIn(t, "", picks([]string{"delete_branch"}), picks("question"), picks("experiment"), says("It is not merged."))
	answer := c.ask("is it safe to delete experiment?")
	if len(answer.Parts) != 2 || answer.Parts[0].Text != "It is not merged." || answer.Parts[1].Reading == nil || len(c.space.Plans.List()) > 0 {
		t.Errorf("got %+v", answer.Parts)
	}
	c.expectSent("Try another database")
}

func TestAGuidedQuestionGetsItsFacts(t *testing.T) {
	t.Parallel()
	for topic, test := range map[string]struct {
		more []any
		sent []string
	}{
		"ask_overview": {nil, []string{`"feature/dark-mode"`, "half-done banner", "not pushed to origin/payments: 2", "!round("}},
		"ask_edits":    {nil, []string{"+    return round("}},
		"ask_commit":   {[]any{"dark", "Add a dark theme"}, []string{"+body {"}},
		"ask_branch":   {[]any{"coupons"}, []string{"Fix the rounding of discounts"}},
		"ask_code":     {[]any{"RATE", "refund.py"}, []string{"RATE = 0.2", "LOG = True", "MAX_RETRIES = 7"}},
		"ask_agent":    {[]any{"since yesterday"}, []string{"None have been recorded"}},
	} {
		t.Run(topic, func(t *testing.T) {
			t.Parallel()
			replies := []reply{picks([]string{topic})}
			for _, value := range test.more {
				replies = append(replies, picks(value))
			}
			c := guidedIn(t, "", append(replies, says("So."))...)
			if answer := c.ask("tell me of the payment"); wordsOf(answer) != "So." || len(c.space.Plans.List()) > 0 {
				t.Errorf("got %+v", answer.Parts)
			}
			c.expectSent(test.sent...)
		})
	}
}

func TestAGuidedQuestionIsToldWhatAPullWouldBring(t *testing.T) {
	t.Parallel()
	c := guidedIn(t, "behind", picks([]string{"ask_overview"}), says("So."))
	c.ask("what is new?")
	c.expectSent("Send invoices by mail")
}

func TestWhatCannotBeToldIsSaidAndMakesNoPlan(t *testing.T) {
	t.Parallel()
	for want, replies := range map[fault.Code][]reply{
		guide.ErrWhichBranch: orders("delete_branch", "none of these"),
		guide.ErrWhichCommit: orders("take_back_commits", "destroy_changes", "login", "none of these"),
		guide.ErrOffForm:     orders("delete_branch", "made-up"),
		guide.ErrNoName:      orders("tag", "v9"),
		guide.ErrNoMessage:   orders("reword", ""),
		guide.ErrNoIntent:    orders("commit, other"),
	} {
		t.Run(string(want), func(t *testing.T) {
			t.Parallel()
			c := guidedIn(t, "", replies...)
			if c.expectError(said("do it"), want); len(c.space.Plans.List()) > 0 {
				t.Error("it made a plan")
			}
		})
	}
}

func TestAWordSuchAsItMeansWhatWasJustSpokenOf(t *testing.T) {
	t.Parallel()
	c := guidedIn(t, "", append([]reply{picks([]string{"ask_advice"}), says("It is yours.")}, orders("delete_branch", "none of these", "experiment")...)...)
	c.ask("whose is the branch experiment?")
	c.ask("delete it")
	c.expectSent("whose is the branch experiment?\nIt is yours.\ndelete it")
}

func TestOfManyBranchesTheLikeliestAreOffered(t *testing.T) {
	t.Parallel()
	c := guidedIn(t, "clean", orders("switch_branch", "feature/dark-mode")...)
	c.Sh("git commit -q --allow-empty -m Newer; seq -f 'create refs/heads/topic-%g HEAD' 500 | git update-ref --stdin")
	c.setup.Budget.ContextTokens = 4096
	c.ask("go to the Dark Mode one")
	c.expectSent("!topic-99")
	c.runTheOnePlan()
}

func TestAServerThatRefusesToolsOrFormsIsStillGuided(t *testing.T) {
	t.Parallel()
	replies := orders("stash", "")
	var asked atomic.Int32
	picky := server{
		call: func(w http.ResponseWriter, r request) { replies[asked.Add(1)-1](w, r) },
		refusal: func(r request) string {
			return cmp.Or(refusesIf(`"tools"`, "tiny does not support tools")(r), refusesIf(`"(temperature|response_format)"`, "Unknown")(r))
		},
	}
	c := guidedIn(t, "", picky.serve)
	c.setup.IsGuided = false
	if !hasNotice(c.ask("stash"), "no_tools") {
		t.Error("the user was not told")
	}
	c.runTheOnePlan()
}

func TestAGuidedChatSendsNoSecret(t *testing.T) {
	t.Parallel()
	c := guidedIn(t, "", slices.Concat(orders("take_back_commits", "opposite_commit", "it", "Charge sales tax"), []reply{picks([]string{"ask_edits"}), says("So.")})...)
	c.Sh("echo DB_PASSWORD=FAKE-SECRET-pasted >.env; git commit -qam 'Use FAKE-SECRET-pasted'; echo FAKE-SECRET-pasted >>cart.py")
	c.ask("revert it")
	c.ask("what is new?")
	for _, sent := range c.received() {
		if strings.Contains(sent.body, "FAKE-SECRET") {
			t.Errorf("sent %s", sent.body)
		}
	}
}
