package assistant_test

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"belay/backend/agent/assistant"
	"belay/backend/agent/llm"
	"belay/backend/agent/tools"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/plan"
)

func TestAPlanBecomesACardAndTheModelLearnsHowItEnded(t *testing.T) {
	t.Parallel()
	c := startChat(t, calls("create_operation_plan", `{"action":"reset_hard","target":"HEAD~2"}`), says("Here it is."))
	answer := c.ask("throw away my last two commits")
	if len(answer.Parts) != 3 || !answer.Parts[0].ToolUse.Done || answer.Parts[2].Text != "Here it is." {
		t.Fatalf("got %+v", answer)
	}
	if received := c.received(); !slices.Equal(answer.Sent, []string{received[0].body, received[1].body}) {
		t.Errorf("the user is shown %q", answer.Sent)
	}
	fresh := gittest.Must(c.space.Pipeline.Refresh(t.Context(), answer.Parts[1].PlanID, plan.Edits{}))
	gittest.Must(c.space.Plans.Decline(fresh.ID, "Keep one"))
	c.do(assistant.Question{Kind: assistant.Chat, Text: "and this?", Commit: "abc1234", Path: "1.txt"})
	c.expectSent("last two commits", "is now: declined", "Keep one", `commit is "abc1234"`, `file is "1.txt"`)
}

func TestRetryReplacesTheLastTurn(t *testing.T) {
	t.Parallel()
	c := startChat(t, says("First answer."), says("Poor answer."), says("Better."))
	c.ask("one")
	for range 2 {
		c.do(assistant.Question{ID: "same", Kind: assistant.Chat, Text: "two"})
	}
	c.expectSent("First answer.", "!Poor answer.")
}

func TestOnlyRealCommitsAndPathsAreLinked(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 1)
	id := git.Hash(repo.Sh("git rev-parse HEAD"))
	answer := chatIn(repo, says("提交"+id.Short()+"改了count.txt。See `1.txt`, not `made/up.go` or 1234abc.")).ask("what?")
	if want := []assistant.Link{{Text: id.Short(), Commit: id}, {Text: "count.txt"}, {Text: "1.txt"}}; !slices.Equal(answer.Links, want) {
		t.Errorf("got %+v", answer.Links)
	}
}

func TestABranchSwitchIsNoticedAndEndingStopsAnAnswer(t *testing.T) {
	t.Parallel()
	c := startChat(t, stalls)
	answer := c.Ask(t.Context(), said("hello"), c.setup, func(assistant.Answer) {
		c.Sh("git commit -q --allow-empty -m More")
		wasMoved := c.HasMoved(t.Context())
		if c.Sh("git switch -qc other"); wasMoved || !c.HasMoved(t.Context()) {
			t.Error("only a switch is a move")
		}
		c.End()
	})
	if answer.Parts[0].Text != "So far" || answer.Error.Code != fault.Cancelled {
		t.Errorf("got %+v", answer)
	}
}

func TestEachFailureHasItsOwnSentence(t *testing.T) {
	t.Parallel()
	for want, reply := range map[fault.Code]reply{
		llm.ErrKeyRefused:     answers(http.StatusUnauthorized, `{"error":{"message":"Bad key the-key"}}`),
		llm.ErrNotFound:       answers(http.StatusNotFound, "404 page not found"),
		llm.ErrRateLimited:    answers(http.StatusTooManyRequests, "{}"),
		llm.ErrRefused:        answers(http.StatusBadRequest, `{"error":"no"}`),
		llm.ErrServerFailed:   answers(http.StatusBadGateway, "<html>"),
		llm.ErrNotAModel:      answers(http.StatusTemporaryRedirect, "<html>Sign in</html>"),
		llm.ErrUnreachable:    func(http.ResponseWriter, request) { panic(http.ErrAbortHandler) },
		assistant.ErrNoAnswer: says("<think>Hmm.</think>"),
		llm.ErrLooping:        calls("get_repository_status", ""),
	} {
		c := startChat(t, reply)
		if got := c.expectError(said("hello"), want).Error; strings.Contains(got.Detail, "the-key") || len(c.received()) > 4 {
			t.Errorf("got %#v after %d requests", got, len(c.received()))
		}
	}
}

