package desktop

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"belay/backend/git/gittest"
)

const editorVariable = "BELAY_TEST_EDITOR"

// TestMain lets the test program stand in for the editor that a batch file starts.
func TestMain(m *testing.M) {
	if os.Getenv(editorVariable) == "" {
		os.Exit(m.Run())
	}
	_ = json.NewEncoder(os.Stdout).Encode(os.Args[1:])
}

func TestAnEditorThatIsABatchFileGetsThePathAsOneWord(t *testing.T) {
	folder := gittest.Repo{T: t, Dir: gittest.TempDir(t)}
	const editor = "Program Files (x86)/my code.cmd"
	// On Windows, a folder cannot be removed while it is a process's current one.
	folder.Write(editor, "@echo off\r\ncd /d \"%TEMP%\"\r\n\""+gittest.Must(os.Executable())+"\" %*\r\n")
	chosen := `"` + filepath.Join(folder.Dir, editor) + `" --reuse-window`
	t.Setenv(editorVariable, "1")

	for _, name := range []string{"my notes.txt", "app/(shop)/[id].tsx", "R&D ^ more!.txt", "née 中文.txt"} {
		folder.Write(name, "")
		file := filepath.Join(folder.Dir, name)
		printed := outputOf(t, gittest.Must(opening(t.Context(), Editor, chosen, file)))
		var got []string
		err := json.Unmarshal(printed, &got)
		if want := []string{"--reuse-window", file}; err != nil || !slices.Equal(got, want) {
			t.Errorf("got %s, %v; want %q", printed, err, want)
		}
	}
}

// outputOf starts a command as a tool is started, and reads until it has ended.
func outputOf(t *testing.T, cmd *exec.Cmd) []byte {
	t.Helper()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	cmd.Stdout = writer
	cmd.Stderr = writer
	err = start(cmd)
	_ = writer.Close()
	if err != nil {
		t.Fatal(err)
	}
	return gittest.Must(io.ReadAll(reader))
}
