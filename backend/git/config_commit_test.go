package git_test

import (
	"errors"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
)

func TestACommitTemplateIsSplitIntoTextAndHelp(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Write("template", "\uFEFFfeat: \r\n\r\n# Say why.\r\nRefs:\r\n")
	repo.Sh("git config commit.template template")
	if got := gittest.Must(repo.Open().CommitTemplate(t.Context())); got != (git.Template{Text: "feat: \n\nRefs:", Help: "Say why."}) {
		t.Errorf("got %+v", got)
	}
	repo.Sh("rm template")
	if _, err := repo.Open().CommitTemplate(t.Context()); !errors.Is(err, git.ErrNoTemplate) {
		t.Errorf("got %v", err)
	}
}
