package app

import (
	"slices"
	"strings"
	"testing"
)

func TestOnlyAnUnchangedEditionIsLeftOut(t *testing.T) {
	all, known, err := newerThan(Edition{}, []string{"c", "b", "a"})
	if err != nil || len(all) != 3 {
		t.Fatalf("with none known, got %q, %v", all, err)
	}
	for name, test := range map[string]struct{ list, want string }{
		"the same":               {"c b a", ""},
		"two added":              {"e d c b a", "e d"},
		"one changed":            {"d c B a", "d c B a"},
		"the oldest gone":        {"c b", "c b"},
		"the newest gone":        {"b a", "b a"},
		"one gone and one added": {"d c a", "d c a"},
		"all gone":               {"", ""},
	} {
		list := strings.Fields(test.list)
		newer, current, err := newerThan(known, list)
		if err != nil || !slices.Equal(newer, strings.Fields(test.want)) || current.Count != len(list) {
			t.Errorf("%s: got %q of %d, %v", name, newer, current.Count, err)
		}
		if again, _, _ := newerThan(current, list); len(again) > 0 {
			t.Errorf("%s: %q was sent twice", name, again)
		}
	}
}