func TestAnAnswerThatBreaksOffIsKeptAndRunsNoTool(t *testing.T) {
	t.Parallel()
	const start, call = `{"content":"So far"}`, `{"tool_calls":[{"id":"1","function":{"name":"git","arguments":"{}"}}]}`
	for want, reply := range map[fault.Code]reply{
		llm.ErrCutOff:    events(delta(start), delta(call)),
		llm.ErrOutOfRoom: streams("length", start, call),
		llm.ErrMidStream: events(delta(start), delta(call), `data: {"error":{"message":"Provider gone"}}`),
		llm.ErrLooping:   says("So far" + strings.Repeat(", and so on", 200)),
		llm.ErrStalled:   stalls,
	} {
		c := startChat(t, reply, says("Fine."))
		if want == llm.ErrStalled {
			c.setup.Budget.NextWord = time.Millisecond
		}
		if answer := c.expectError(said("hello"), want); len(answer.Parts) != 1 || !strings.HasPrefix(answer.Parts[0].Text, "So far") {
			t.Errorf("%s: got %+v", string(want), answer.Parts)
		}
		c.setup.Budget.NextWord = time.Hour
		c.ask("go on")
		c.expectSent("hello", "So far")
	}
}

func TestABadCallIsExplainedToTheModel(t *testing.T) {
	t.Parallel()
	c := startChat(t, calls("delete_all", "{}"), calls("read_file", `{"filePath":`), says("Sorry."))
	if answer := c.ask("hello"); !answer.Parts[0].ToolUse.Failed || !answer.Parts[1].ToolUse.Failed {
		t.Errorf("got %+v", answer)
	}
	c.expectSent("unknown_tool", "bad_arguments")
	if strings.Contains(c.last().body, `{\"filePath\":"`) {
		t.Error("the broken JSON was sent back")
	}
}

func TestEachBudgetEndsAnAnswer(t *testing.T) {
	t.Parallel()
	neverDone := func(w http.ResponseWriter, r request) {
		calls("list_files", fmt.Sprintf(`{"skip":%d}`, len(r.Messages)))(w, r)
	}
	for _, test := range []struct {
		limit    func(*assistant.Budget)
		want     fault.Code
		requests int
	}{
		{func(b *assistant.Budget) { b.Rounds = 2 }, assistant.ErrTooManyCalls, 2},
		{func(b *assistant.Budget) { b.ToolCalls = 3 }, assistant.ErrTooManyCalls, 4},
		{func(b *assistant.Budget) { b.Time = 0 }, assistant.ErrOutOfTime, 0},
	} {
		c := startChat(t, neverDone)
		test.limit(&c.setup.Budget)
		if c.expectError(said("hello"), test.want); len(c.received()) != test.requests {
			t.Errorf("%s came after %d requests", string(test.want), len(c.received()))
		}
	}
}

func TestOldResultsGoFirstThenOldTurns(t *testing.T) {
	t.Parallel()
	c := startChat(t, calls("read_file", `{"filePath":"a.txt"}`), says("About a."), calls("read_file", `{"filePath":"b.txt"}`), says("About b."))
	c.setup.Budget.ContextTokens = 4096
	c.Write("a.txt", strings.Repeat("apples grow ", 150))
	c.Write("b.txt", strings.Repeat("berries grow ", 150))
	if hasNotice(c.ask("read a"), "trimmed") {
		t.Error("all of it fits")
	}
	c.Write("b.txt", strings.Repeat("berries grow ", 250))
	if !hasNotice(c.ask("read b"), "trimmed") {
		t.Error("the user was not told")
	}
	c.expectSent("read a", "About a.", "!apples", "left out to save room", "berries", "!was cut")
	if len(c.last().Tools) != len(tools.Table{}.Tools())+2 {
		t.Errorf("only %+v were offered", c.last().Tools)
	}
	c.ask(strings.Repeat("long ", 900))
	c.expectSent("!read a")
	c.expectError(said(strings.Repeat("长", 5000)), assistant.ErrNoRoom)
}

