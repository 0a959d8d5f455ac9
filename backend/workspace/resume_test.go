package workspace_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/plan"
)

// stacked has a pushed commit "one", and on it "two" and "three", which edit its one
// line. "four" and "five" each add a file.
func stacked(t *testing.T) user {
	t.Helper()
	u := open(gittest.New(t))
	u.Sh(`for name in one two three; do echo $name >f; git add f; git commit -qm $name --author="$name <a@example.com>"; done
		for name in four five; do echo $name >$name; git add $name; git commit -qm $name --author="$name <a@example.com>"; done
		git update-ref refs/remotes/origin/main HEAD~4`)
	return u
}

// rebaseInTerminal takes lines of the form "VERB SUBJECT", or any other as it is.
func (u user) rebaseInTerminal(flags string, lines ...string) {
	var todo strings.Builder
	for _, line := range lines {
		verb, subject, _ := strings.Cut(line, " ")
		if id := u.Sh("git log -1 --format=%H --grep='^" + subject + "$'"); subject != "" && id != "" {
			line = verb + " " + id + " " + subject
		}
		todo.WriteString(line + "\n")
	}
	u.Write(".git/todo", todo.String())
	u.Sh("GIT_SEQUENCE_EDITOR='cp .git/todo' git rebase -i " + flags + " origin/main >/dev/null 2>&1 || true")
}

func (u user) step(req plan.Request) plan.Plan {
	u.T.Helper()
	return u.checkRun(u.propose(req))
}

var (
	goOn = plan.NewRequest("continue", nil)
	skip = plan.NewRequest("skip", nil)
)

const (
	subjects = "git log --format=%s main | paste -sd'|'"
	messages = `git log -z --format=%B main | perl -0pe 's/\n\0/|/'`
)

func (u user) expectSaid(of plan.Plan, want string) {
	u.T.Helper()
	var notes []string
	for _, note := range of.Preview.Notes {
		notes = append(notes, note.Text.String())
	}
	if !slices.Contains(notes, want) {
		u.T.Errorf("%s has the notes %q, want %q", of.Preview.Title, notes, want)
	}
}

func (u user) expectSentence(got message.Message, want string) {
	u.T.Helper()
	if got.String() != want {
		u.T.Errorf("got %q, want %q", got, want)
	}
}

// leavingOut are the ways to end a stop with no commit.
var leavingOut = map[string]func(user) plan.Plan{
	"left side": func(u user) plan.Plan {
		u.step(take("f", plan.TakeOurs))
		return u.step(goOn)
	},
	"skip": func(u user) plan.Plan { return u.step(skip) },
	"reset in a terminal": func(u user) plan.Plan {
		u.Sh("git reset -q --hard")
		return u.step(goOn)
	},
}

func TestTheNewMessageOfACommitThatIsLeftOutGoesWithIt(t *testing.T) {
	t.Parallel()
	for name, leaveOut := range leavingOut {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := stacked(t)
			u.step(u.rewrite("drop two", "reword three New", "pick four", "pick five"))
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
		for starter, start := range map[string]func(user){
			"Belay":    func(u user) { u.step(u.rewrite("drop two", "pick three", "fixup four", "fixup five")) },
			"terminal": func(u user) { u.rebaseInTerminal("", "drop two", "pick three", "fixup four", "fixup five") },
		} {
			t.Run(name+" from "+starter, func(t *testing.T) {
				t.Parallel()
				u := stacked(t)
				start(u)
				u.expectSaid(leaveOut(u), "“four” was to join a commit that is left out. It becomes a commit of its own.")
				u.Expect(subjects+"; git rev-parse main~; cat four five", "four|one\n"+u.Sh("git rev-parse origin/main")+"\nfour\nfive")
			})
		}
	}
}

