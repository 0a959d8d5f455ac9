package watch

import (
	"slices"
	"strings"
	"testing"

	"github.com/fsnotify/fsnotify"

	"belay/backend/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func TestChangesFromATerminalAreNoticed(t *testing.T) {
	t.Parallel()
	for _, step := range []struct {
		script string
		refs   bool
	}{
		{"echo edit >deep/er/file", false},
		{"git add deep", false},
		{"git branch topic/new", true},
		{"git symbolic-ref HEAD refs/heads/other", true},
	} {
		repo := gittest.WithCommits(t, 1)
		repo.Write("deep/er/file", "")
		changes := make(chan Change, 100)
		go Run(t.Context(), repo.Open(), func(change Change) { changes <- change })
		<-changes // it is watching
		repo.Sh(step.script)
		// A change that is missed ends in the test's time limit.
		for change := range changes {
			if change.Refs || !step.refs {
				break
			}
		}
	}
}

func TestIgnoredFoldersAndOtherRepositoriesAreNotWatched(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Sh(`printf 'node_modules\n*.log\n' >.gitignore; mkdir -p node_modules/a logs inner/src; touch node_modules/a/x logs/a.log; git init -q inner`)
	events := gittest.Must(fsnotify.NewWatcher())
	defer events.Close()
	if err := watchFolders(t.Context(), repo.Open(), events); err != nil {
		t.Fatal(err)
	}
	var watched []string
	for _, folder := range events.WatchList() {
		if name := strings.TrimPrefix(folder, repo.Dir); !strings.HasPrefix(name, "/.git") {
			watched = append(watched, name)
		}
	}
	if slices.Sort(watched); !slices.Equal(watched, []string{"", "/inner", "/logs"}) {
		t.Errorf("got %q", watched)
	}
}
