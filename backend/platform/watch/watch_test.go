package watch

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fsnotify/fsnotify"

	"belay/backend/git/gittest"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func TestChangesFromATerminalAreNoticed(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]Change{
		"echo edit >deep/er/file":                {Own: true},
		"git add deep":                           {Own: true},
		"git branch topic/new":                   {Refs: true},
		"git symbolic-ref HEAD refs/heads/other": {Own: true, Refs: true},
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			repo := gittest.WithCommits(t, 1)
			repo.Write("deep/er/file", "")
			changes := make(chan Change, 100)
			go Run(t.Context(), repo.Open(), func(change Change) { changes <- change })
			if first := gittest.Receive(t, "the watcher to start", changes); first.Polled {
				t.Fatal("it polls, and would report a change whether or not there is one")
			}

			repo.Sh(script)
			// One command can be reported in several bursts.
			for missing := want; missing != (Change{}); {
				got := gittest.Receive(t, fmt.Sprintf("a change of %+v", missing), changes)
				missing.Own = missing.Own && !got.Own
				missing.Refs = missing.Refs && !got.Refs
			}
		})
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
