package ops

import (
	"context"

	"belay/backend/git"
	"belay/backend/plan"
	"belay/backend/recovery"
)

// Committing tells what a commit was previewed to record. It is nil for any other operation.
func (p *Prepared) Committing() *recovery.Committing {
	if p.Preview.Action != plan.Commit && p.Preview.Action != plan.Amend {
		return nil
	}
	recorded := func(ctx context.Context, paths []git.Path) (map[git.Version]bool, error) {
		return p.site.scratch.VersionsOf(ctx, paths, string(p.Preview.ResultTree))
	}
	return &recovery.Committing{Paths: p.Scope.Paths, Recorded: recorded}
}
