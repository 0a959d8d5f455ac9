package tools_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"belay/backend/agent/policy"
	"belay/backend/git/gittest"
)

// expectRedacted commits a new file, and asks for it by every route on the way.
func (a *agent) expectRedacted(path, content, secret string) {
	a.T.Helper()
	expect := func(tool, arguments string) {
		a.T.Helper()
		if reply := a.expect(tool, arguments, policy.Mark); strings.Contains(reply, secret) {
			a.T.Errorf("%s %s leaked: %s", tool, arguments, reply)
		}
	}
	a.Write(path, content)
	a.Sh("git add " + path)
	expect("read_file", object("filePath", path))
	expect("get_diff", object("filePath", path))
	expect("get_diff", object("filePath", path, "checked", true))
	expect("git", `{"command":"diff"}`)
	a.expect("search_code", object("query", secret[:len(secret)-1]), `"matches":[]`)
	a.Sh("git commit -qm Add")
	expect("get_diff", object("filePath", path, "commitId", "HEAD"))
}

func TestNoRouteGivesAToken(t *testing.T) {
	t.Parallel()
	random := fmt.Sprintf("%x", sha256.Sum256([]byte("routes")))
	for _, test := range []struct{ path, format, secret string }{
		{"calls.http", "GET /\nAuthorization: Bearer %s\n", random[:40]},
		{"notes.md", "Try sk-or-v1-%s today\n", random},
		{"deploy/db.yaml", "kind: Secret\ndata:\n  user: YWRtaW5pc3RyYXRvcg==\n  pin: %s\n", "b3BlbiB1cA=="},
		{"NuGet.Config", `<add key="ClearTextPassword" value="%s" />` + "\n", "open up, please"},
		{"main.tf", `administrator_login_password = "%s"` + "\n", "opensesame"},
		{"variables.tf", "variable \"db_password\" {\n  default = \"%s\"\n}\n", "Op3n up!"},
		{"package-lock.json", `{"resolved": "%s"}` + "\n", token}, // gitleaks itself passes over this name
	} {
		t.Run(test.path, func(t *testing.T) {
			t.Parallel()
			connect(gittest.WithCommits(t, 1)).expectRedacted(test.path, fmt.Sprintf(test.format, test.secret), test.secret)
		})
	}
}

func TestARuleForOneTypeOfFileFollowsTheName(t *testing.T) {
	t.Parallel()
	a := connect(gittest.WithCommits(t, 1))
	a.Sh(`echo 'password = "opensesame"' | tee labels.txt >main.tf; git add main.tf; git commit -qm Add`)
	a.expect("read_file", `{"filePath":"labels.txt"}`, "opensesame")
	a.expect("read_file", `{"filePath":"main.tf"}`, "password = [REDACTED]")
	a.Sh("git mv main.tf main.old; echo x >>main.old")
	a.expect("get_diff", `{"filePath":"main.old"}`, "password = [REDACTED]")
}

const dotEnv = `NODE_ENV=production
APP_URL=http://localhost:54321
MODEL=gpt-4o-mini-2024-07-18
TEST_DB_PASSWORD=postgres
TOKEN_FILE=/run/token-file
export DB_PASSWORD="plum tree 42!" # the real one
MAIL_PASS=blue-harbour # also real
CACHE=redis://:tall-ladder@cache:6379
ALERTS=https://hooks.example.com/in/q7Zk2Lp9Xw4Rt6Bn
`

func TestAValueFromASecretFileIsRedactedWhereItWasPasted(t *testing.T) {
	t.Parallel()
	a := connect(gittest.WithCommits(t, 1))
	a.Sh("echo .env >.gitignore; git add -A; git commit -qm Ignore")
	a.Write("app/.env", dotEnv)
	for i, secret := range []string{"plum tree 42!", "blue-harbour", "tall-ladder", "q7Zk2Lp9Xw4Rt6Bn"} {
		a.expectRedacted(fmt.Sprintf("%d.js", i), "connect('"+secret+"');\n", secret)
	}

	const harmless = "production http://localhost:54321 gpt-4o-mini-2024-07-18 postgres /run/token-file"
	a.Write("README.md", harmless)
	a.expect("read_file", `{"filePath":"README.md"}`, harmless)

	// A file that was found clean is compared again with a new value.
	a.Write("later.js", "connect('green-valley');\n")
	a.expect("read_file", `{"filePath":"later.js"}`, "green-valley")
	a.Write("app/.env", dotEnv+"API_SECRET=green-valley\n")
	a.expect("read_file", `{"filePath":"later.js"}`, "connect('[REDACTED]')")

	a.Sh("git stash -qa")
	a.expect("read_file", `{"filePath":"0.js"}`, "connect('[REDACTED]')")
}

