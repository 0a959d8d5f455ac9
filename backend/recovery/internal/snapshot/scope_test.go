package snapshot

import (
	"reflect"
	"slices"
	"testing"

	"belay/backend/git"
)

func TestAScopeCoversWhatIsInsideItsPathsAndTheFoldersAbove(t *testing.T) {
	t.Parallel()
	changed := []git.Path{"docs", "docs/a.md", "src", "src/app", "src/app/main.go", "src/apple", "tracked"}
	tracked := git.Index{"tracked": make([]git.IndexEntry, 1)}

	scope := Scope{Paths: []git.Path{"src/app"}}
	if got := scope.Filter(changed, tracked); !slices.Equal(got, []git.Path{"src", "src/app", "src/app/main.go"}) {
		t.Errorf("got %q", got)
	}
	scope = Scope{AllTracked: true}
	if got := scope.Filter(changed, tracked); !slices.Equal(got, []git.Path{"tracked"}) {
		t.Errorf("with all tracked files, got %q", got)
	}
}

func TestAUnionAllowsWhatEitherScopeDoes(t *testing.T) {
	t.Parallel()
	first := Scope{Paths: []git.Path{"b", "a"}, Apart: true, Stashes: true}
	second := Scope{Paths: []git.Path{"b"}, Refs: []git.RefName{"refs/heads/main"}, Linked: []LinkedScope{{Path: "/tree"}}}
	want := Scope{
		Refs:    second.Refs,
		Paths:   []git.Path{"a", "b"},
		Stashes: true,
		Linked:  second.Linked,
	}
	if got := first.Union(second); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if got := second.Union(first); !reflect.DeepEqual(got, want) {
		t.Errorf("the other way round, got %+v", got)
	}
}
