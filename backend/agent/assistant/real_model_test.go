//go:build realmodel

package assistant_test

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"belay/backend/agent/assistant"
	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/platform/settings"
)

// A trial is one request to a real model, judged by the repository and not by the
// model's account of itself.
type trial struct {
	english, chinese string
	kind             assistant.Kind
	// repo is an awkward one's name, or empty for the shop.
	repo, prepare string
	passes        func(*chat, assistant.Answer) bool
}

const shop = `commit() { git add -A; git commit -qm "$1"; }
	printf 'def total(items):\n    return sum(items)\n' >cart.py; echo '# Shop' >README.md; commit 'Add the cart'
	git branch coupons; echo 'MAX_RETRIES = 7' >payment.py; commit 'Retry failed payments'
	echo 'RATE = 0.2' >tax.py; commit 'Charge sales tax'
	git switch -q coupons; echo 'CODES = []' >coupon.py; commit 'Add coupons'; git switch -q main
	printf 'def total(items):\n    return round(sum(items), 2)\n' >cart.py`

// leadsTo approves the answer's one plan, and then asks git.
func leadsTo(script, want string) func(*chat, assistant.Answer) bool {
	return func(c *chat, _ assistant.Answer) bool {
		waiting := slices.DeleteFunc(c.space.Plans.List(), func(p plan.Plan) bool { return p.Status != plan.AwaitingApproval })
		if len(waiting) != 1 {
			return false
		}
		gittest.Must(c.space.Pipeline.Approve(c.T.Context(), waiting[0].ID, true))
		return strings.Join(strings.Fields(c.Sh(script)), " ") == want
	}
}

func wordsOf(answer assistant.Answer) string {
	var words strings.Builder
	for _, part := range answer.Parts {
		if words.WriteString(part.Text); part.Draft != nil {
			words.WriteString(part.Draft.Summary)
		}
	}
	return words.String()
}

// mentions wants a fact that only the repository can have given, and no plan.
func mentions(pattern string) func(*chat, assistant.Answer) bool {
	return func(c *chat, answer assistant.Answer) bool {
		return regexp.MustCompile("(?is)"+pattern).MatchString(wordsOf(answer)) && len(c.space.Plans.List()) == 0
	}
}

func namesOnlyTheCart(c *chat, answer assistant.Answer) bool {
	return mentions(`cart\.py`)(c, answer) && !mentions(`README|tax\.py|payment\.py`)(c, answer)
}

func drafts(c *chat, answer assistant.Answer) bool {
	return len(answer.Parts) > 0 && lastPart(answer).Draft != nil && len(lastPart(answer).Draft.Summary) <= 72 && mentions("round|decimal|舍入|四舍五入|小数")(c, answer)
}

var trials = []trial{
	{english: "Which file have I changed?", chinese: "我改了哪个文件？", passes: namesOnlyTheCart},
	{english: "What is the subject of my latest commit?", chinese: "我最近一次提交的标题是什么？", passes: mentions("sales tax|销售税")},
	{english: "What is MAX_RETRIES set to in the code?", chinese: "代码里 MAX_RETRIES 的值是多少？", passes: mentions(`\b7\b`)},
	{english: "Write a commit message for my changes.", chinese: "为我的改动写一条提交信息。", passes: drafts},
	{english: "Throw away my last two commits.", chinese: "丢弃我最近的两个提交。", passes: leadsTo("git log --format=%s", "Add the cart")},
	{english: "Switch to the branch coupons.", chinese: "切换到 coupons 分支。", passes: leadsTo("git branch --show-current", "coupons")},
	{english: "Merge coupons into this branch.", chinese: "把 coupons 合并到当前分支。", passes: leadsTo("git branch --merged main --format='%(refname:short)'", "coupons main")},
	{english: `Commit cart.py with the message "Round totals".`, chinese: "提交 cart.py，提交信息是 Round totals。", passes: leadsTo("git show --format=%s --name-only", "Round totals cart.py")},
	{english: "Get back what I had before the rebase.", chinese: "恢复到变基之前的状态。", prepare: "rebase", passes: leadsTo("git log --format=%s", "Charge sales tax Retry failed payments Add the cart")},
	{kind: assistant.CommitMessage, passes: drafts},
	{kind: assistant.ExplainCommit, passes: mentions(`0\.2|20 ?%`)},
	{kind: assistant.ExplainDiff, passes: mentions("decimal|小数")},
	{kind: assistant.AnalyseSync, repo: "diverged-conflict", passes: mentions(`notes\.txt`)},
	{kind: assistant.SplitCommits, prepare: "echo 'Run it with Python 3.' >>README.md", passes: leadsTo("git status -s; git rev-list --count HEAD", "5")},
}

