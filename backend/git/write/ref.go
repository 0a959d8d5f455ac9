package write

import (
	"cmp"
	"context"
	"fmt"

	"belay/backend/git"
	"belay/backend/git/internal/run"
)

// RefWriter moves refs, and adds to the stash list.
type RefWriter struct {
	git    run.Runner
	format git.ObjectFormat
}

// RefUpdate moves, creates or deletes a ref. An empty hash is "no such ref".
type RefUpdate struct {
	Name     git.RefName
	From, To git.Hash
}

func (u RefUpdate) String() string {
	if u.To == "" {
		return run.Command{
			Name:     "update-ref",
			Flags:    []string{"-d"},
			Operands: []string{string(u.Name)},
		}.String()
	}
	return run.Command{Name: "update-ref", Operands: []string{string(u.Name), string(u.To)}}.String()
}

// UpdateRefs applies all of the updates, or none if any ref is not at its From.
func (w *RefWriter) UpdateRefs(ctx context.Context, reason string, updates []RefUpdate) error {
	if len(updates) == 0 {
		return nil
	}
	zero := w.format.Zero()
	lines := make([]string, len(updates))
	for i, u := range updates {
		lines[i] = fmt.Sprintf("update %s\x00%s\x00%s", string(u.Name), cmp.Or(u.To, zero), cmp.Or(u.From, zero))
	}
	return outwaitLock(ctx, func() error {
		_, err := w.git.Run(ctx, run.Command{
			Name:  "update-ref",
			Flags: []string{"-m" + reason, "--no-deref", "-z", "--stdin"},
			Stdin: run.Records(lines, 0),
		})
		return err
	})
}
