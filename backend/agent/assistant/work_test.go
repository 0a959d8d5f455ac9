package assistant_test

import (
	"fmt"
	"testing"
	"time"

	"belay/backend/agent/assistant"
	"belay/backend/agent/tools"
	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/review"
	"belay/backend/review/record"
)

// underReview gives a linked worktree some work, and returns that as the window would.
func (c *chat) underReview(script string) (*tools.Work, review.Request) {
	folder := git.Path(c.Sh("git worktree add -q -b topic ../topic; cd ../topic; pwd -P"))
	c.Sh("cd ../topic; " + script)
	request := review.Request{Worktree: folder}
	read := gittest.Must(c.space.Reviews.Read(c.T.Context(), request))
	return &tools.Work{Name: read.Name, Worktree: folder, From: read.Ends.From, To: read.Ends.To, Head: read.Head}, request
}

func TestASummaryHasCommittedAndUncommittedWorkButNoSecret(t *testing.T) {
	t.Parallel()
	c := startChat(t, says("It pays."))
	work, _ := c.underReview(`echo committed >a.txt; git add -A; git commit -qm A
		echo DB_PASSWORD=FAKE-SECRET-pasted >.env; echo 'pay("FAKE-SECRET-pasted")' >b.js`)
	answer := c.do(assistant.Question{Kind: assistant.SummariseWork, Work: work})
	c.expectOneRequestWithNoTool()
	c.expectSent("+committed", `+pay("[REDACTED]")`, "!FAKE-SECRET", "!an uncommitted line")
	if fmt.Sprint(answer.LeftOut) != "[{.env withheld}]" {
		t.Errorf("left out %v", answer.LeftOut)
	}
	work.From = work.To
	c.expectError(assistant.Question{Kind: assistant.SummariseWork, Work: work}, assistant.ErrNoWork)
}

func TestASuggestedCommentIsOnALineThatTheWorkAdds(t *testing.T) {
	t.Parallel()
	c := startChat(t, says(`{"comments":[{"line":1,"text":"On old code"},{"line":3,"text":"Zero?"}]}`), says(`{"comments":[]}`))
	work, request := c.underReview("printf 'fine\\n1 / n\\n' >>count.txt; echo a >lock.json; echo KEY=FAKE-SECRET >.env")
	suggest := assistant.Question{Kind: assistant.SuggestComments, Work: work, Skip: []git.Path{"lock.json"}}
	answer := c.do(suggest)
	c.expectSent("  3\n+2 fine\n+3 1 / n", "!FAKE-SECRET")
	if len(answer.Parts) != 1 || fmt.Sprint(answer.LeftOut) != "[{.env withheld} {lock.json skipped}]" {
		t.Fatalf("got %+v", answer)
	}
	if threads := gittest.Must(c.space.Reviews.Read(t.Context(), request)).Threads; len(threads) > 0 {
		t.Error("it was stored before the user kept it")
	}

	// The agent writes on before the user keeps it.
	c.Sh("sed -i '1i top' ../topic/count.txt")
	offered := answer.Parts[0].Comment
	spot := review.Spot{Path: offered.Path, Line: offered.Line, Version: &offered.Version}
	gittest.Must(c.space.Reviews.Begin(t.Context(), request, spot, offered.Text, record.Draft))
	if kept := gittest.Must(c.space.Reviews.Read(t.Context(), request)).Threads[0]; kept.Line != 4 || kept.Code[0] != offered.Code {
		t.Errorf("got %+v", kept)
	}
	if !hasNotice(c.do(suggest), "no_comments") {
		t.Error("an empty answer says nothing")
	}
}

func TestTheChatTellsWhatAnAgentHasDoneSinceSomeTime(t *testing.T) {
	t.Parallel()
	since := func(ago time.Duration) reply {
		return calls("summarise_recent_work", fmt.Sprintf(`{"since":%q}`, time.Now().Add(-ago).Format("2006-01-02 15:04")))
	}
	c := startChat(t, since(time.Hour), says("It added postage."), since(-time.Hour), says("Nothing."))
	c.agentWrites("Work out the postage", "echo 'RATE = 5' >shipping.py")
	c.Write("own.txt", "by hand\n")
	gittest.Must(c.space.Points.SaveAutomatically(t.Context()))
	if answer := c.ask("what did the agent change since lunch?"); wordsOf(answer) != "It added postage." || !hasNotice(answer, "since") {
		t.Errorf("got %+v", answer)
	}
	c.expectSent(`"codex"`, "Work out the postage", "+RATE = 5", "since lunch", "!by hand")
	c.ask("and after that?")
	c.expectSent("None have been recorded", "!RATE")
}
