package assistant_test

import (
	"testing"

	"belay/backend/agent/assistant"
	"belay/backend/agent/guide"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/workspace"
)

func TestAGuidedChatRefusesRatherThanDoesSomethingElse(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		// say is expanded by the shell.
		say, scene, before string
		replies            []reply
		want               fault.Code
	}{
		{"discard the readme", "", "git restore README.md", orders("discard_edits", "the readme"), guide.ErrWhichFile},
		{"discard the menu", "", "", orders("discard_edits", "menu", []string{"none of these"}), guide.ErrWhichFile},
		{"stash cart.py, discard the rest", "", "", orders("stash, discard_edits", "cart.py", []string{"cart.py"}), guide.ErrOneAtATime},
		{"commit as Round, squash", "", "", orders("commit, squash", "Round", ""), guide.ErrOneAtATime},
		{"drop $(git rev-parse HEAD HEAD~)", "", "", orders("take_back_commits", "destroy_changes"), guide.ErrOneAtATime},
		{"undo $(git rev-parse coupons)", "", "", orders("take_back_commits", "keep_changes"), guide.ErrWhichCommit},
		{"undo $(git rev-list --max-parents=0 HEAD)", "", "", orders("take_back_commits", "keep_changes"), guide.ErrFirstCommit},
		{"commit as Round, push", "", "git switch -q --detach", orders("commit, push", "Round", ""), guide.ErrWhichBranch},
	} {
		t.Run(test.say, func(t *testing.T) {
			t.Parallel()
			c := guidedIn(t, test.scene, test.replies...)
			say := c.Sh(test.before + "\necho " + test.say)
			answer := c.try(assistant.Question{Kind: assistant.Chat, Text: say})
			if answer.Error == nil || answer.Error.Code != test.want || len(c.space.Plans.List()) > 0 {
				t.Errorf("got %+v and %v", answer.Parts, answer.Error)
			}
		})
	}
}

func TestARevertDoesNotAbortAMergeThatHasStopped(t *testing.T) {
	t.Parallel()
	c := guidedIn(t, "conflict", orders("take_back_commits", "opposite_commit", "tax", "Charge sales tax")...)
	if answer := c.try(assistant.Question{Kind: assistant.Chat, Text: "revert the tax"}); answer.Error == nil || len(c.waiting()) > 0 {
		t.Errorf("got %+v", answer.Parts)
	}
}

func TestAGuidedAmendNeedsSomethingChecked(t *testing.T) {
	t.Parallel()
	c := guidedIn(t, "", orders("amend", "", "")...)
	c.space.Checked.Set(workspace.Choice{Unchecked: []git.Path{"README.md", "cart.py"}})
	if answer := c.try(assistant.Question{Kind: assistant.Chat, Text: "amend"}); answer.Error == nil || answer.Error.Code != guide.ErrNothingChecked {
		t.Errorf("got %+v and %v", answer.Parts, answer.Error)
	}
}

func TestAPlanThatLeavesANamedBranchAloneIsOnlyAButton(t *testing.T) {
	t.Parallel()
	for say, replies := range map[string][]reply{
		"rebase coupons onto main":      orders("rebase", "main"),
		"delete experiment and coupons": orders("delete_branch", "experiment"),
	} {
		t.Run(say, func(t *testing.T) {
			t.Parallel()
			c := guidedIn(t, "clean", replies...)
			answer := c.ask(say)
			if len(answer.Parts) != 1 || answer.Parts[0].Reading == nil || !hasNotice(answer, "unused_branch") || len(c.space.Plans.List()) > 0 {
				t.Errorf("got %+v", answer)
			}
		})
	}
}

func TestARewordKeepsTheBodyAndTakesNoTargetFromTheNewMessage(t *testing.T) {
	t.Parallel()
	repo, site := shop(t, "clean")
	subject := repo.Sh("git commit -q --amend -m Log -m Why; echo Follow $(git rev-parse --short HEAD~) on main")
	c := chatWith(repo, workspace.Options{Forges: site.Hosts(t)}, orders("reword", subject, "", "1")...)
	c.setup.IsGuided = true
	c.ask("call it " + subject)
	c.runTheOnePlan()
	c.Expect("echo $(git log -1 --format='%s; %b')", subject+"; Why")
}

func TestAGuidedUnstashTakesTheOneThatIsMeant(t *testing.T) {
	t.Parallel()
	c := guidedIn(t, "", orders("unstash", "On payments: half-done banner")...)
	c.Sh("git stash -q")
	c.ask("unstash the banner")
	c.runTheOnePlan()
	c.Expect("git diff --name-only HEAD", "banner.txt")
}
