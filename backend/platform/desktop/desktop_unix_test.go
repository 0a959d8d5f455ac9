//go:build unix

package desktop_test

import (
	"errors"
	"path/filepath"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/platform/desktop"
)

func TestAToolGetsThePathAsOneWordAndNoShell(t *testing.T) {
	folder := gittest.Repo{T: t, Dir: t.TempDir()}
	const name = "-a $(touch ran); b.sh"
	folder.Write(name, "")
	folder.Sh(`printf '#!/bin/sh\nprintf "%%s|" "$@" >args.tmp; mv args.tmp args\n' >'my tool'; chmod +x 'my tool'`)
	tool, file := filepath.Join(folder.Dir, "my tool"), filepath.Join(folder.Dir, name)
	for chosen, want := range map[string]string{tool: file + "|", ` "` + tool + `" -n `: "-n|" + file + "|"} {
		if err := desktop.Open(t.Context(), desktop.Editor, chosen, file); err != nil {
			t.Fatal(err)
		}
		folder.AwaitFile("args")
		folder.Expect("cat args; rm args", want)
	}
	if err := desktop.Open(t.Context(), desktop.Editor, "no-such-editor", file); !errors.Is(err, desktop.ErrNoTool) {
		t.Errorf("got %v", err)
	}
}