func TestAValueFromASecretFileIsRedactedInAMessage(t *testing.T) {
	t.Parallel()
	a := connect(gittest.WithCommits(t, 1))
	a.Write(".env", dotEnv)
	a.Sh("echo 2 >1.txt; git commit -qam 'Use blue-harbour'; echo 3 >1.txt; git stash -qm 'Use blue-harbour'")
	a.expect("get_commit_history", "", `"subject":"Use [REDACTED]"`)
	a.expect("get_commit_history", `{"query":"blue-"}`, `"commits":[]`)
	a.expect("get_commit_details", `{"commitId":"HEAD"}`, `"message":"Use [REDACTED]`)
	a.expect("git", `{"command":"log"}`, "Use [REDACTED]")
	a.expect("git", `{"command":"stash"}`, "Use [REDACTED]")
}

func TestALinkedWorktreeKeepsTheMainOnesValuesSecret(t *testing.T) {
	t.Parallel()
	repo := gittest.WithCommits(t, 1)
	repo.Write(".env", dotEnv)
	repo.Sh("git worktree add -q linked")
	connect(repo.At("linked")).expectRedacted("main.js", "connect('blue-harbour');\n", "blue-harbour")
}

func TestAStashGivesNoIgnoredFile(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"by a tracked rule":          "echo local/ >.gitignore; git add .gitignore; git commit -qm Ignore; git stash -qa",
		"by a private rule":          "mkdir -p .git/info; echo local/ >.git/info/exclude; git stash -qa",
		"by a rule stashed with it":  "echo '*' >local/.gitignore; git stash -qa",
		"by an edit stashed with it": "touch .gitignore; git add .gitignore; git commit -qm Empty; echo local >.gitignore; git stash -qa",
		"on another branch": `git switch -qc side; echo local/ >.gitignore; git add .gitignore; git commit -qm Ignore
			git stash -qa; git switch -q main`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := connect(gittest.WithCommits(t, 1))
			a.Sh("mkdir local; echo FAKE-SECRET >local/notes.txt; echo harmless >new.txt; " + script)
			a.expectError("get_diff", `{"filePath":"local/notes.txt","commitId":"stash^3"}`, policy.ErrSecret)
			for _, target := range []string{"HEAD..stash^3", "stash^3..HEAD", "stash^3"} {
				a.expectNoLeak("git", object("command", "diff", "target", target))
			}
			a.expect("get_diff", `{"filePath":"new.txt","commitId":"stash^3"}`, "+harmless")
		})
	}
}

func TestUntrackingAFileDoesNotGiveIt(t *testing.T) {
	t.Parallel()
	a := connect(gittest.WithCommits(t, 1))
	a.Sh(`echo FAKE-SECRET >local.ini; echo kept >forced.ini; git add -A; git commit -qm Add
		echo '*.ini' >.gitignore; git add .gitignore; git rm -q --cached local.ini; git rm -q 1.txt`)
	a.expectError("get_diff", `{"filePath":"local.ini"}`, policy.ErrSecret)
	a.expectError("get_diff", `{"filePath":"local.ini","staged":true}`, policy.ErrSecret)
	a.expectNoLeak("git", `{"command":"diff"}`)

	a.Sh("git commit -qm Untrack")
	a.expectError("get_diff", `{"filePath":"local.ini","commitId":"HEAD"}`, policy.ErrSecret)
	a.expectError("get_diff", `{"filePath":"local.ini","commitId":"HEAD~"}`, policy.ErrSecret)
	a.expectNoLeak("git", `{"command":"diff","target":"HEAD~"}`)
	a.expect("get_diff", `{"filePath":"1.txt","commitId":"HEAD"}`, "-1")
	a.expect("get_diff", `{"filePath":"forced.ini","commitId":"HEAD~"}`, "+kept")

	a.Sh("rm local.ini; git switch -qc before HEAD~2")
	a.expectError("get_diff", `{"filePath":"local.ini","commitId":"main"}`, policy.ErrSecret)
}

func TestAFileThatGitEncryptsIsWithheld(t *testing.T) {
	t.Parallel()
	for file, filter := range map[string]string{".gitattributes": "git-crypt", "safe/.gitattributes": "git-crypt-team", ".git/info/attributes": "crypt"} {
		t.Run(filter, func(t *testing.T) {
			t.Parallel()
			a := connect(gittest.WithCommits(t, 1))
			a.Sh(`mkdir safe; echo FAKE-SECRET-gone >safe/gone.txt; echo 'password: FAKE-SECRET' >safe/db.txt; git add -A; git commit -qm Plain`)
			a.Write(file, "db.txt filter="+filter+"\ngone.txt filter="+filter+"\n")
			a.Sh("git rm -q safe/gone.txt; echo more >>safe/db.txt; cp safe/db.txt copy.txt; echo 'use(FAKE-SECRET)' >main.js")
			a.expectWithheld("safe/db.txt", "copy.txt")
			a.expectError("get_diff", `{"filePath":"safe/gone.txt","commitId":"HEAD"}`, policy.ErrSecret)
			a.expect("read_file", `{"filePath":"main.js"}`, "use([REDACTED])")

			a.Sh("git mv safe/db.txt moved.txt")
			a.expectWithheld("moved.txt")
		})
	}
}
