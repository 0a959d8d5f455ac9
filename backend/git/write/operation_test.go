package write_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/git/write"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func TestATodoListThatCannotBeWrittenLeavesTheFixupsAlone(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Write(".git/rebase-merge/git-rebase-todo/in-the-way", "")
	repo.Write(".git/rebase-merge/message-squash", "The message so far\n")
	before := repo.Bytes()
	if err := write.New(repo.Open(), nil).SetTodo(git.Todo{{Verb: git.VerbBreak}}); err == nil {
		t.Error("the list was written")
	}
	repo.ExpectState("after the failure", before, repo.Bytes())
}

func TestASavedTodoListComesBackWithItsFixups(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Write(".git/rebase-merge/git-rebase-todo", "exec true\n")
	repo.Write(".git/rebase-merge/message-squash", "The message so far\n")
	writer := write.New(repo.Open(), nil).OperationWriter

	restore := gittest.Must(writer.SaveTodo())
	if err := writer.SetTodo(git.Todo{{Verb: git.VerbBreak}}); err != nil {
		t.Fatal(err)
	}
	repo.Expect("cat .git/rebase-merge/*", "break")
	if err := restore(); err != nil {
		t.Fatal(err)
	}
	repo.Expect("cat .git/rebase-merge/*", "exec true\nThe message so far")
}
