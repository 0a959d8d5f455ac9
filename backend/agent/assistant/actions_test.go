package assistant_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"belay/backend/agent/assistant"
	"belay/backend/agent/llm"
	"belay/backend/agent/policy"
	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/workspace"
)

var commitMessage = assistant.Question{Kind: assistant.CommitMessage}

func (c *chat) expectOneRequestWithNoTool() {
	c.T.Helper()
	if received := c.received(); len(received) != 1 || len(received[0].Tools) > 0 {
		c.T.Errorf("got %+v", received)
	}
}

func TestADraftIsOfExactlyWhatIsChecked(t *testing.T) {
	t.Parallel()
	c := startChat(t, says("Add files\n\n- One\n- Two"))
	c.Sh(`for n in $(seq 10 22); do echo "content $n" >file$n.txt; done; echo KEY=FAKE-SECRET >.env; printf '\0' >a.png
		echo unwanted >unchecked.txt; git add unchecked.txt`)
	c.space.Checked.Set(workspace.Choice{Unchecked: []git.Path{"unchecked.txt"}})
	before := c.Bytes()
	answer := c.do(commitMessage)
	c.expectOneRequestWithNoTool()
	c.expectSent("Commit 3\n---\nCommit 2", "+an uncommitted line", "content 20", `added "file22.txt"`, "!content 21", "!unchecked", "!FAKE-SECRET")
	if got := fmt.Sprint(answer.LeftOut); got != "[{.env withheld} {a.png skipped} {file21.txt skipped} {file22.txt skipped}]" {
		t.Errorf("left out %s", got)
	}
	c.ExpectState("after a draft", before, c.Bytes())
	want := assistant.Draft{Summary: "Add files", Description: "- One\n- Two", Tree: git.Hash(c.Sh("git add -A; git rm -qf unchecked.txt; git write-tree")), IsWhole: true}
	if got := *lastPart(answer).Draft; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	c.Sh("git reset -q --hard")
	c.expectError(commitMessage, assistant.ErrNothingChecked)
}

func TestADraftLosesAModelsWrapping(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"fix: Retry\n- Twice", "```text\nfix: Retry\n\n- Twice\n```\nHope it helps!", "Here is the commit message:\n\n```\nfix: Retry\n\n- Twice\n```",
		"**Summary:** fix: Retry\n\n**Description:**\n- Twice", "<think>\nHmm\n</think>\n\n\"fix: Retry\"\r\n\r\n- Twice\r\n", "# fix: Retry\n\n- Twice",
	} {
		if draft := lastPart(startChat(t, says(text)).do(commitMessage)).Draft; draft.Summary != "fix: Retry" || draft.Description != "- Twice" {
			t.Errorf("%q: got %+v", text, draft)
		}
	}
}

func TestAskingTheChatForAMessageGivesADraftAndNoPlan(t *testing.T) {
	t.Parallel()
	c := startChat(t, calls("draft_commit_message", "{}"), says("修改计数"), says("好。"))
	if answer := c.ask("用中文写提交信息"); len(answer.Parts) != 1 || answer.Parts[0].Draft.Summary != "修改计数" || len(c.space.Plans.List()) > 0 {
		t.Errorf("got %+v", answer)
	}
	c.expectSent("+an uncommitted line", "用中文写提交信息")
	c.ask("谢谢")
	c.expectSent("修改计数")
}

func TestExplanationsGetTheirDataAndTheInterfacesLanguage(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		assistant.Question
		sent []string
	}{
		{assistant.Question{Kind: assistant.ExplainCommit, Commit: "HEAD~", Language: "zh-CN"}, []string{"Commit 2", "-1\n+2", "b/2.txt", "简体中文"}},
		{assistant.Question{Kind: assistant.ExplainDiff, Commit: "HEAD~", Path: "count.txt"}, []string{"-1\n+2", "!2.txt", "in English"}},
		{assistant.Question{Kind: assistant.ExplainDiff, Path: "count.txt"}, []string{"-3\n+an uncommitted line"}},
	} {
		c := startChat(t, says("It counts."))
		c.do(test.Question)
		c.expectOneRequestWithNoTool()
		c.expectSent(test.sent...)
	}
}

func TestAnalysingASyncOnlyFetches(t *testing.T) {
	t.Parallel()
	c := chatIn(gittest.Awkward(t, "stale-remote"), streams("stop", `{"content":"Pull."}`,
		`{"tool_calls":[{"function":{"name":"create_operation_plan","arguments":{"action":"sync_merge"}}}]}`))
	head := c.Sh("git rev-parse HEAD")
	c.do(assistant.Question{Kind: assistant.AnalyseSync})
	c.expectOneRequestWithNoTool()
	c.expectSent(`1 commits ahead of "origin/main", and 1 behind`, "Write ours.txt")
	if c.Expect("git rev-parse HEAD", head); len(c.space.Plans.List()) > 0 {
		t.Error("it made a plan")
	}
	startChat(t).expectError(assistant.Question{Kind: assistant.AnalyseSync}, assistant.ErrNoUpstream)
}

