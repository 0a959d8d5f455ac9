//go:build !windows && !darwin

package watch

import (
	"slices"
	"strings"
	"testing"

	"belay/backend/git/gittest"
)

func TestIgnoredFoldersAndOtherRepositoriesAreNotWatched(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Sh(`printf 'node_modules\n*.log\n' >.gitignore; mkdir -p node_modules/a logs inner/src; touch node_modules/a/x logs/a.log; git init -q inner`)
	events := gittest.Must(openSource(func(event) {}))
	defer events.close()
	if err := events.cover(gittest.Must(readScope(t.Context(), repo.Open()))); err != nil {
		t.Fatal(err)
	}
	var watched []string
	for _, folder := range events.(*inotify).watcher.WatchList() {
		if name := strings.TrimPrefix(folder, repo.Dir); !strings.HasPrefix(name, "/.git") {
			watched = append(watched, name)
		}
	}
	if slices.Sort(watched); !slices.Equal(watched, []string{"", "/inner", "/logs"}) {
		t.Errorf("got %q", watched)
	}
}
