package workspace_test

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"

	"belay/backend/fault"
	"belay/backend/git/gittest"
	"belay/backend/ops"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

// matrixCase is one scenario in one awkward repository.
type matrixCase struct{ scenario, repo string }

// TestEveryOperationMatchesItsPreviewAndIsUndoneExactly allows only the refusals
// that testdata/refusals.txt lists.
func TestEveryOperationMatchesItsPreviewAndIsUndoneExactly(t *testing.T) {
	t.Parallel()
	repos, refusals := gittest.AwkwardNames(t), readRefusals()
	cases := sampleOfCases(repos, refusals)
	if gittest.IsFull() {
		cases = allCases(repos)
	}
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			isWanted := func(repo string) bool { return slices.Contains(cases, matrixCase{s.name, repo}) }
			gittest.SomeAwkward(t, isWanted, func(t *testing.T, name string, repo gittest.Repo) {
				var got fault.Code
				if err := s.check(workspacetest.Open(repo)); err != nil {
					got = fault.From(err).Code
				}
				if want := refusals[matrixCase{s.name, name}]; got != want {
					t.Errorf("refusal: %s %s %#v, want %#v", s.name, name, got, want)
				}
			})
		})
	}
}

// check returns the error if the scenario's request is refused.
func (s scenario) check(u workspacetest.User) error {
	u.Sh("git cat-file -e ORIG_HEAD || git update-ref -d ORIG_HEAD") // in reftable, git cannot write a dangling one
	u.Attempt(s.setup)
	if s.continues {
		start := u.StateWithServer()
		return u.CheckRoundTripFrom(start, s.request(u))
	}
	return u.CheckRoundTrip(s.request(u))
}

func TestEveryActionHasAScenario(t *testing.T) {
	t.Parallel()
	for _, action := range plan.Actions() {
		// No awkward repository has a forge, and nothing that is done to one can be undone.
		hasOwnSuite := ops.NeedsForge(plan.NewRequest(action, nil))
		if !hasOwnSuite && !slices.ContainsFunc(scenarios, func(s scenario) bool { return s.base.Action == action }) {
			t.Errorf("%s has no scenario", action)
		}
	}
}

func TestTheSampleHasEveryScenarioAndEveryRepository(t *testing.T) {
	t.Parallel()
	repos := gittest.AwkwardNames(t)
	sample := sampleOfCases(repos, readRefusals())
	for _, s := range scenarios {
		if !slices.ContainsFunc(sample, func(c matrixCase) bool { return c.scenario == s.name }) {
			t.Errorf("the scenario %s is refused everywhere", s.name)
		}
	}
	for _, repo := range repos {
		if !slices.ContainsFunc(sample, func(c matrixCase) bool { return c.repo == repo }) {
			t.Errorf("nothing runs in the repository %s", repo)
		}
	}
}

func TestEveryListedRefusalIsOfACaseThatRuns(t *testing.T) {
	t.Parallel()
	cases := allCases(gittest.AwkwardNames(t))
	for refused := range readRefusals() {
		if !slices.Contains(cases, refused) {
			t.Errorf("there is no case %+v", refused)
		}
	}
}

func (s scenario) casesIn(repos []string) (cases []matrixCase) {
	for _, repo := range repos {
		if s.only == nil || slices.Contains(s.only, repo) {
			cases = append(cases, matrixCase{s.name, repo})
		}
	}
	return cases
}

func allCases(repos []string) (cases []matrixCase) {
	for _, s := range scenarios {
		cases = append(cases, s.casesIn(repos)...)
	}
	return cases
}

// sampleOfCases is what `make test` runs. Each scenario gets the repository that has
// been used least, of those that do not refuse it.
func sampleOfCases(repos []string, refusals map[matrixCase]fault.Code) (sample []matrixCase) {
	uses := map[string]int{}
	for _, s := range scenarios {
		candidates := slices.DeleteFunc(s.casesIn(repos), func(c matrixCase) bool { return refusals[c] != "" })
		if len(candidates) == 0 {
			continue
		}
		chosen := slices.MinFunc(candidates, func(a, b matrixCase) int { return cmp.Compare(uses[a.repo], uses[b.repo]) })
		uses[chosen.repo]++
		sample = append(sample, chosen)
	}
	return sample
}

// readRefusals reads lines of the form "REPOSITORY CODE SCENARIO…".
func readRefusals() map[matrixCase]fault.Code {
	refusals := map[matrixCase]fault.Code{}
	for line := range strings.Lines(string(gittest.Must(os.ReadFile("testdata/refusals.txt")))) {
		if words := strings.Fields(line); len(words) > 2 && words[0] != "#" {
			for _, name := range words[2:] {
				refusals[matrixCase{name, words[0]}] = fault.Code(words[1])
			}
		}
	}
	return refusals
}