func TestAResolutionThatWasCommittedInATerminalKeepsItsFixups(t *testing.T) {
	t.Parallel()
	u := stacked(t)
	u.step(u.rewrite("drop two", "reword three New", "fixup four", "pick five"))
	u.Sh("echo mine >f; git commit -qa --no-edit")
	u.expectRefusal(skip, ops.ErrNothingToSkip)
	if done := u.step(goOn); !done.Preview.IsHarmless() {
		t.Errorf("got the notes %v", done.Preview.Notes)
	}
	u.Expect(subjects+"; git show main~:f main~:four", "five|New|one\nmine\nfour")
}

func TestAFailedSkipKeepsWhatWasToFollow(t *testing.T) {
	t.Parallel()
	u := stacked(t)
	u.step(u.rewrite("drop two", "reword three New", "fixup four", "pick five"))
	u.Sh("touch .git/index.lock")
	if failed := gittest.Must(u.Approve(t.Context(), u.propose(skip).ID, true)); failed.Result.Error == nil {
		t.Fatal("it did not fail")
	}
	u.Sh("rm .git/index.lock")
	u.step(take("f", plan.TakeTheirs))
	u.step(goOn)
	u.Expect(subjects, "five|New|one")
}

func TestAFailedContinueAddsNoSecondPause(t *testing.T) {
	t.Parallel()
	u := stacked(t)
	u.rebaseInTerminal("", "drop two", "reword three", "pick four")
	u.step(take("f", plan.TakeTheirs))
	u.Hook("prepare-commit-msg", "rm $0; exit 1")
	if failed := u.approve(u.propose(goOn), plan.NeedsAttention); failed.Result.Error == nil {
		t.Fatal("it did not fail")
	}
	u.step(goOn)
	u.do(goOn)
	u.Expect(subjects, "four|three|one")
}

func TestARevertThatWasToOpenAnEditorKeepsNoListOfConflicts(t *testing.T) {
	t.Parallel()
	u := stacked(t)
	u.attempt("GIT_EDITOR=true git revert --edit HEAD~3 HEAD")
	u.step(take("f", plan.TakeTheirs))
	u.step(goOn)
	u.Expect("git log -2 --format=%B | grep -v -e ^This -e '^$'", "Revert \"five\"\nRevert \"two\"")
}

func TestAMessageKeepsItsBytesThroughAConflict(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(user){
		"rebase": func(u user) {
			u.Sh("git switch -q topic")
			u.step(plan.NewRequest("rebase", plan.Args{"target": "main"}))
		},
		"cherry-pick": func(u user) { u.step(plan.NewRequest("cherry_pick", plan.Args{"target": "topic"})) },
		"terminal":    func(u user) { u.Sh("git switch -q topic; git rebase main >/dev/null 2>&1 || true") },
		"--apply":     func(u user) { u.Sh("git switch -q topic; git rebase --apply main >/dev/null 2>&1 || true") },
		"series":      func(u user) { u.Sh("git cherry-pick topic extra >/dev/null 2>&1 || true") },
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
				u := open(gittest.WithCommits(t, 2))
				u.Write(".git/text", strings.TrimPrefix(text+"\n", "\n"))
				u.Sh(`git switch -qc topic HEAD~; echo topic >count.txt
					git commit -qa --allow-empty-message --cleanup=verbatim -F .git/text --author='Other <o@example.com>' --date=@1000000000
					git switch -qc extra; touch extra; git add extra; git commit -qm Extra; git switch -q main; git config ` + config)
				start(u)
				u.step(take("count.txt", plan.TakeTheirs))
				u.step(goOn)
				const show = "git log -1 --format='%an %at %B|' "
				u.Expect(show+"HEAD --author=Other; git status -s", u.Sh(show+"extra~"))
			})
		}
	}
}

func TestStepsAreCountedInCommits(t *testing.T) {
	t.Parallel()
	u := stacked(t)
	u.step(u.rewrite("reword one Root", "drop two", "reword three New", "pick four", "squash five"))
	if stop := u.situation().Stop; stop.Step != 3 || stop.Steps != 5 {
		t.Errorf("got %d of %d", stop.Step, stop.Steps)
	}
}

