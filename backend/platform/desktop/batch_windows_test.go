package desktop_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/platform/desktop"
)

const recordVariable = "BELAY_TEST_RECORD"

// TestMain lets the test program stand in for the editor that a batch file starts.
func TestMain(m *testing.M) {
	record := os.Getenv(recordVariable)
	if record == "" {
		os.Exit(m.Run())
	}
	// On Windows, a folder cannot be removed while it is a process's current one.
	_ = os.Chdir(os.TempDir())
	_ = os.WriteFile(record+".new", gittest.Must(json.Marshal(os.Args[1:])), 0o600)
	_ = os.Rename(record+".new", record)
}

func TestAnEditorThatIsABatchFileGetsThePathAsOneWord(t *testing.T) {
	folder := gittest.Repo{T: t, Dir: gittest.TempDir(t)}
	const editor = "Program Files (x86)/my code.cmd"
	folder.Write(editor, "@echo off\r\ncd /d \"%TEMP%\"\r\n\""+gittest.Must(os.Executable())+"\" %*\r\n")
	chosen := `"` + filepath.Join(folder.Dir, editor) + `" --reuse-window`
	record := filepath.Join(folder.Dir, "record")
	t.Setenv(recordVariable, record)

	for _, name := range []string{"my notes.txt", "app/(shop)/[id].tsx", "R&D ^ more!.txt", "née 中文.txt"} {
		folder.Write(name, "")
		file := filepath.Join(folder.Dir, name)
		if err := desktop.Open(t.Context(), desktop.Editor, chosen, file); err != nil {
			t.Fatal(err)
		}
		folder.AwaitFile("record")
		var got []string
		err := json.Unmarshal(gittest.Must(os.ReadFile(record)), &got)
		if want := []string{"--reuse-window", file}; err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
		_ = os.Remove(record)
	}
}
