package loss

import "testing"

func TestARewriteIsToldFromALossOfEdits(t *testing.T) {
	t.Parallel()
	const base = "one\ntwo\n"
	const edited = "one\nfresh idea\ntwo\nsecond thought\n"
	tests := []struct {
		name          string
		is            string
		onlyTakesBack bool
		leavesNothing bool
	}{
		{name: "indented", is: "one\n\tfresh idea\n\ntwo\n\tsecond thought\n"},
		{name: "formatted", is: "One. Fresh idea. Two. Second thought.\n"},
		{name: "edited further", is: edited + "more\n"},
		{name: "one edit taken back", is: "one\nfresh idea\ntwo\n", onlyTakesBack: true},
		{name: "all taken back", is: base, onlyTakesBack: true, leavesNothing: true},
		{name: "overwritten", is: "generated\n", leavesNothing: true},
	}
	for _, test := range tests {
		texts := rewrite{base: base, was: edited, is: test.is}
		if got := texts.onlyTakesBack(); got != test.onlyTakesBack {
			t.Errorf("%s: onlyTakesBack is %v", test.name, got)
		}
		if got := texts.leavesNothing(); got != test.leavesNothing {
			t.Errorf("%s: leavesNothing is %v", test.name, got)
		}
	}
}
