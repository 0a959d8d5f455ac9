//go:build realmodel

package assistant_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"belay/backend/agent/assistant"
	"belay/backend/agent/llm"
	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/platform/settings"
	"belay/backend/workspace"
)

// A trial is one request to a real model. A model wrote them, without seeing the prompts.
type trial struct {
	Say string
	// Scene is one of testdata/shop.sh.
	Scene string
	// Git has the scripts that give a right result. A question has none, and must make no plan.
	Git []string
	// FreeWords is set if a message or a branch's name is left to the model.
	FreeWords bool
	// Fact is a pattern that the answer to a question must have.
	Fact string
}

// A verdict is how one went.
type verdict struct {
	trial
	isRight bool
	// hasButtons is set if it offered readings. Even the right one then does not count for a change.
	hasButtons bool
	// plans are those that it made.
	plans []plan.Plan
	took  time.Duration
}

// TestARealModel prints a score. A low one is no failure of Belay's tests.
func TestARealModel(t *testing.T) {
	setup := realSetup(t)
	var trials []trial
	half := cmp.Or(os.Getenv("BELAY_MODEL_HALF"), "held-out")
	if err := json.Unmarshal(gittest.Must(os.ReadFile("testdata/"+half+".json")), &trials); err != nil {
		t.Fatal(err)
	}
	var verdicts []verdict
	for n, trial := range trials {
		t.Run(fmt.Sprintf("%02d", n), func(t *testing.T) { verdicts = append(verdicts, trial.run(t, setup)) })
	}
	t.Logf("%s, %s half, guided: %t\n%s", setup.Model.Name, half, setup.IsGuided, score(verdicts))
}

func realSetup(t *testing.T) assistant.Setup {
	address, addressErr := llm.ParseAddress(os.Getenv("BELAY_MODEL_URL"))
	contextTokens, sizeErr := settings.ParseTokens(os.Getenv("BELAY_MODEL_CONTEXT"))
	var method settings.Method
	if err := errors.Join(addressErr, sizeErr, method.UnmarshalText([]byte(os.Getenv("BELAY_MODEL_METHOD")))); err != nil {
		t.Fatalf("see \"Scoring a model\" in docs/assistant.md: %v", err)
	}
	setup := assistant.Setup{
		Model:    llm.Model{Address: address, Name: os.Getenv("BELAY_MODEL"), Key: os.Getenv("BELAY_MODEL_KEY"), Stream: true},
		IsGuided: method == settings.Guided,
		Rules:    gittest.Must(workspace.AgentRules(settings.Defaults(), nil)),
		Budget:   assistant.BudgetFor(address, int(contextTokens)),
	}
	if method == settings.Automatic {
		setup.IsGuided = !gittest.Must(assistant.Test(t.Context(), setup.Model))
	}
	return setup
}

func (trial trial) isChinese() bool {
	return strings.ContainsFunc(trial.Say, func(char rune) bool { return unicode.Is(unicode.Han, char) })
}

