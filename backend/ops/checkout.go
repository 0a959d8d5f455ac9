package ops

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
)

const (
	titleSwitch    message.Key = "title.switch"
	titleSwitchNew message.Key = "title.switch_new"
	titleDetach    message.Key = "title.detach"
	noteTracks     message.Key = "note.tracks"
)

// Checkout switches to a branch or a commit, and takes uncommitted work along.
type Checkout struct {
	// Target names a local branch before all else. For a remote branch, a local one
	// is made that follows it.
	Target git.Revision
	// NewBranch, if set, is made at Target.
	NewBranch     string
	IfUncommitted plan.IfUncommitted
}

// Prepare implements [Operation].
func (op Checkout) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	if err := site.checkIdle(); err != nil {
		return nil, err
	}
	next, upstream, err := op.destination(ctx, site)
	if err != nil {
		return nil, err
	}
	isNew := op.NewBranch != "" || upstream.Remote != ""
	switch {
	case isNew:
		err = site.checkNewRef(ctx, next.Branch)
	case next == site.Head && op.IfUncommitted != plan.Overwrite:
		err = ErrNothingToDo
	case strings.HasPrefix(next.Branch.Short(), "-"):
		err = git.ErrUnsafeValue.With("value", next.Branch.Short())
	default:
		err = site.checkFree(ctx, next.Branch)
	}
	if err != nil {
		return nil, err
	}

	p, err := site.beginSwitch(ctx, next)
	if err != nil {
		return nil, err
	}
	p.Preview.Title, p.Preview.Target = titleSwitch.With("branch", next.Branch.Short()), next.Commit
	if isNew {
		p.Preview.Title, p.Scope.Refs = titleSwitchNew.With("branch", next.Branch.Short()), []git.RefName{next.Branch}
	} else if next.Branch == "" {
		p.Preview.Title = titleDetach.With("commit", next.Commit.Short())
	}
	var follow []write.Command
	if upstream.Remote != "" {
		if follow, err = site.setUpstream(ctx, p, next.Branch, upstream); err != nil {
			return nil, err
		}
	}
	j, err := site.directly(ctx, write.Switch(next, isNew), next.Commit)
	if err != nil {
		return nil, err
	}
	j.branch = next.Branch
	err = op.travel(ctx, site, p, j)
	p.Preview.Commands = append(p.Preview.Commands, write.Describe(follow...)...)
	return p, err
}

func (op Checkout) travel(ctx context.Context, site *Site, p *Prepared, j journey) (err error) {
	if op.IfUncommitted == plan.Overwrite {
		if j.abandoned, err = site.forcedOut(ctx, j); err != nil {
			return err
		}
	}
	if err := site.travel(ctx, p, j); err != nil {
		return err
	}
	if atRisk := sorted(p.Preview.Overwrites, p.Preview.Conflicts); op.IfUncommitted == plan.Refuse && len(atRisk) > 0 {
		return ErrNeedsForce.With("path", atRisk[0])
	}
	return nil
}

// forcedOut lists what `git checkout --force` throws away: every change to a
// tracked file, and the untracked files that are in the way.
func (s *Site) forcedOut(ctx context.Context, j journey) ([]git.Path, error) {
	w, err := s.readWork(ctx)
	if err != nil {
		return nil, err
	}
	victims, err := s.inTheWay(j.written.Paths(), j.written)
	if err != nil {
		return nil, err
	}
	untracked := where(victims, func(path git.Path) bool { return len(s.Index[path]) == 0 })
	return s.withCasualties(j.from, sorted(w.staged, w.unstaged, untracked))
}

// destination also returns the remote branch for a new branch to follow, if any.
func (op Checkout) destination(ctx context.Context, site *Site) (next git.Head, upstream git.RemoteRef, err error) {
	if op.NewBranch != "" {
		next = git.Head{Branch: refNamed(git.Branch, op.NewBranch), Commit: site.Head.Commit}
		if op.Target == "" {
			return next, upstream, nil
		}
	} else if local := site.Refs.Find(refNamed(git.Branch, string(op.Target))); local.Name != "" {
		return git.Head{Branch: local.Name, Commit: local.Commit}, upstream, nil
	}
	remotes, err := site.Repo.Remotes(ctx)
	if err != nil {
		return next, upstream, err
	}
	at, err := site.resolve(ctx, op.Target)
	if err != nil {
		// As in git, "topic" means origin/topic if no other remote has one.
		guesses := slices.DeleteFunc(slices.Clone(site.Refs), func(ref git.Ref) bool {
			source, _ := remotes.Source(ref.Name)
			return source.Ref != refNamed(git.Branch, string(op.Target))
		})
		if len(guesses) != 1 {
			return next, upstream, err
		}
		at = target{git.Commit{ID: guesses[0].Commit}, guesses[0].Name}
	}
	upstream, _ = remotes.Source(at.ref)
	if upstream.Ref.Kind() != git.Branch || next.Branch != "" && next.Branch != upstream.Ref {
		upstream = git.RemoteRef{}
	}
	next = git.Head{Branch: cmp.Or(next.Branch, upstream.Ref), Commit: at.ID}
	if local := site.Refs.Find(next.Branch); op.NewBranch == "" && local.Name != "" && remotes.Upstream(local.Name) == upstream {
		return git.Head{Branch: local.Name, Commit: local.Commit}, git.RemoteRef{}, nil
	}
	return next, upstream, nil
}

// setUpstream makes that the operation's step, and returns its commands.
func (s *Site) setUpstream(ctx context.Context, p *Prepared, branch git.RefName, upstream git.RemoteRef) ([]write.Command, error) {
	sections, err := s.Repo.BranchConfig(ctx)
	commands := write.BranchConfigCommands(branch, sections[branch], sections[branch].WithUpstream(branch, upstream))
	p.Run = running(commands...)
	p.Preview.Note(noteTracks.With("branch", branch.Short(), "other", upstream))
	return commands, err
}
