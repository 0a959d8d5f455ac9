package branch

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/state"
	"belay/backend/ops/worktree"
	"belay/backend/plan"
	"belay/backend/view/branches"
)

// ErrNothingMerged means that there is no branch to clean up.
const ErrNothingMerged fault.Code = "nothing_merged"

const (
	titleCleanUp message.Key = "title.clean_up"

	noteAllMerged      message.Key = "note.all_merged"
	noteMergedInUse    message.Key = "note.merged_in_use"
	noteMergedHasWork  message.Key = "note.merged_has_work"
	noteRemoteHasMore  message.Key = "note.remote_has_more"
	noteMergedOnlyHere message.Key = "note.merged_only_here"
)

// remoteOption is the key of the option that deletes on servers too. No ref has such a name.
const remoteOption git.Path = "remote"

// CleanUp deletes the branches whose work is in the main one, with their worktrees and, if that
// is chosen, their copies on servers. Each is an option of its preview.
var CleanUp = ops.Declare(ops.Declaration{
	Action:       "clean_up",
	Hint:         "clean_up deletes all merged branches.",
	ForAssistant: true,
}, prepareCleanUp)

// CleanUpArgs are those of [CleanUp].
type CleanUpArgs struct {
	Choices git.Map[git.Path, bool] `json:"choices" arg:"limits,user" help:"which of the preview's options to take, by key"`
}

// cleaning is a clean-up that is being prepared.
type cleaning struct {
	*ops.Prepared
	state     *state.State
	choices   map[git.Path]bool
	trunk     git.Trunk
	worktrees []git.Worktree
	deleted   []branches.Branch
}

func prepareCleanUp(ctx context.Context, s *state.State, args CleanUpArgs) (*ops.Prepared, error) {
	survey, err := s.Branches(ctx)
	if err != nil {
		return nil, err
	}
	folders, err := foldersOf(ctx, s)
	if err != nil {
		return nil, err
	}
	worktrees, err := s.Repo.Worktrees(ctx)
	if err != nil {
		return nil, err
	}

	c := cleaning{Prepared: ops.Begin(s), state: s, choices: args.Choices, trunk: survey.Trunk, worktrees: worktrees}
	c.Scope.Apart = true
	for _, merged := range survey.Branches {
		if !merged.Merged {
			continue
		}
		if err := c.offer(ctx, merged, folders[merged.Name]); err != nil {
			return nil, err
		}
	}
	if len(c.Preview.Options) == 0 {
		return nil, ErrNothingMerged
	}
	c.Preview.Title = titleCleanUp.With("count", len(c.deleted))
	c.Preview.Note(noteAllMerged.With("other", cmp.Or(c.trunk.Local.Name, c.trunk.Upstream.Name).Short()))
	var deleted git.Refs
	for _, merged := range c.deleted {
		deleted = append(deleted, s.Refs.Find(merged.Name))
	}
	if err := AddDeletions(ctx, s, c.Prepared, deleted...); err != nil {
		return nil, err
	}
	return c.Prepared, c.offerRemote(ctx)
}

// foldersOf returns the worktree that each branch is in use in, this one included.
func foldersOf(ctx context.Context, s *state.State) (map[git.RefName]git.Path, error) {
	folders, err := s.CheckedOutElsewhere(ctx)
	if err != nil {
		return nil, err
	}
	here := git.Path(s.Repo.Root())
	folders[s.FinalHead("").Branch] = here
	bisect, err := s.Repo.Bisect(ctx)
	if bisect != nil {
		folders[git.BranchRef(string(bisect.Start))] = here
	}
	return folders, err
}

