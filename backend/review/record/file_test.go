package record_test

import (
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"testing"
	"testing/synctest"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/review/record"
)

func TestMain(m *testing.M) { gittest.Main(m) }

func layoutWithSamples(t *testing.T) (git.Layout, gittest.Repo) {
	repo := gittest.New(t)
	layout := gittest.Must(git.Open(t.Context(), repo.Dir)).Layout
	if err := os.CopyFS(record.Dir(layout), os.DirFS("testdata/v1")); err != nil {
		t.Fatal(err)
	}
	return layout, repo
}

func opensWhole[T record.Item](t *testing.T, name string, file record.File[T]) {
	t.Helper()
	var stored, read struct{ Items any }
	// The clock in there is older than the samples, so nothing has expired.
	synctest.Test(t, func(t *testing.T) {
		err := errors.Join(
			json.Unmarshal(gittest.Must(os.ReadFile("testdata/v1/"+name)), &stored),
			json.Unmarshal(gittest.Must(json.Marshal(gittest.Must(file.Read()))), &read.Items),
		)
		if err != nil || !reflect.DeepEqual(stored, read) {
			t.Errorf("%s: %v\n got %v\nwant %v", name, err, read, stored)
		}
	})
}

func TestFilesOfTheFirstFormatOpenWhole(t *testing.T) {
	t.Parallel()
	layout, _ := layoutWithSamples(t)
	opensWhole(t, "threads.json", record.Threads(layout))
	opensWhole(t, "viewed.json", record.Marks(layout))
	opensWhole(t, "asks.json", record.Asks(layout))
	opensWhole(t, "agents.json", record.Presences(layout))
}

func TestAFileThatCannotBeReadIsLeftAsItIs(t *testing.T) {
	t.Parallel()
	layout, repo := layoutWithSamples(t)
	for text, want := range map[string]error{`{"version": 2, "items": {}}`: record.ErrNewerFormat, `{"version": 1, "it`: record.ErrUnreadable} {
		repo.Write(".git/belay/review/threads.json", text)
		err := record.Threads(layout).Update(t.Context(), func([]record.Thread) ([]record.Thread, error) { return nil, nil })
		if !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
		repo.Expect("cat .git/belay/review/threads.json", text)
	}
}
