package ops

import (
	"cmp"
	"context"
	"strings"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/recovery"
)

const titleRenameBranch message.Key = "title.rename_branch"

// RenameBranch renames a branch, by default the current one.
type RenameBranch struct {
	From, To string
}

// Prepare implements [Operation].
func (op RenameBranch) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	from, to := refNamed(git.Branch, cmp.Or(op.From, site.branchName())), refNamed(git.Branch, op.To)
	ref, err := site.existingRef(git.Branch, from.Short())
	switch {
	case op.From == "" && site.Head.Branch == "":
		return nil, cmp.Or[error](site.checkIdle(), ErrDetached)
	case from == site.Stop.Branch:
		return nil, recovery.ErrBusy.With("operation", site.Stop.Operation)
	case err != nil && from != site.Head.Branch: // an unborn branch has no ref
		return nil, err
	case strings.HasPrefix(from.Short(), "-"):
		return nil, git.ErrUnsafeValue.With("value", from.Short())
	}
	if err := cmp.Or(site.checkFree(ctx, from), site.checkNewRef(ctx, to)); err != nil {
		return nil, err
	}
	p, command := site.begin(), write.RenameBranch(from, to)
	p.Preview.Title, p.Preview.Target = titleRenameBranch.With("branch", from.Short(), "name", to.Short()), ref.Commit
	p.Preview.Commands, p.Run = write.Describe(command), running(command)
	p.Scope = recovery.Scope{Refs: []git.RefName{from, to}, Apart: from != site.Head.Branch}
	return p, nil
}
