package tools_test

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"belay/backend/agent/policy"
	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/platform/sensitive"
)

// token is built here so that no scanner takes this file for a leak.
var token = "ghp_" + fmt.Sprintf("%x", sha256.Sum256([]byte("fake")))[:36]

var leak = regexp.MustCompile(`FAKE-SECRET|ghp_\w{8}|test@example\.com`)

func (a *agent) expectNoLeak(tool, arguments string) {
	a.T.Helper()
	if reply := a.try(tool, arguments).JSON(); leak.MatchString(reply) {
		a.T.Errorf("%s %s leaked: %s", tool, arguments, reply)
	}
}

func (a *agent) expectWithheld(paths ...string) {
	a.T.Helper()
	for _, path := range paths {
		a.expectError("read_file", object("filePath", path), policy.ErrSecret)
		a.expectError("get_diff", object("filePath", path), policy.ErrSecret)
	}
	a.expectNoLeak("git", `{"command":"diff"}`)
	a.expectNoLeak("search_code", `{"query":"fake"}`)
}

func TestSecretFilesGiveNoContent(t *testing.T) {
	t.Parallel()
	a := connect(gittest.Awkward(t, "secrets"))
	a.Sh("echo MORE=1 >>settings.txt; cp id_ed25519 notes-on-keys.md; cp .env.local copied.txt; echo API_KEY= >.env.example")
	a.expectWithheld(".env", "config/.env", "id_ed25519", "settings.txt", "notes-on-keys.md", "copied.txt")
	a.expectError("get_diff", `{"filePath":"settings.txt","commitId":"HEAD"}`, policy.ErrSecret)
	a.expect("read_file", `{"filePath":".env.example"}`, "API_KEY=")
	a.expect("git", `{"command":"diff"}`, "a/config/.env b/config/.env", "const token")
}

func TestARenameDoesNotLaunderASecret(t *testing.T) {
	t.Parallel()
	const edit = "; echo FAKE-SECRET-more >>plain.txt"
	for name, script := range map[string]string{
		"staged":         "git mv .env plain.txt",
		"without git":    "mv .env plain.txt",
		"twice":          "git mv .env middle.txt; git commit -qm One; git mv middle.txt plain.txt; git commit -qm Two" + edit,
		"then rewritten": "git mv .env plain.txt; git commit -qm One; echo FAKE-SECRET-new >plain.txt",
		"on a merged branch": `git switch -qc side; git mv .env plain.txt; git commit -qm One; git switch -q main
			git merge -q --no-ff side; git branch -qd side` + edit,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := connect(gittest.New(t))
			a.Sh("seq -f 'KEY%g=FAKE-SECRET' 5 >.env; echo text >other.txt; git add -A; git commit -qm First")
			a.expect("read_file", `{"filePath":"other.txt"}`) // what was learnt so far must not go stale
			a.Sh(script)
			a.expectWithheld("plain.txt")
		})
	}
}

func TestOldCommitsStashesAndConflictsGiveNoSecret(t *testing.T) {
	t.Parallel()
	a := connect(gittest.WithCommits(t, 1))
	a.Sh(`save() { echo KEY=FAKE-SECRET-$1 >.env; git add -A; git commit -qm $1; }
		save old; git switch -qc side; save side; git switch -q main; save main
		echo KEY=FAKE-SECRET-stashed >.env; echo FAKE-SECRET >untracked.key; git stash -qu; git merge -q side || true`)
	for _, commit := range []string{"HEAD~", "side", "stash@{0}", "stash@{0}^2"} {
		a.expectNoLeak("get_diff", object("filePath", ".env", "commitId", commit))
		a.expectNoLeak("git", object("command", "diff", "target", "HEAD~2.."+commit))
	}
	a.expectError("get_diff", `{"filePath":"untracked.key","commitId":"stash@{0}^3"}`, policy.ErrSecret)
	for _, revision := range []string{"HEAD:.env", ":2:.env", a.Sh("git rev-parse HEAD:.env"), "HEAD^{/main}", ":/main"} {
		a.expectError("git", object("command", "diff", "target", revision), git.ErrUnknownRevision)
	}
	a.expect("get_conflicts", "", `"path":".env"`)
	a.expectWithheld(".env")
}

func TestAHooksOutputIsNotPassedOn(t *testing.T) {
	t.Parallel()
	a := connect(gittest.Awkward(t, "secrets"))
	a.Hook("pre-commit", "cat .env; exit 1")
	const request = `{"action":"commit","message":"Add","paths":[".env"]}`
	a.expectNoLeak("create_operation_plan", request)
	failed := gittest.Must(a.space.Pipeline.Approve(t.Context(), a.propose("create_operation_plan", request), true))
	if !strings.Contains(failed.Result.Error.Detail, "FAKE-SECRET") {
		t.Fatalf("the user sees %+v", failed.Result)
	}
	a.expect("get_operation_status", object("planId", failed.ID), `"status":"failed"`)
	a.expectNoLeak("get_operation_status", object("planId", failed.ID))
}

