package workspacetest

import (
	"errors"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/message"
	"belay/backend/plan"
)

// ExpectError ends the test unless got is want, which may be nil.
func (u User) ExpectError(got, want error) {
	u.T.Helper()
	if !errors.Is(got, want) {
		u.T.Fatalf("got %#v, want %#v", got, want)
	}
}

// ExpectRefusal checks that proposing a request fails with want, and changes no byte.
func (u User) ExpectRefusal(req plan.Request, want error) {
	u.T.Helper()
	before := u.Bytes()
	_, err := u.Pipeline.Propose(u.T.Context(), plan.FromUser, req)
	if !errors.Is(err, want) {
		u.T.Fatalf("%s: got %v, want %#v", Describe(req), err, want)
	}
	u.ExpectState("after a refusal", before, u.Bytes())
}

// ExpectNotRun checks that approving a plan changes nothing, and leaves it with the wanted status.
func (u User) ExpectNotRun(proposed plan.Plan, want plan.Status) {
	u.T.Helper()
	before := u.State()
	ended, _ := u.Pipeline.Approve(u.T.Context(), proposed.ID, true)
	if ended.Status != want {
		u.T.Errorf("status %q, want %q", ended.Status, want)
	}
	u.ExpectState("after a plan that must not run", before, u.State())
}

// ExpectStatus checks the status that a plan has by now.
func (u User) ExpectStatus(of plan.Plan, want plan.Status) {
	u.T.Helper()
	got := gittest.Must(u.Space.Plans.Get(of.ID)).Status
	if got != want {
		u.T.Errorf("%s is %s, want %s", of.Preview.Title, got, want)
	}
}

// ExpectPaths compares two lists in order. A failure calls them what.
func (u User) ExpectPaths(what string, got []git.Path, want ...git.Path) {
	u.T.Helper()
	if !slices.Equal(got, want) {
		u.T.Errorf("%s: got %q, want %q", what, got, want)
	}
}

// ExpectSentence checks a message's English.
func (u User) ExpectSentence(got message.Message, want string) {
	u.T.Helper()
	if got.String() != want {
		u.T.Errorf("got %q, want %q", got, want)
	}
}

// ExpectNote checks that one of a preview's notes is exactly want.
func (u User) ExpectNote(preview plan.Preview, want string) {
	u.T.Helper()
	notes := notesOf(preview)
	if !slices.Contains(notes, want) {
		u.T.Errorf("%s has the notes %q, want %q", preview.Title, notes, want)
	}
}

// ExpectNoteContaining checks that one of a preview's notes has these words in it.
func (u User) ExpectNoteContaining(preview plan.Preview, words string) {
	u.T.Helper()
	notes := notesOf(preview)
	hasWords := func(note string) bool { return strings.Contains(note, words) }
	if !slices.ContainsFunc(notes, hasWords) {
		u.T.Errorf("%s has the notes %q, want one with %q", preview.Title, notes, words)
	}
}

func notesOf(preview plan.Preview) []string {
	var notes []string
	for _, note := range preview.Notes {
		notes = append(notes, note.Text.String())
	}
	return notes
}

// HasWarning reports whether a preview warns with the sentence that has this key.
func HasWarning(preview plan.Preview, key message.Key) bool {
	return slices.ContainsFunc(preview.Notes, func(note plan.Note) bool {
		return note.Warning && note.Text.Key == key
	})
}