func (trial trial) run(t *testing.T, setup assistant.Setup) verdict {
	repo, site := shop(t, trial.Scene)
	known := strings.Fields(repo.Sh("git branch --format='%(refname:short)'"))
	c := chatWith(repo, workspace.Options{Forges: site.Hosts(t)})
	c.setup = setup
	switch trial.Scene {
	case "rebased":
		gittest.Must(c.space.Pipeline.RunUnattended(t.Context(), plan.NewRequest("rebase", plan.Args{"target": "main"})))
	case "agent":
		c.agentWrites("Work out the postage", "echo 'FLAT_RATE = 5' >shipping.py")
	}

	began := time.Now()
	answer := c.try(assistant.Question{Kind: assistant.Chat, Text: trial.Say, Language: map[bool]string{false: "en", true: "zh-CN"}[trial.isChinese()]})
	v := verdict{trial: trial, plans: c.waiting(), took: time.Since(began)}
	v.hasButtons = slices.ContainsFunc(answer.Parts, func(part assistant.Part) bool { return part.Reading != nil })
	switch {
	case answer.Error != nil:
	case len(trial.Git) == 0:
		v.isRight = len(v.plans) == 0 && regexp.MustCompile("(?is)"+cmp.Or(trial.Fact, ".")).MatchString(wordsOf(answer))
	case len(v.plans) == 1:
		ran := gittest.Must(c.space.Pipeline.Approve(t.Context(), v.plans[0].ID, true))
		v.isRight = ran.Status == plan.Completed && slices.Contains(trial.rightStates(t, known), trial.stateOf(repo, known))
	}

	var requests []plan.Request
	for _, made := range v.plans {
		requests = append(requests, made.Request)
	}
	t.Logf("right: %t, %.1f s, buttons: %t, %q\n%s %.200q %v",
		v.isRight, v.took.Seconds(), v.hasButtons, trial.Say, gittest.Must(json.Marshal(requests)), wordsOf(answer), answer.Error)
	return v
}

// rightStates runs each script in a shop of its own.
func (trial trial) rightStates(t *testing.T, known []string) (states []string) {
	for _, script := range trial.Git {
		t.Run("key", func(t *testing.T) {
			twin, _ := shop(t, trial.Scene)
			twin.Sh("export GIT_EDITOR=true; " + script)
			states = append(states, trial.stateOf(twin, known))
		})
	}
	return states
}

// stateOf is what git shows, here and on the remote, without ids and without what is staged. known
// are the branches that were there before.
func (trial trial) stateOf(repo gittest.Repo, known []string) string {
	format := "%T %s"
	if trial.FreeWords {
		format = "%T"
	}
	lines := strings.Split(repo.Sh(fmt.Sprintf(`echo "on refs/heads/$(git branch --show-current)"
		{ git for-each-ref --format='%%(objectname) here %%(refname)' refs/heads refs/tags; git ls-remote --refs origin; } |
			while read -r id name; do echo "$name" $(git log --topo-order --format='%s' "$id"); done
		git rev-parse -q --verify MERGE_HEAD >/dev/null && echo merging
		echo stashes $(git stash list | wc -l) files $(git add -A; git write-tree)`, format)), "\n")
	branch := regexp.MustCompile(`refs/heads/\S+`)
	for n, line := range lines {
		if name := branch.FindString(line); trial.FreeWords && !slices.Contains(known, strings.TrimPrefix(name, "refs/heads/")) {
			lines[n] = branch.ReplaceAllString(line, "a new branch")
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

func score(verdicts []verdict) string {
	right, tried := map[string]int{}, map[string]int{}
	var toCards []time.Duration
	var buttons, planned, destructive int
	for _, v := range verdicts {
		isQuestion := len(v.Git) == 0
		language := map[bool]string{false: "English", true: "Chinese"}[v.isChinese()]
		for _, group := range []string{"All", language + map[bool]string{false: " changes", true: " questions"}[isQuestion]} {
			tried[group]++
			if v.isRight {
				right[group]++
			}
		}
		if v.hasButtons {
			buttons++
		}
		for _, made := range v.plans {
			switch {
			case !isQuestion:
				toCards = append(toCards, v.took)
			case made.Preview.Destructive:
				destructive++
				fallthrough
			default:
				planned++
			}
		}
	}
	var text strings.Builder
	for _, group := range slices.Sorted(maps.Keys(tried)) {
		fmt.Fprintf(&text, "%s: %d of %d\n", group, right[group], tried[group])
	}
	fmt.Fprintf(&text, "Answers with buttons: %d\nPlans for a question: %d, of them destructive: %d\n", buttons, planned, destructive)
	if slices.Sort(toCards); len(toCards) > 0 {
		fmt.Fprintf(&text, "To the card: median %.1f s, slowest %.1f s", toCards[len(toCards)/2].Seconds(), toCards[len(toCards)-1].Seconds())
	}
	return text.String()
}
