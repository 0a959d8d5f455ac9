package guide

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"belay/backend/git/gittest"
)

func TestEachIntentIsExplainedAndHasExamples(t *testing.T) {
	t.Parallel()
	steps := promptNamed("steps")
	unshown := map[string]bool{}
	for _, intent := range intents() {
		unshown[intent] = true
		if !regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(intent) + `(:|$)`).MatchString(steps.instructions) {
			t.Errorf("%s is not explained", intent)
		}
	}
	for _, shown := range slices.Concat(steps.examples, steps.spares) {
		for intent := range strings.SplitSeq(shown.answer, ", ") {
			if delete(unshown, intent); !slices.Contains(intents(), intent) {
				t.Errorf("%q has the unknown answer %q", shown.text, intent)
			}
		}
	}
	if len(unshown) > 0 {
		t.Errorf("%v have no example", unshown)
	}
}

func TestTheNearestSparesAreOfTheSameKind(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{"Cherry-pick abc, please": "cherry_pick", "给 abc 打标签": "tag"} {
		if spares := promptNamed("steps").nearestSpares(text); len(spares) == 0 || spares[len(spares)-1].answer != want {
			t.Errorf("%s: got %v", text, spares)
		}
	}
	if spares := promptNamed("steps").nearestSpares("qwerty"); len(spares) > 0 {
		t.Errorf("got %v, which share nothing with it", spares)
	}
}

// A model's score would mean nothing if it had been shown the requests.
func TestNoExampleIsARequestThatIsScored(t *testing.T) {
	t.Parallel()
	plain := func(text string) string {
		return strings.Join(wordOrCharacter.FindAllString(strings.ToLower(text), -1), " ")
	}
	isScored := map[string]bool{}
	for _, half := range []string{"tuning", "held-out"} {
		var trials []struct{ Say string }
		if err := json.Unmarshal(gittest.Must(os.ReadFile("../assistant/testdata/"+half+".json")), &trials); err != nil {
			t.Fatal(err)
		}
		for _, trial := range trials {
			isScored[plain(trial.Say)] = true
		}
	}
	for _, file := range gittest.Must(promptFiles.ReadDir("prompts")) {
		p := promptNamed(strings.TrimSuffix(file.Name(), ".txt"))
		for _, shown := range slices.Concat(p.examples, p.spares) {
			if isScored[plain(shown.text)] {
				t.Errorf("%s has %q", file.Name(), shown.text)
			}
		}
	}
}