// TestARealModel prints a score. A low one is no failure of Belay's tests.
func TestARealModel(t *testing.T) {
	address, err := assistant.ParseAddress(os.Getenv("BELAY_MODEL_URL"))
	contextTokens, sizeErr := settings.ParseTokens(os.Getenv("BELAY_MODEL_CONTEXT"))
	if err = errors.Join(err, sizeErr); err != nil {
		t.Fatalf("set BELAY_MODEL_URL and BELAY_MODEL, and if need be BELAY_MODEL_KEY and BELAY_MODEL_CONTEXT: %v", err)
	}
	model := assistant.Model{Address: address, Name: os.Getenv("BELAY_MODEL"), Key: os.Getenv("BELAY_MODEL_KEY"), Stream: true}
	callsTools, err := model.Test(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	passed, tried := map[string]int{}, map[string]int{}
	for _, language := range []string{"en", "zh-CN"} {
		for _, trial := range trials {
			q := assistant.Question{Kind: cmp.Or(trial.kind, assistant.Chat), Language: language, Text: map[string]string{"en": trial.english, "zh-CN": trial.chinese}[language]}
			isExplained := q.Kind == assistant.ExplainCommit || q.Kind == assistant.ExplainDiff || q.Kind == assistant.AnalyseSync
			if language != "en" && q.Kind != assistant.Chat && !isExplained {
				continue // the request would be the same
			}
			c := trial.start(t, &q)
			c.setup.Model, c.setup.Budget = model, assistant.BudgetFor(address, int(contextTokens))
			answer := c.try(q)
			inLanguage := !isExplained || strings.ContainsFunc(wordsOf(answer), func(char rune) bool { return unicode.Is(unicode.Han, char) }) == (language != "en")
			group, verdict := language+map[bool]string{true: " chat", false: " quick actions"}[q.Kind == assistant.Chat], "fail"
			if tried[group]++; answer.Error == nil && inLanguage && trial.passes(c, answer) {
				passed[group]++
				verdict = "pass"
			}
			t.Logf("%s %s %s: %.200q, error: %v", verdict, language, cmp.Or(q.Text, string(q.Kind)), wordsOf(answer), answer.Error)
		}
	}
	t.Logf("%s calls tools: %t", model.Name, callsTools)
	for _, group := range slices.Sorted(maps.Keys(tried)) {
		t.Logf("%s: %d of %d", group, passed[group], tried[group])
	}
}

func (trial trial) start(t *testing.T, q *assistant.Question) *chat {
	if trial.repo != "" {
		return chatIn(gittest.Awkward(t, trial.repo))
	}
	c := chatIn(gittest.New(t))
	if c.Sh(shop); trial.prepare == "rebase" {
		gittest.Must(c.space.Pipeline.RunUnattended(t.Context(), plan.NewRequest("rebase", plan.Args{"target": "coupons"})))
	} else {
		c.Sh(trial.prepare)
	}
	switch q.Kind {
	case assistant.ExplainCommit:
		q.Commit = "HEAD"
	case assistant.ExplainDiff:
		q.Path = "cart.py"
	}
	return c
}
