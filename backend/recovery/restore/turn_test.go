package restore_test

import (
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/ops/undo"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/recovery/restore"
	"belay/backend/workspace/workspacetest"
)

func revertTurn(point recovery.ID) plan.Request {
	return workspacetest.On("revert_turn", string(point))
}

func TestRevertingATurnKeepsAllOtherWork(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 3))
	u.Sh("seq 20 >1.txt; git commit -qam Lines; echo earlier >earlier.txt")
	first := u.AgentDoes("one", "sed -i s/^2$/agent/ 1.txt; mkdir made; echo new >made/new.txt; rm 2.txt; chmod +x 3.txt")
	u.Sh("sed -i s/^10$/between/ 1.txt")
	u.AgentDoes("one", "sed -i s/^6$/again/ 1.txt; echo more >>made/new.txt")
	u.AgentDoes("two", "sed -i s/^15$/other/ 1.txt")
	u.Sh("sed -i s/^20$/later/ 1.txt")
	before := u.State()

	u.ExpectNote(u.Do(revertTurn(first)).Preview, "1.txt has other edits too, and keeps them.")
	u.Expect("grep '[a-z]' 1.txt; git status -s; ls", "between\nother\nlater\n M 1.txt\n?? earlier.txt\n1.txt\n2.txt\n3.txt\ncount.txt\nearlier.txt")
	u.Undo()
	u.ExpectState("after the undo", before, u.State())
}

func TestWhatHasBeenEditedSinceATurnStays(t *testing.T) {
	t.Parallel()
	u := workspacetest.Open(gittest.WithCommits(t, 2))
	turn := u.AgentDoes("one", "echo agent | tee 1.txt 2.txt >new.txt; git commit -qam Agent")
	u.Sh("echo mine | tee 1.txt >>new.txt")

	done := u.Do(revertTurn(turn))
	u.ExpectNoteContaining(done.Preview, "1.txt, new.txt stay as they are")
	u.ExpectNoteContaining(done.Preview, "Its commits stay")
	u.Expect("cat 1.txt 2.txt new.txt; git log -1 --format=%s", "mine\n2\nagent\nmine\nAgent")
	u.ExpectRefusal(revertTurn(turn), undo.ErrEntangled)
	u.ExpectRefusal(revertTurn(u.SavePoint("Mine")), restore.ErrNoTurn)
}
