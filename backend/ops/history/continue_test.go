package history_test

import (
	"strings"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops/history"
	"belay/backend/ops/predict"
	"belay/backend/ops/resolve"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

var (
	goOn = plan.NewRequest("continue", nil)
	skip = plan.NewRequest("skip", nil)
)

const (
	subjects = "git log --format=%s main | paste -sd'|'"
	messages = `git log -z --format=%B main | perl -0pe 's/\n\0/|/'`
)

// leavingOut are the ways to end a stop with no commit.
var leavingOut = map[string]func(workspacetest.User) plan.Plan{
	"left side": func(u workspacetest.User) plan.Plan {
		u.CheckRun(workspacetest.Resolve("f", resolve.TakeOurs))
		return u.CheckRun(goOn)
	},
	"skip": func(u workspacetest.User) plan.Plan { return u.CheckRun(skip) },
	"reset in a terminal": func(u workspacetest.User) plan.Plan {
		u.Sh("git reset -q --hard")
		return u.CheckRun(goOn)
	},
}

func TestTheNewMessageOfACommitThatIsLeftOutGoesWithIt(t *testing.T) {
	t.Parallel()
	for name, leaveOut := range leavingOut {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := workspacetest.Stacked(t)
			u.CheckRun(u.RewriteRequest("drop two", "reword three New", "pick four", "pick five"))
			done := leaveOut(u)
			u.Expect(subjects+"; git rev-parse main~2", "five|four|one\n"+u.Sh("git rev-parse origin/main"))
			for _, row := range done.Preview.After {
				if strings.Contains(row.Commit.Subject, "amend!") || row.Commit.Subject == "New" {
					t.Errorf("the preview shows %q", row.Commit.Subject)
				}
			}
		})
	}
}

func TestAFixupOfACommitThatIsLeftOutStandsAlone(t *testing.T) {
	t.Parallel()
	for name, leaveOut := range leavingOut {
		for starter, start := range map[string]func(workspacetest.User){
			"Belay": func(u workspacetest.User) {
				u.CheckRun(u.RewriteRequest("drop two", "pick three", "fixup four", "fixup five"))
			},
			"terminal": func(u workspacetest.User) {
				u.RebaseInTerminal("", "drop two", "pick three", "fixup four", "fixup five")
			},
		} {
			t.Run(name+" from "+starter, func(t *testing.T) {
				t.Parallel()
				u := workspacetest.Stacked(t)
				start(u)
				u.ExpectNote(leaveOut(u).Preview, "“four” was to join a commit that is left out. It becomes a commit of its own.")
				u.Expect(subjects+"; git rev-parse main~; cat four five", "four|one\n"+u.Sh("git rev-parse origin/main")+"\nfour\nfive")
			})
		}
	}
}

func TestAResolutionThatWasCommittedInATerminalKeepsItsFixups(t *testing.T) {
	t.Parallel()
	u := workspacetest.Stacked(t)
	u.CheckRun(u.RewriteRequest("drop two", "reword three New", "fixup four", "pick five"))
	u.Sh("echo mine >f; git commit -qa --no-edit")
	u.ExpectRefusal(skip, history.ErrNothingToSkip)
	if done := u.CheckRun(goOn); !done.Preview.IsHarmless() {
		t.Errorf("got the notes %v", done.Preview.Notes)
	}
	u.Expect(subjects+"; git show main~:f main~:four", "five|New|one\nmine\nfour")
}

func TestAFailedContinueAddsNoSecondPause(t *testing.T) {
	t.Parallel()
	u := workspacetest.Stacked(t)
	u.RebaseInTerminal("", "drop two", "reword three", "pick four")
	u.CheckRun(workspacetest.Resolve("f", resolve.TakeTheirs))
	u.Hook("prepare-commit-msg", "rm $0; exit 1")
	if failed := u.Approve(u.Propose(goOn), plan.NeedsAttention); failed.Result.Error == nil {
		t.Fatal("it did not fail")
	}
	u.CheckRun(goOn)
	u.Do(goOn)
	u.Expect(subjects, "four|three|one")
}

