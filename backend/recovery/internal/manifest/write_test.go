package manifest

import (
	"errors"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/recovery/internal/storage"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// planReturnOf saves the file "notes", replaces it, and plans writing it back.
func planReturnOf(t *testing.T, repo gittest.Repo) (*storage.Storage, []Change) {
	t.Helper()
	st := storage.Of(repo.Open())
	unlock := gittest.Must(st.Lock(t.Context()))
	defer unlock()

	paths := []git.Path{"notes"}
	repo.Write("notes", "saved\n")
	saved := gittest.Must(SavePaths(t.Context(), st, st.Repo.Root(), paths))
	repo.Write("notes", "replaced\n")
	return st, gittest.Must(Plan(st, st.Repo.Root(), saved, paths))
}

func TestASavedFileIsWrittenBack(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	st, changes := planReturnOf(t, repo)
	if err := Apply(t.Context(), st, st.Repo.Root(), changes); err != nil {
		t.Fatal(err)
	}
	repo.Expect("cat notes; git ls-files --others", "saved\nnotes")
}

func TestAFileThatWasWrittenAfterPlanningIsNotReplaced(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	st, changes := planReturnOf(t, repo)
	repo.Write("notes", "typed at the last moment\n")
	if err := Apply(t.Context(), st, st.Repo.Root(), changes); !errors.Is(err, ErrChangedMeanwhile) {
		t.Errorf("got %v", err)
	}
	repo.Expect("cat notes; git ls-files --others", "typed at the last moment\nnotes")
}
