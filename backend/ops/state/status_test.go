package state_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"belay/backend/git/gittest"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/recovery"
)

func TestAPredictedStatusIsAsGitWouldGiveIt(t *testing.T) {
	t.Parallel()
	for _, script := range []string{
		"echo staged >>a; git add a; echo unstaged >>a; echo new >new",
		"chmod +x a; rm b; ln -s a b",
		"rm a; mkdir a; echo inner >a/inner",
		"git rm -q --cached a",
		"git rm -q --cached a; git add -N a",
		"echo new >new; git add -N new; rm new",
		"git mv a moved; rm moved",
		"git mv a moved; echo new >a",
		"git mv a moved; echo new >a; git add -N a",
		"mv a moved; git add -N moved",
		"echo staged >>a; git add a; mv a moved; git add -N moved",
		"git mv a moved; mv moved further; git add -N further",
		"git update-index --assume-unchanged a; echo hidden >>a",
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			repo := gittest.New(t)
			repo.Sh("for f in a b; do seq -f $f%g 9 >$f; done; git add -A; git commit -qm Root; " + script)
			opened := repo.Open()
			s := gittest.Must(state.Read(t.Context(), opened, recovery.NewStore(opened, recovery.Options{}), plan.FromUser))
			defer s.Close()

			want := gittest.Must(s.Status(t.Context())).Changes
			got := gittest.Must(s.Next().Status(t.Context())).Changes
			if len(want)+len(got) > 0 && !cmp.Equal(want, got) {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}