func TestASplitIsOnePlanWhoseMessagesCanBeEditedAndOneUndo(t *testing.T) {
	t.Parallel()
	c := startChat(t, says("Sure:\n```json\n"+`{"commits":[{"message":"Move","paths":["./moved.txt","unchecked.txt","made-up.txt"]},
		{"message":"Nothing","paths":["moved.txt"]},{"message":"Count","paths":["count.txt"]}]}`+"\n```"), says("I cannot."))
	c.Sh("mv 1.txt moved.txt; echo a >unchecked.txt; echo b >forgotten.txt")
	c.space.Checked.Set(workspace.Choice{Unchecked: []git.Path{"unchecked.txt"}})
	before := c.State()
	answer := c.do(assistant.Question{Kind: assistant.SplitCommits})
	c.expectOneRequestWithNoTool()
	if !hasNotice(answer, "ungrouped") {
		t.Error("the user was not told of forgotten.txt")
	}
	c.expectError(assistant.Question{Kind: assistant.SplitCommits}, assistant.ErrNoGroups)

	pipeline, first := c.space.Pipeline, lastPart(answer).PlanID
	edited := gittest.Must(pipeline.Refresh(t.Context(), first, plan.Edits{Messages: []string{"Move the first", "Count"}}))
	if _, err := pipeline.Approve(t.Context(), first, false); !errors.Is(err, plan.ErrNotWaiting) {
		t.Errorf("the first plan: %v", err)
	}
	gittest.Must(pipeline.Approve(t.Context(), edited.ID, false))
	c.Expect("git log -2 --format=%s --name-status", "Count\n\nM\tcount.txt\nMove the first\n\nR100\t1.txt\tmoved.txt")
	gittest.Must(pipeline.RunUnattended(t.Context(), plan.NewRequest("undo", nil)))
	c.ExpectState("after one undo", before, c.State())
}

func TestASuggestionIsADiffAndWritesNothing(t *testing.T) {
	t.Parallel()
	c := startChat(t, says("Main has\n```\ntries = 3\n```\nSo:\n````go\ntries = 3\nwait = 2\n````\nDone."), says("Keep both."))
	block := assistant.Block{
		Before: "func retry() {\n", After: "}\n", Base: "far away\nfunc retry() {\ntries = 1\n}\n",
		Ours: assistant.Side{Name: "main", Text: "tries = 3\n"}, Theirs: assistant.Side{Name: "slow", Text: "tries = 1\nwait = 2\n"},
	}
	suggest := assistant.Question{Kind: assistant.Suggest, Path: "count.txt", Block: &block}
	answer := c.do(suggest)
	c.expectSent("changed them:\n```\ntries = 1\n```", "The side \"slow\":\n```\ntries = 1\nwait = 2\n```", "!far away")
	if got := lastPart(answer).Resolution; got.Text != "tries = 3\nwait = 2\n" || got.Diff.Removed != 1 || strings.Contains(answer.Parts[0].Text, "wait") {
		t.Errorf("got %+v", got)
	}
	c.expectError(suggest, assistant.ErrNoResolution)

	block.Ours.Text = "db = postgres://app:hunter2@db\n"
	c.expectError(suggest, assistant.ErrBlockRedacted)
	block.Ours.Text, c.setup.Budget.ContextTokens = strings.Repeat("too long\n", 2000), 4096
	c.expectError(suggest, assistant.ErrNoRoom)
	c.Write(".env", "")
	suggest.Path = ".env"
	c.expectError(suggest, policy.ErrSecret)
}

func TestADraftForAnAmendCoversTheLastCommit(t *testing.T) {
	t.Parallel()
	c := startChat(t, says("Count further"))
	amending := assistant.Question{Kind: assistant.CommitMessage, IsAmending: true}
	if !lastPart(c.do(amending)).Draft.Amends {
		t.Error("it does not say what it is for")
	}
	c.expectSent("some of these changes:\n```\nCommit 3", "b/3.txt", "-2\n+an uncommitted line")

	c.Sh("git checkout -q .; git reset -q --hard HEAD~2")
	c.do(amending) // with nothing checked, and no parent
	c.expectSent("b/1.txt")
}

func TestADraftThatWasCutOffIsNotWhole(t *testing.T) {
	t.Parallel()
	c := startChat(t, streams("length", `{"content":"Count fur"}`))
	if draft := lastPart(c.expectError(commitMessage, llm.ErrOutOfRoom)).Draft; draft.IsWhole || draft.Summary != "Count fur" {
		t.Errorf("got %+v", draft)
	}
}
