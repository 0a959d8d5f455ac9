package ops

import (
	"context"

	"belay/backend/git/write"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/setaside"
)

// DescribeApplication makes the preview and the scope those of changes that are applied to the worktree.
func (p *Prepared) DescribeApplication(ctx context.Context, application *setaside.Application) error {
	application.DescribeConflicts(&p.Preview)
	p.Preview.Overwrites = pathlist.Union(application.Overwrites)
	p.Preview.Commands = []string{write.PutFilesCommand}
	p.Scope.Paths = application.Paths()
	p.Inputs = application.Paths()
	return p.ShowChanges(ctx, application.Before, application.Work.Tree)
}