// offer adds a branch's option, unless its worktree cannot go. folder is that worktree, if any.
func (c *cleaning) offer(ctx context.Context, merged branches.Branch, folder git.Path) error {
	name := merged.Name.Short()
	var atRisk []git.Path
	if folder != "" {
		var err error
		atRisk, err = worktree.AddRemoval(ctx, c.state, ops.Begin(c.state), folder)
		isBusy := slices.ContainsFunc(c.worktrees, func(w git.Worktree) bool { return w.Path == folder && w.IsBusy() })
		if isBusy || worktree.MustStay(err) {
			c.Preview.Note(noteMergedInUse.With("branch", name, "path", folder))
			return nil
		}
		if err != nil {
			return err
		}
	}
	key := git.Path(merged.Name)
	isChosen, isSaid := c.choices[key]
	if !isSaid {
		isChosen = len(atRisk) == 0 && !merged.IsLongLived
	}
	c.Preview.Options = append(c.Preview.Options, plan.Option{Key: key, Name: git.Path(name).String(), Kind: plan.OptionDelete, Chosen: isChosen})
	if len(atRisk) > 0 {
		c.Preview.Warn(pathlist.Sentence(noteMergedHasWork, atRisk, "branch", name))
	}
	if !isChosen {
		return nil
	}
	c.deleted = append(c.deleted, merged)
	if folder == "" {
		return nil
	}
	_, err := worktree.AddRemoval(ctx, c.state, c.Prepared, folder)
	return err
}

// offerRemote adds the option for the servers, if they have any of the deleted branches.
func (c *cleaning) offerRemote(ctx context.Context) error {
	s := c.state
	remotes, err := s.Remotes(ctx)
	if err != nil {
		return err
	}
	isChosen := c.choices[remoteOption]
	var published branches.Survey
	if isChosen {
		if published, err = c.surveyOfServer(ctx, remotes); err != nil {
			return err
		}
	}
	var servers []string
	for _, merged := range c.deleted {
		// A branch that was started from another one may follow that. Only its namesake is its own.
		where := git.RemoteRef{Remote: remotes.Destination(merged.Name).Remote, Ref: merged.Name}
		tracking := s.Refs.Find(remotes.Tracking(where))
		if tracking.Name == "" || tracking == c.trunk.Upstream {
			continue
		}
		if !slices.Contains(servers, where.Remote) {
			servers = append(servers, where.Remote)
		}
		if isChosen {
			if err := c.addRemoteDeletion(ctx, published.Find(merged.Name), where, tracking); err != nil {
				return err
			}
		}
	}
	if len(servers) > 0 {
		option := plan.Option{Key: remoteOption, Name: strings.Join(servers, ", "), Kind: plan.OptionRemote, Chosen: isChosen}
		c.Preview.Options = append(c.Preview.Options, option)
	}
	return nil
}

// surveyOfServer counts only the remote's main branch, since the local one may be unpushed.
func (c *cleaning) surveyOfServer(ctx context.Context, remotes git.Remotes) (branches.Survey, error) {
	if c.trunk.Upstream.Name == "" {
		return branches.Survey{}, nil
	}
	refs := slices.Clone(c.state.Refs)
	if i := slices.Index(refs, c.trunk.Local); i >= 0 {
		refs[i].Commit = c.trunk.Upstream.Commit
	}
	return new(branches.Surveyor).Survey(ctx, c.state.Scratch.Repository, branches.Facts{Refs: refs, Remotes: remotes})
}

// addRemoteDeletion leaves a server's branch alone if the server would then lack some work.
func (c *cleaning) addRemoteDeletion(ctx context.Context, local branches.Branch, where git.RemoteRef, tracking git.Ref) error {
	if !local.Merged {
		c.Preview.Warn(noteMergedOnlyHere.With("other", where))
		return nil
	}
	beyond := git.Range{Include: []git.Hash{tracking.Commit}, Exclude: []git.Hash{local.Tip, c.trunk.Upstream.Commit}}
	unmerged, err := c.state.Scratch.Count(ctx, beyond)
	if err != nil {
		return err
	}
	if unmerged > 0 {
		c.Preview.Warn(noteRemoteHasMore.With("other", where, "count", unmerged))
		return nil
	}
	return c.AddPush(ctx, write.Push{Where: where, From: tracking.ID, Force: true})
}