func TestTooLongAMessageIsRefusedBeforeItIsSent(t *testing.T) {
	t.Parallel()
	c := startChat(t, says("Hello."))
	if c.expectError(said(strings.Repeat("字", 50_001)), assistant.ErrTooLong); len(c.received()) > 0 {
		t.Error("it was sent")
	}
}

func TestTheUserIsToldWhyAPlanIsRefusedButNotHowToCallATool(t *testing.T) {
	t.Parallel()
	for call, want := range map[[2]string]fault.Code{
		{"delete_all", "{}"}:                                                  "",
		{"read_file", `{"filePath":"none.txt"}`}:                              "",
		{"create_operation_plan", `{"action":"explode"}`}:                     "",
		{"create_operation_plan", `{"action":"merge","paths":["a"]}`}:         "",
		{"create_operation_plan", `{"action":"branch_create","name":"main"}`}: "name_taken",
	} {
		use := startChat(t, calls(call[0], call[1]), says("Sorry.<tool_call>{broken")).ask("hello")
		got := cmp.Or(use.Parts[0].ToolUse.Error, new(fault.Error)).Code
		if !use.Parts[0].ToolUse.Failed || got != want || lastPart(use).Text != "Sorry." {
			t.Errorf("%s: got %q and %+v", call, string(got), use.Parts)
		}
	}
}

func TestAQuestionThatFailedIsSentWithTheNext(t *testing.T) {
	t.Parallel()
	c := startChat(t, answers(http.StatusBadRequest, "{}"), says("Fine."))
	c.expectError(said("delete the branch old"), llm.ErrRefused)
	c.ask("try again")
	c.expectSent("delete the branch old", "try again")
}

func TestRetryAndANewChatWithdrawAWaitingPlan(t *testing.T) {
	t.Parallel()
	propose := calls("create_operation_plan", `{"action":"reset_soft","target":"HEAD~"}`)
	c := startChat(t, propose, says("Here."), propose, says("Here."), propose, says("Here."))
	expectCancelled := func(id plan.ID) {
		t.Helper()
		if ended := gittest.Must(c.space.Plans.Wait(t.Context(), id)); ended.Status != plan.Cancelled {
			t.Errorf("it is %s", ended.Status)
		}
	}
	earlier := c.ask("one").Parts[1].PlanID
	again := assistant.Question{ID: "same", Kind: assistant.Chat, Text: "two"}
	retried := gittest.Must(c.space.Pipeline.Refresh(t.Context(), c.do(again).Parts[1].PlanID, plan.Edits{}))
	last := c.do(again).Parts[1].PlanID
	if expectCancelled(retried.ID); len(c.waiting()) != 2 {
		t.Errorf("got %+v", c.waiting())
	}
	c.End()
	expectCancelled(earlier)
	expectCancelled(last)
}

func TestTheModelLearnsOfAnUndoAndOfARedo(t *testing.T) {
	t.Parallel()
	c := startChat(t, calls("create_operation_plan", `{"action":"branch_create","name":"new"}`), says("Here."))
	ran := gittest.Must(c.space.Pipeline.Approve(t.Context(), c.ask("branch").Parts[1].PlanID, true))
	undo := gittest.Must(c.space.Pipeline.RunUnattended(t.Context(), plan.NewRequest("undo", nil)))
	c.ask("is it there?")
	c.expectSent("the user has undone it", "!is now: completed")

	gittest.Must(c.space.Pipeline.RunUnattended(t.Context(), plan.NewRequest("undo", plan.Args{"target": undo.Result.RecoveryPoint})))
	if c.space.Pipeline.IsUndone(ran) {
		t.Error("it stands again")
	}
}