func TestTheLeftSideOfARewriteIsNotNamedAfterAnotherBranch(t *testing.T) {
	t.Parallel()
	u := stacked(t)
	u.step(u.rewrite("pick four", "pick three", "pick two", "pick five"))
	if stop := u.situation().Stop; stop.Ours.Name != stop.Ours.Commit.Short() || stop.Ours.Subject != "four" || stop.Onto != "origin/main" {
		t.Errorf("got %+v", stop)
	}
}

func TestARewordFromATerminalPausesForItsMessage(t *testing.T) {
	t.Parallel()
	u := stacked(t)
	u.rebaseInTerminal("", "drop two", "reword three", "reword four", "squash five")
	u.step(take("f", plan.TakeTheirs))
	for _, subject := range []string{"three", "four"} {
		u.expectSaid(u.step(goOn), "It will pause after “"+subject+"”, so that you can amend that commit or its message.")
		if stop := u.situation().Stop; stop == nil || !stop.IsPaused {
			t.Fatalf("got %+v", stop)
		}
		u.step(plan.NewRequest("amend", plan.Args{"message": "#1 was " + subject}))
	}
	u.step(goOn)
	u.Expect(messages, "#1 was four\n\nfive|#1 was three|one|")
}

func TestWhatIsStagedAtAPauseIsAmendedOrRefused(t *testing.T) {
	t.Parallel()
	u := stacked(t)
	u.rebaseInTerminal("", "edit two", "break", "pick three")
	u.Sh("echo more >more; git add more")
	u.step(goOn)
	u.Sh("echo again >more; git add more")
	u.expectRefusal(goOn, ops.ErrStagedAtPause)
	u.Sh("git reset -q --hard")
	u.step(goOn)
	u.Expect(subjects+"; git show main~:more", "three|two|one\nmore")
}

func TestASquashAfterACommandPausesUntilItsMessageIsKnown(t *testing.T) {
	t.Parallel()
	u := stacked(t)
	u.rebaseInTerminal("", "break", "pick two", "exec git commit -q --amend -m Changed", "squash four")
	u.step(goOn)
	u.step(goOn)
	u.Expect(messages, "Changed\n\nfour|one|")
}

func TestSkippingTheLastOfSeveralFixupsKeepsTheMessage(t *testing.T) {
	t.Parallel()
	for verb, want := range map[string]string{"fixup": "four|one|", "squash": "four\n\nfive|one|"} {
		u := stacked(t)
		u.rebaseInTerminal("", "pick four", verb+" five", verb+" three")
		if subject := u.situation().Stop.Ours.Subject; subject != "four" {
			t.Errorf("the left side is %q", subject)
		}
		u.step(skip)
		u.Expect(messages, want)
	}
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
			u := stacked(t)
			u.Sh("(" + start + ") >/dev/null 2>&1 || true")
			u.expectSentence(u.propose(skip).Preview.Title, "Skip “three”")
			u.step(take("f", plan.TakeOurs))
			done := u.step(goOn)
			u.expectSaid(done, "“three” has no changes left, and is left out.")
			if done.Preview.IsHarmless() {
				t.Error("it would run with no preview")
			}
			u.Expect(subjects, "five|four|one")
		})
	}
}

func TestALaterCommitThatIsEmptiedIsNotFoldedOver(t *testing.T) {
	t.Parallel()
	u := stacked(t)
	u.rebaseInTerminal("", "break", "pick four", "pick four", "fixup five")
	u.expectSaid(u.step(goOn), "It will pause at “four”, which has no changes left.")
	u.step(goOn)
	u.Expect(subjects, "five|four|one")

	u = stacked(t)
	u.rebaseInTerminal("--empty=drop", "break", "pick four", "pick four", "fixup five")
	u.expectRefusal(goOn, ops.ErrJoinsEmptied)
}

func TestContinueNeverAmendsTheCommitThatARebaseStandsOn(t *testing.T) {
	t.Parallel()
	u := stacked(t)
	u.rebaseInTerminal("", "pick three", "fixup three")
	u.Sh("git rebase --skip >/dev/null 2>&1 || true")
	u.step(take("f", plan.TakeTheirs))
	u.expectRefusal(goOn, ops.ErrOutsideRebase)
}