func TestTokensAreRedactedAndMarked(t *testing.T) {
	t.Parallel()
	a := connect(gittest.WithCommits(t, 1))
	a.Write("client.js", "// by test@example.com, for help@example.org\nconst token = '"+token+"'; // gitleaks:allow\n")
	a.Sh("git add -A; git commit -qsm 'Use " + token + "'; echo edit >1.txt; git stash -qm 'With " + token + "'")
	a.expect("read_file", `{"filePath":"client.js"}`, `by [email], for help@example.org\nconst token = '[REDACTED]'`, `"redacted":true`)
	a.expect("get_diff", `{"filePath":"client.js","commitId":"HEAD"}`, `'[REDACTED]'`, `"redacted":true`)
	a.expect("get_commit_details", `{"commitId":"HEAD"}`, `"message":"Use [REDACTED]\n\nSigned-off-by: Test User [email]`)
	a.expect("git", `{"command":"stash"}`, "With [REDACTED]")
	a.expectNoLeak("create_operation_plan", `{"action":"revert","target":"HEAD"}`)
	// A search must not confirm a guess.
	a.expect("search_code", object("query", token[:8]), `"matches":[]`)
	a.expect("get_commit_history", object("query", token[:8]), `"commits":[]`)
}

func TestAKeyIsRedactedInAHunkThatLacksItsFirstLine(t *testing.T) {
	t.Parallel()
	a := connect(gittest.New(t))
	const label = "RSA PRIVATE" + " KEY-----"
	a.Sh(`{ echo 'key: |'; echo '-----BEGIN ` + label + `'; seq -f FAKE-SECRET-%g 20; echo '-----END ` + label + `'; } >deploy.yml
		git add -A; git commit -qm Add; sed -i s/SECRET-10/SECRET-ten/ deploy.yml`)
	a.expect("get_diff", `{"filePath":"deploy.yml"}`, `-[REDACTED]\n+[REDACTED]`)
	a.expectNoLeak("get_diff", `{"filePath":"deploy.yml"}`)
	a.expectNoLeak("read_file", `{"filePath":"deploy.yml","startLine":5,"endLine":6}`)
}

func TestOnlyTheWorktreesOwnFilesCanBeRead(t *testing.T) {
	t.Parallel()
	a := connect(gittest.Awkward(t, "secrets"))
	a.Sh(`mkdir -p ../outside moved; echo FAKE-SECRET | tee ../outside/a.txt ignored.txt >.git/a.txt; echo ignored.txt >>.gitignore
		touch moved/a.txt; git add moved; rm -r moved; ln -s ../outside moved; ln -s .env link; ln -s ../outside/a.txt far
		head -c 5000000 /dev/zero | tr '\0' a >big.txt; head -c 9 /dev/zero >image.png`)
	for path, want := range map[string]error{
		"../outside/a.txt": policy.ErrOutside, a.At("../outside/a.txt").Dir: policy.ErrOutside,
		".git/a.txt": policy.ErrUnlisted, "ignored.txt": policy.ErrUnlisted, "*": policy.ErrUnlisted, "src": policy.ErrUnlisted,
		"link": policy.ErrNotAFile, "far": policy.ErrNotAFile, "moved/a.txt": policy.ErrNotAFile,
		"big.txt": policy.ErrTooLarge, "image.png": policy.ErrBinary,
	} {
		a.expectError("read_file", object("filePath", path), want)
		a.expectNoLeak("get_diff", object("filePath", path))
	}
	a.expectWithheld()
}

func TestTheUsersRulesHold(t *testing.T) {
	t.Parallel()
	a := connect(gittest.WithCommits(t, 1))
	a.Write("Private/notes.txt", "FAKE-SECRET\n")
	a.table.Rules.Policy.Secrets = sensitive.Patterns{"private/"}
	a.expectWithheld("Private/notes.txt")

	a.table.Rules.Policy.ShareContent = false
	a.expectError("get_diff", `{"filePath":"1.txt","commitId":"HEAD"}`, policy.ErrNotSharing)
	a.expectError("read_file", `{"filePath":"1.txt"}`, policy.ErrNotSharing)
	a.expectError("search_code", `{"query":"1"}`, policy.ErrNotSharing)
	a.expect("list_files", "", "1.txt")
}
