package workspace

import (
	"context"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops/pathlist"
	"belay/backend/platform/settings"
	"belay/backend/recovery"
	"belay/backend/recovery/mirror"
	"belay/backend/recovery/restore"
)

const (
	revivalRefs      message.Key = "revival.refs"
	revivalMain      message.Key = "revival.main"
	revivalLinked    message.Key = "revival.linked"
	revivalIntact    message.Key = "revival.intact"
	revivalRemoved   message.Key = "revival.removed"
	revivalLoss      message.Key = "revival.loss"
	revivalFetches   message.Key = "revival.fetches"
	revivalLacks     message.Key = "revival.lacks"
	revivalLacksRefs message.Key = "revival.lacks_refs"
	revivalNotSaved  message.Key = "revival.not_saved"
	revivalOlder     message.Key = "revival.older"
)

// Projects is what is kept of the user's projects outside them. It needs none to be open.
type Projects struct {
	mirror.Projects
	settings settings.File[settings.Settings]
}

// ProjectsIn returns those of one user.
func ProjectsIn(home settings.Home) Projects {
	return Projects{Projects: mirror.Projects(home.ProjectsDir()), settings: home.Settings()}
}

// Expire forgets the projects that have been missing for as long as points are kept.
func (p Projects) Expire(ctx context.Context) error {
	loaded, err := p.settings.Load()
	if err != nil {
		return err
	}
	return recovery.ExpireKept(ctx, p.Projects, retentionOf(loaded).Age)
}

// Purge is [Pipeline.Purge] for a folder that has no repository any more.
func (p Projects) Purge(ctx context.Context, folder string, typed git.Path) (int, error) {
	count, err := recovery.PurgeKept(ctx, p.Projects, folder, cleanPath(typed))
	if err == nil && count == 0 {
		return 0, recovery.ErrInNoPoint.With("path", cleanPath(typed))
	}
	return count, err
}

// Revival is the preview of making a project again. Like a clone, that overwrites nothing, and
// so has no undo.
type Revival struct {
	Path git.Path `json:"path"`
	// Worktree is the one to open afterwards. It is elsewhere if the repository is bare.
	Worktree git.Path          `json:"-"`
	Notes    []message.Message `json:"notes"`

	plan *restore.Project
}

// PlanRevival is for the project's own folder, unless another is given.
func PlanRevival(ctx context.Context, project mirror.Project, to string) (Revival, error) {
	planned, err := restore.PlanProject(ctx, project, to)
	if err != nil {
		return Revival{}, err
	}
	counts := map[git.RefKind]int{}
	for name := range planned.Shared.Refs {
		counts[name.Kind()]++
	}
	notes := []message.Message{
		revivalRefs.With("branches", counts[git.Branch], "tags", counts[git.Tag], "stashes", len(planned.Shared.Stashes)),
	}
	for _, place := range planned.Worktrees {
		notes = append(notes, noteOnPlace(place))
		if len(place.Removed) > 0 && !place.IsIntact {
			notes = append(notes, pathlist.Sentence(revivalRemoved, place.Removed))
		}
	}
	if losses := planned.Losses(); len(losses) > 0 {
		notes = append(notes, revivalLoss.With("point", losses[0].ID).About(*losses[0].Title))
	}
	if project.IsPartial {
		notes = append(notes, revivalFetches.With())
	}
	return Revival{Path: planned.Path, Worktree: planned.Worktrees[0].Folder, Notes: append(notes, revivalLacks.With()), plan: planned}, nil
}

func noteOnPlace(place restore.Place) message.Message {
	key := revivalLinked
	if place.ID == "" {
		key = revivalMain
	} else if place.IsIntact {
		key = revivalIntact
	}
	head := place.Head.Branch.Short()
	if head == "" {
		head = place.Head.Commit.Short()
	}
	return key.With("path", place.Folder, "head", head)
}

// Run returns a warning for each thing that has not come back as it was.
func (r Revival) Run(ctx context.Context, options Options) (warnings []message.Message, _ error) {
	var short restore.Shortfall
	err := options.connect(ctx, func(c write.Connection) (err error) {
		short, err = r.plan.Apply(ctx, c)
		return err
	})
	if err != nil {
		return nil, err
	}
	// This tells the second home where the project is now.
	if repo, err := git.Open(ctx, string(r.Worktree)); err == nil {
		_ = recovery.NewStore(repo, options.Recovery).Mirror.Update(ctx) // the next save reports it
	}

	var refs []git.Path
	for _, name := range short.Refs {
		refs = append(refs, git.Path(name.Short()))
	}
	warnings = []message.Message{}
	if len(refs) > 0 {
		warnings = append(warnings, pathlist.Sentence(revivalLacksRefs, refs))
	}
	if len(short.Files) > 0 {
		warnings = append(warnings, pathlist.Sentence(revivalNotSaved, short.Files))
	}
	if len(short.Older) > 0 {
		warnings = append(warnings, pathlist.Sentence(revivalOlder, short.Older))
	}
	if short.Problem != nil {
		warnings = append(warnings, short.Problem.Message)
	}
	return warnings, nil
}
