package policy

import (
	"context"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/zricethezav/gitleaks/v8/config"
	"github.com/zricethezav/gitleaks/v8/detect"
	"golang.org/x/sync/errgroup"

	"belay/backend/git"
)

// leakFinder applies all of gitleaks' rules. Those for "name = token" take a second for each
// megabyte, and match only around their keywords, so they are given those passages alone.
type leakFinder struct {
	assignments, others *detect.Detector
	keywords            keywords
}

// assignmentRule is how the pattern of such a rule begins.
var assignmentRule = regexp.MustCompile(`^(\(\?i\))?` + regexp.QuoteMeta(`[\w.-]{0,50}?`))

var leaks = sync.OnceValue(func() leakFinder {
	all := leakRules()
	assignments, others := all, all
	assignments.Rules, others.Rules = map[string]config.Rule{}, map[string]config.Rule{}
	var words []string
	for id, rule := range all.Rules {
		if rule.Regex != nil && assignmentRule.MatchString(rule.Regex.String()) {
			assignments.Rules[id] = rule
			words = append(words, rule.Keywords...)
		} else {
			others.Rules[id] = rule
		}
	}
	return leakFinder{assignments: newDetector(assignments), others: newDetector(others), keywords: newKeywords(words)}
})

// leakRules leaves out what quiets a scanner: a token in a lock file or a vendored folder is not safe to hand out.
func leakRules() config.Config {
	standard, err := detect.NewDetectorDefaultConfig()
	if err != nil {
		panic(err) // the rules are compiled in
	}
	rules := standard.Config
	for i, list := range rules.Allowlists {
		rules.Allowlists[i] = &config.Allowlist{
			Regexes:     list.Regexes,
			RegexTarget: list.RegexTarget,
			StopWords:   list.StopWords,
		}
		if err := rules.Allowlists[i].Validate(); err != nil {
			panic(err)
		}
	}
	// This rule finds only a Secret's first value. withoutKubernetesData hides them all.
	delete(rules.Rules, "kubernetes-secret-yaml")
	return rules
}

func newDetector(rules config.Config) *detect.Detector {
	rules.Keywords = map[string]struct{}{}
	for rule := range maps.Values(rules.Rules) {
		for _, keyword := range rule.Keywords {
			rules.Keywords[strings.ToLower(keyword)] = struct{}{}
		}
	}
	detector := detect.NewDetector(rules)
	detector.IgnoreGitleaksAllow = true // nor is one beside a comment
	return detector
}

func (f leakFinder) find(ctx context.Context, path git.Path, text string) []string {
	passages := f.keywords.passages(text)
	found := make([][]string, 1+len(passages))
	var searches errgroup.Group
	searches.SetLimit(runtime.GOMAXPROCS(0))
	search := func(i int, detector *detect.Detector, text string) {
		searches.Go(func() error {
			fragment := detect.Fragment{Raw: text, FilePath: string(path)} //nolint:staticcheck // its successor is not accepted here yet
			for _, finding := range detector.DetectContext(ctx, fragment) {
				found[i] = append(found[i], finding.Secret)
			}
			return nil
		})
	}
	search(0, f.others, text)
	for i, passage := range passages {
		search(1+i, f.assignments, passage)
	}
	_ = searches.Wait() // none fails
	return slices.Concat(found...)
}