func TestAPickThatGitCouldNotBeginIsMadeOnce(t *testing.T) {
	t.Parallel()
	u := stacked(t)
	u.rebaseInTerminal("", "break", "pick four", "pick five")
	u.Sh("echo mine >four; git rebase --continue >/dev/null 2>&1 || rm four")
	if stop := u.situation().Stop; stop.Step != 1 || stop.Steps != 2 {
		t.Errorf("got %d of %d", stop.Step, stop.Steps)
	}
	u.step(goOn)
	u.Expect(subjects, "five|four|one")
}

func TestUndoIsNamedForAllThatItTakesBack(t *testing.T) {
	t.Parallel()
	u := stacked(t)
	u.rebaseInTerminal("", "pick three")
	u.step(take("f", plan.TakeTheirs))
	u.step(goOn)
	undone := u.do(undo)
	u.expectSentence(undone.Preview.Title, "Undo: Your steps in the rebase")
	redone := u.do(undoOf(undone))
	u.expectSentence(redone.Preview.Title, "Redo: Your steps in the rebase")
	u.expectSentence(u.propose(undoOf(redone)).Preview.Title, "Undo: Your steps in the rebase")
}

func TestUndoingAMergeDropsNoCommitThatABranchStillHas(t *testing.T) {
	t.Parallel()
	for diverge, dropped := range map[string]int{"true": 0, "git commit -q --allow-empty -m Main": 1} {
		u := open(gittest.WithCommits(t, 1))
		u.Sh("git switch -qc topic; touch t; git add t; git commit -qm Topic; git switch -q main; " + diverge)
		u.do(plan.NewRequest("merge", plan.Args{"target": "topic"}))
		proposed := u.propose(undo)
		u.expectSaid(proposed, "1 commit leaves main, and stays on another branch.")
		i := slices.IndexFunc(proposed.Preview.Before, func(row plan.GraphRow) bool { return row.Commit.Subject == "Topic" })
		if proposed.Preview.Dropped != dropped || proposed.Preview.Before[i].Fate != "" {
			t.Errorf("got %+v", proposed.Preview)
		}
	}
}

func TestANewMessageStaysWithItsCommitInATerminal(t *testing.T) {
	t.Parallel()
	for ending, want := range map[string]string{
		"git rebase --skip": "five|four|one",
		"git checkout --ours f; git add f; git rebase --continue":   "five|four|one",
		"git checkout --theirs f; git add f; git rebase --continue": "five|four|New|one",
	} {
		u := stacked(t)
		u.step(u.rewrite("drop two", "reword three New", "pick four", "pick five"))
		u.Sh("(" + ending + ") >/dev/null 2>&1; git merge-base --is-ancestor origin/main main")
		u.Expect(subjects, want)
	}
}

func TestGoingBackFromACancelledStepReturnsToItsStop(t *testing.T) {
	t.Parallel()
	for _, ending := range []plan.Request{goOn, undo} {
		u := stacked(t)
		u.Sh("echo edit >>five")
		before := u.State()
		u.step(u.rewrite("drop two", "reword three New", "pick four", "pick five"))
		u.step(take("f", plan.TakeTheirs))
		u.Hook("post-commit", "rm $0; touch .git/in-hook; sleep 600")
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			u.AwaitFile(".git/in-hook")
			cancel()
		}()
		gittest.Must(u.Approve(ctx, u.propose(goOn).ID, true))
		u.expectRefusal(goOn, ops.ErrWasInterrupted)

		back := u.do(plan.NewRequest("undo", plan.Args{"target": string(u.situation().Interrupted.Point)}))
		u.expectSentence(back.Preview.Title, "Undo: Continue the rebase")
		u.Expect("git status -s", "M  f")
		u.do(ending)
		if ending.Action == "continue" {
			u.Expect(subjects+"; git status -s", "five|four|New|one\n M five")
			u.do(undo)
		}
		u.ExpectState("after undoing it all", before, u.State())
	}
}
