package write

import (
	"context"
	_ "embed"
	"os"
	"path/filepath"
	"strings"

	"belay/backend/git/internal/run"
)

//go:embed relay-hook.sh
var relayHook string

// pushHooks are those that git runs on this computer during a push.
var pushHooks = []string{"pre-push", "reference-transaction"}

// relayHooks returns the variables with which a push shows its pre-push hook the
// local ref, as in a terminal. The caller must call remove afterwards.
//
// Git tells the hook the source as it was typed, and Belay types an id. It cannot
// type the ref, which may move after the preview: over HTTP, git even reads it a
// second time once the hook has ended. So git is given hooks that put the ref in
// place of the id, and pass all else on.
func (w *RemoteWriter) relayHooks(ctx context.Context, p Push) (env []string, remove func(), err error) {
	remove = func() {}
	if p.Local == "" {
		return nil, remove, nil
	}
	unlogged := run.Writer(w.layout.Root()).Confined()
	hook, err := unlogged.Run(ctx, run.Command{
		Name:     "rev-parse",
		Flags:    []string{"--path-format=absolute", "--git-path"},
		Operands: []string{"hooks/pre-push"},
	})
	if err != nil {
		return nil, remove, err
	}
	if _, err := os.Stat(hook.Line()); err != nil {
		return nil, remove, nil // there is no hook to tell
	}

	dir, err := os.MkdirTemp(w.layout.GitDir(), "belay-hooks-") // the temporary folder often forbids programs
	if err != nil {
		return nil, remove, err
	}
	remove = func() { _ = os.RemoveAll(dir) }
	script := strings.ReplaceAll(relayHook, "\r", "") // as a checkout on Windows may have it
	for _, name := range pushHooks {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(script), 0o700); err != nil {
			return nil, remove, err
		}
	}
	env = []string{
		"GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=core.hooksPath",
		"GIT_CONFIG_VALUE_0=" + dir,
		"BELAY_PUSHED_ID=" + string(p.To),
		"BELAY_PUSHED_REF=" + string(p.Local),
	}

	// Git passes over a hook that it may not run. The real one, shown an id, is
	// better than none.
	trial := run.Command{Name: "hook run", Operands: []string{"pre-push"}, Env: env}
	if _, err := unlogged.Run(ctx, trial); err != nil {
		return nil, remove, ctx.Err()
	}
	return env, remove, nil
}