func TestAMessageKeepsItsBytesThroughAConflict(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(workspacetest.User){
		"rebase": func(u workspacetest.User) {
			u.Sh("git switch -q topic")
			u.CheckRun(plan.NewRequest("rebase", plan.Args{"target": "main"}))
		},
		"cherry-pick": func(u workspacetest.User) { u.CheckRun(plan.NewRequest("cherry_pick", plan.Args{"target": "topic"})) },
		"terminal":    func(u workspacetest.User) { u.Sh("git switch -q topic; git rebase main >/dev/null 2>&1 || true") },
		"--apply": func(u workspacetest.User) {
			u.Sh("git switch -q topic; git rebase --apply main >/dev/null 2>&1 || true")
		},
		"series": func(u workspacetest.User) { u.Sh("git cherry-pick topic extra >/dev/null 2>&1 || true") },
	} {
		for text, config := range map[string]string{
			"#123 fix login":                        "core.commentChar '#'",
			"Fix\nsecond  \n\n\n# Heading\n; other": "core.commentChar ';'",
			"Fix\n\n# Conflicts:\n#\told":           "commit.cleanup scissors",
			"Fix\n\n# Heading":                      "commit.cleanup strip",
			"":                                      "commit.verbose true",
		} {
			t.Run(name+" "+config, func(t *testing.T) {
				t.Parallel()
				u := workspacetest.Open(gittest.WithCommits(t, 2))
				u.Write(".git/text", strings.TrimPrefix(text+"\n", "\n"))
				u.Sh(`git switch -qc topic HEAD~; echo topic >count.txt
					git commit -qa --allow-empty-message --cleanup=verbatim -F .git/text --author='Other <o@example.com>' --date=@1000000000
					git switch -qc extra; touch extra; git add extra; git commit -qm Extra; git switch -q main; git config ` + config)
				start(u)
				u.CheckRun(workspacetest.Resolve("count.txt", resolve.TakeTheirs))
				u.CheckRun(goOn)
				const show = "git log -1 --format='%an %at %B|' "
				u.Expect(show+"HEAD --author=Other; git status -s", u.Sh(show+"extra~"))
			})
		}
	}
}

func TestARewordFromATerminalPausesForItsMessage(t *testing.T) {
	t.Parallel()
	u := workspacetest.Stacked(t)
	u.RebaseInTerminal("", "drop two", "reword three", "reword four", "squash five")
	u.CheckRun(workspacetest.Resolve("f", resolve.TakeTheirs))
	for _, subject := range []string{"three", "four"} {
		u.ExpectNote(u.CheckRun(goOn).Preview, "It will pause after “"+subject+"”, so that you can amend that commit or its message.")
		if stop := u.Situation().Stop; stop == nil || !stop.IsPaused {
			t.Fatalf("got %+v", stop)
		}
		u.CheckRun(plan.NewRequest("amend", plan.Args{"message": "#1 was " + subject}))
	}
	u.CheckRun(goOn)
	u.Expect(messages, "#1 was four\n\nfive|#1 was three|one|")
}

func TestWhatIsStagedAtAPauseIsAmendedOrRefused(t *testing.T) {
	t.Parallel()
	u := workspacetest.Stacked(t)
	u.RebaseInTerminal("", "edit two", "break", "pick three")
	u.Sh("echo more >more; git add more")
	u.CheckRun(goOn)
	u.Sh("echo again >more; git add more")
	u.ExpectRefusal(goOn, history.ErrStagedAtPause)
	u.Sh("git reset -q --hard")
	u.CheckRun(goOn)
	u.Expect(subjects+"; git show main~:more", "three|two|one\nmore")
}

func TestASquashAfterACommandPausesUntilItsMessageIsKnown(t *testing.T) {
	t.Parallel()
	u := workspacetest.Stacked(t)
	u.RebaseInTerminal("", "break", "pick two", "exec git commit -q --amend -m Changed", "squash four")
	u.CheckRun(goOn)
	u.CheckRun(goOn)
	u.Expect(messages, "Changed\n\nfour|one|")
}

