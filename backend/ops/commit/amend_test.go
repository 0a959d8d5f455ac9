package commit_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

func TestAnAmendWithNoMessageKeepsTheOldOnesBytes(t *testing.T) {
	t.Parallel()
	const stored = "git cat-file commit HEAD | grep -av -e ^tree -e ^committer | od -c"
	for name, test := range map[string]struct{ encoding, message string }{
		"untidy":           {"UTF-8", "  Subject \nsecond line\t\n\n\n# kept\nhard break  \r\n\n"},
		"only a comment":   {"UTF-8", "#123 fix login\n"},
		"no final newline": {"UTF-8", "Subject"},
		"none at all":      {"UTF-8", ""},
		"another encoding": {"ISO-8859-1", "Caf\xe9\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := workspacetest.Edited(t)
			u.Write(".git/message", test.message)
			u.Sh("git -c i18n.commitEncoding=" + test.encoding + ` commit -q --allow-empty --allow-empty-message --cleanup=verbatim -F .git/message
				git config commit.cleanup strip; git config i18n.commitEncoding GBK`)
			before := u.Sh(stored)
			u.CheckRun(plan.NewRequest("amend", plan.Args{"paths": []git.Path{"count.txt"}}))
			u.Expect(stored, before)
			u.Expect("git show --format= --name-only", "count.txt")
		})
	}
}
