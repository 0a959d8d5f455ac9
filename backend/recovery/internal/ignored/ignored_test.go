package ignored_test

import (
	"slices"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/platform/sensitive"
	"belay/backend/recovery/internal/ignored"
	"belay/backend/recovery/internal/storage"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func TestTheRuleForIgnoredFiles(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Sh(`echo '*' >.gitignore; mkdir -p notes/cache web/node_modules/x build env marked dump nested
		echo x | tee .env settings.local.json notes/{a.md,cache/b} web/node_modules/x/i.js build/{out,notes.md} >/dev/null
		echo x | tee env/{pyvenv.cfg,x} marked/{CACHEDIR.TAG,x} dump/{1..501} app.log main.o nested/file >/dev/null
		truncate -s 2M large.db; git init -q nested`)
	for name, test := range map[string]struct {
		rules storage.Rules
		want  []git.Path
	}{
		"by default": {want: []git.Path{".env", ".gitignore", "notes/a.md", "settings.local.json"}},
		"with exceptions": {
			rules: storage.Rules{Include: sensitive.Patterns{"*.db", "build/notes.md", "notes/", "dump/7"}, Exclude: sensitive.Patterns{".env", "notes/a.md"}},
			want:  []git.Path{".gitignore", "build/notes.md", "dump/7", "large.db", "notes/cache/b", "settings.local.json"},
		},
	} {
		found := gittest.Must(ignored.Find(t.Context(), repo.Open(), test.rules)).Files
		if slices.Sort(found); !slices.Equal(found, test.want) {
			t.Errorf("%s: got %q", name, found)
		}
	}
}

func TestWhatLooksHandWrittenComesFirstInTheBudget(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Sh("printf '*.bin\n.env\n' >.gitignore; truncate -s 1M {1..20}.bin .env")
	found := gittest.Must(ignored.Find(t.Context(), repo.Open(), storage.Rules{})).Files
	if len(found) != 16 || !slices.Contains(found, ".env") {
		t.Errorf("got %q", found)
	}
}
