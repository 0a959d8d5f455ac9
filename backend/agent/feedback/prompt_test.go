package feedback_test

import (
	"strings"
	"testing"

	"belay/backend/agent/feedback"
)

func TestALongThreadIsCutToItsNextNewComment(t *testing.T) {
	t.Parallel()
	said := func(author, letter string, isNew bool) feedback.Comment {
		return feedback.Comment{ID: letter, Author: author, Text: strings.Repeat(letter, 7000), IsNew: isNew}
	}
	thread := feedback.Thread{Comments: []feedback.Comment{
		said(feedback.User, "a", false),
		said(feedback.User, "b", true),
		said(feedback.User, "c", true),
		said("agent", "d", false),
	}}
	if thread.IsAnswered() {
		t.Error("the answer cannot be to comments that were never given")
	}
	got := feedback.Fitting([]feedback.Thread{thread, thread}, 10_000)
	if len(got) != 1 || len(got[0].Comments) != 1 || got[0].Comments[0].ID != "b" {
		t.Errorf("got %.200v", got)
	}
}
