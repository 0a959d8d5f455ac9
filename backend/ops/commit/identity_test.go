package commit_test

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops"
	"belay/backend/ops/commit"
	"belay/backend/ops/undo"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

const lastAuthor = "git log -1 --format='%an <%ae>'"

func setIdentity(name, email string, global bool) plan.Request {
	return plan.NewRequest("identity_set", plan.Args{"identity": commit.Identity{Name: name, Email: email, Global: global}})
}

// anonymous has an edit to commit, and no name to commit it under.
func anonymous(t *testing.T) workspacetest.User {
	t.Helper()
	repo := gittest.WithCommits(t, 1)
	repo.Sh("echo edit >1.txt; git config --remove-section user; git config user.useConfigOnly true")
	return workspacetest.Open(repo)
}

// useGlobalConfig gives the test a global config file of its own, which does not exist yet.
func useGlobalConfig(t *testing.T) {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(t.TempDir(), "gitconfig"))
}

func expectIdentityWarnings(u workspacetest.User, req plan.Request, want ...string) {
	u.T.Helper()
	var got []string
	for _, note := range u.Propose(req).Preview.Notes {
		if note.Warning {
			got = append(got, note.Text.String())
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		u.T.Errorf("warnings (-want +got):\n%s", diff)
	}
}

func TestAnIdentityLetsARefusedCommitThrough(t *testing.T) {
	t.Parallel()
	u := anonymous(t)
	u.ExpectRefusal(workspacetest.Commit("Mine", "1.txt"), git.ErrNoIdentity)

	req := setIdentity(" --李 O'Neil; #1 ", "li@example.com", false)
	if done := gittest.Must(u.Pipeline.Perform(t.Context(), req)); done.Status != plan.Completed {
		t.Fatalf("a first identity needs no dialog, but got %s: %v", done.Status, done.Result.Error)
	}
	u.ExpectRefusal(req, ops.ErrNothingToDo)
	u.Do(workspacetest.Commit("Mine", "1.txt"))
	u.Expect(lastAuthor, "--李 O'Neil; #1 <li@example.com>")
}

func TestAGlobalIdentityLeavesTheRepositorysConfigAlone(t *testing.T) {
	useGlobalConfig(t)
	u := anonymous(t)
	before := u.State()
	u.Do(setIdentity("Ada", "ada@example.com", true))
	u.ExpectState("after a global change", before, u.State())
	u.Expect("git config --global --list", "user.name=Ada\nuser.email=ada@example.com")
	u.Do(workspacetest.Commit("Mine", "1.txt"))
	u.Expect(lastAuthor, "Ada <ada@example.com>")
}

func TestUndoPassesOverAnIdentityAsItsPreviewSays(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 2))
	u.Do(workspacetest.HardReset("HEAD~1"))
	u.Sh("git config --add user.name 'Second Name'")
	req := setIdentity("Ada", "test@example.com", false)
	expectIdentityWarnings(u, req, "user.name changes from “Second Name” to “Ada”.")

	done := u.Do(req)
	if !done.Preview.Irreversible {
		t.Error("the preview promises an undo")
	}
	u.ExpectRefusal(workspacetest.UndoOf(done), undo.ErrNothingToUndo)
	u.Undo()
	u.Expect("git log -1 --format=%s; git config --get-all user.name", "Commit 2\nAda")
}

func TestAnIdentityThatMayNotApplyHereSaysSo(t *testing.T) {
	for script, setting := range map[string]string{
		"git config user.name Other":            "user.name",
		"git config --global author.name Other": "author.name",
		"git config -f .git/work user.email Other; git config --global includeIf.onbranch:main.path $PWD/.git/work": "user.email",
	} {
		t.Run(setting, func(t *testing.T) {
			useGlobalConfig(t)
			u := anonymous(t)
			u.Sh(script)
			expectIdentityWarnings(u, setIdentity("Ada", "ada@example.com", true),
				setting+" is set to “Other” elsewhere, and Git may go on using that in this repository.")
		})
	}
	t.Run("a variable", func(t *testing.T) {
		t.Setenv("GIT_AUTHOR_NAME", "Other")
		expectIdentityWarnings(anonymous(t), setIdentity("Ada", "ada@example.com", false),
			"GIT_AUTHOR_NAME is set to “Other” elsewhere, and Git may go on using that in this repository.")
	})
	t.Run("a global one does not override", func(t *testing.T) {
		useGlobalConfig(t)
		u := anonymous(t)
		u.Sh("git config --global user.name Other")
		expectIdentityWarnings(u, setIdentity("Ada", "ada@example.com", false))
	})
}

func TestAnIdentitySetInATerminalMeanwhileIsKept(t *testing.T) {
	t.Parallel()
	u := anonymous(t)
	proposed := u.Propose(setIdentity("Ada", "ada@example.com", false))
	u.Sh("git config user.name Terminal")
	u.Approve(proposed, plan.Stale)
	u.Expect("git config user.name", "Terminal")
}

func TestAnIdentityThatNoCommitCanHoldIsRefused(t *testing.T) {
	t.Parallel()
	u := anonymous(t)
	u.ExpectRefusal(plan.NewRequest("identity_set", nil), commit.ErrNeedsIdentity)
	u.ExpectRefusal(setIdentity("Ada", " ", false), commit.ErrNeedsIdentity)
	for _, name := range []string{"Ada <ada@example.com>", "Ada\n[core]", "Ada\x00", "..."} {
		u.ExpectRefusal(setIdentity(name, "ada@example.com", false), commit.ErrBadIdentity)
	}
}