func TestAnEmptiedCommitIsLeftOutWithAWord(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]string{
		"rebase":      "git rebase --onto HEAD~4 HEAD~3",
		"--apply":     "git rebase --apply --onto HEAD~4 HEAD~3",
		"cherry-pick": "git reset --hard HEAD~4; git cherry-pick ORIG_HEAD~3..ORIG_HEAD",
		"am":          "git format-patch -3 --stdout >.git/patches; git reset --hard HEAD~4; git am -3 .git/patches",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := workspacetest.Stacked(t)
			u.Sh("(" + start + ") >/dev/null 2>&1 || true")
			u.ExpectSentence(u.Propose(skip).Preview.Title, "Skip “three”")
			u.CheckRun(workspacetest.Resolve("f", resolve.TakeOurs))
			done := u.CheckRun(goOn)
			u.ExpectNote(done.Preview, "“three” has no changes left, and is left out.")
			if done.Preview.IsHarmless() {
				t.Error("it would run with no preview")
			}
			u.Expect(subjects, "five|four|one")
		})
	}
}

func TestALaterCommitThatIsEmptiedIsNotFoldedOver(t *testing.T) {
	t.Parallel()
	u := workspacetest.Stacked(t)
	u.RebaseInTerminal("", "break", "pick four", "pick four", "fixup five")
	u.ExpectNote(u.CheckRun(goOn).Preview, "It will pause at “four”, which has no changes left.")
	u.CheckRun(goOn)
	u.Expect(subjects, "five|four|one")

	u = workspacetest.Stacked(t)
	u.RebaseInTerminal("--empty=drop", "break", "pick four", "pick four", "fixup five")
	u.ExpectRefusal(goOn, predict.ErrJoinsEmptied)
}

func TestContinueNeverAmendsTheCommitThatARebaseStandsOn(t *testing.T) {
	t.Parallel()
	u := workspacetest.Stacked(t)
	u.RebaseInTerminal("", "pick three", "fixup three")
	u.Sh("git rebase --skip >/dev/null 2>&1 || true")
	u.CheckRun(workspacetest.Resolve("f", resolve.TakeTheirs))
	u.ExpectRefusal(goOn, history.ErrOutsideRebase)
}

func TestAPickThatGitCouldNotBeginIsMadeOnce(t *testing.T) {
	t.Parallel()
	u := workspacetest.Stacked(t)
	u.RebaseInTerminal("", "break", "pick four", "pick five")
	u.Sh("echo mine >four; git rebase --continue >/dev/null 2>&1 || rm four")
	if stop := u.Situation().Stop; stop.Step != 1 || stop.Steps != 2 {
		t.Errorf("got %d of %d", stop.Step, stop.Steps)
	}
	u.CheckRun(goOn)
	u.Expect(subjects, "five|four|one")
}

func TestAResolutionThatChangesNothingEndsACherryPick(t *testing.T) {
	t.Parallel()
	u := workspacetest.Conflicting(t)
	stopped := u.CheckRun(plan.NewRequest("cherry_pick", plan.Args{"target": "origin/main"}))
	u.CheckRun(workspacetest.Resolve("notes.txt", resolve.TakeOurs))
	u.Do(plan.NewRequest("continue", nil))
	u.Expect("git rev-parse HEAD", string(stopped.Preview.Head))
}

func TestARebaseAndASeriesFromATerminalAreFinishedAsPreviewed(t *testing.T) {
	t.Parallel()
	for name, path := range map[string]git.Path{"mid-rebase": "notes.txt", "mid-cherry-pick": "src/app.txt"} {
		u := workspacetest.Open(gittest.Awkward(t, name))
		before := u.State()
		u.CheckRun(workspacetest.Resolve(path, resolve.TakeTheirs))
		if done := u.CheckRun(plan.NewRequest("continue", nil)); done.Status != plan.Completed {
			t.Errorf("%s: got %s", name, done.Status)
		}
		u.Expect("cat last.txt; git branch --show-current", "still to be picked\nmain")
		u.Undo()
		u.ExpectState("after the undo", before, u.State())
	}
}
