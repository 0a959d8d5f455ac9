package ops

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops/describe"
	"belay/backend/ops/pathlist"
	"belay/backend/plan"
)

const noteAfterStop message.Key = "note.after_stop"

// newCommit stands in a later step's commands for an id that cannot be known yet.
const newCommit = "<new>"

// combine makes one operation of a sequence, with one preview and one scope.
func (q *sequence) combine(ctx context.Context) (*Prepared, error) {
	p := Begin(q.first)
	p.parts = q.parts
	p.Steps = q.steps
	p.Scope.Apart = true
	p.Continues = q.parts[0].Continues

	isPastStop := false
	for _, part := range q.parts {
		p.Scope = p.Scope.Union(part.ScopeInPlan())
		p.Inputs = pathlist.Union(p.Inputs, part.Inputs)
		p.Head = part.Head

		shown := shownInPlan(part, isPastStop)
		addToPreview(&p.Preview, shown)
		isPastStop = isPastStop || shown.ResultTree == "" || len(shown.Conflicts) > 0
	}
	if err := q.showFiles(ctx, p); err != nil {
		return nil, err
	}
	return p, q.draw(ctx, p)
}

// shownInPlan is a part's preview, without what cannot be known before the steps ahead of it have run.
func shownInPlan(part *Prepared, isPastStop bool) plan.Preview {
	preview := withoutStandIns(part)
	if !isPastStop {
		return preview
	}
	preview.ResultTree = ""
	preview.Refs = slices.Clone(preview.Refs)
	for i, update := range preview.Refs {
		if update.To.IsUnknown() {
			preview.Refs[i].Tree = ""
		}
	}
	preview.Notes = append(slices.Clip(preview.Notes), plan.Note{Text: noteAfterStop.With()})
	return preview
}

// withoutStandIns hides the ids that a part has for the commits of earlier steps, since
// the real commits will have others.
func withoutStandIns(part *Prepared) plan.Preview {
	s := part.state
	preview := part.Preview
	if s.Scratch.IsStandIn(preview.Head) {
		preview.Head = ""
	}
	if s.Scratch.IsStandIn(preview.Target) {
		preview.Target = ""
	}
	preview.Commands = slices.Clone(preview.Commands)
	for i, command := range preview.Commands {
		preview.Commands[i] = s.Scratch.ReplaceStandIns(command, newCommit)
	}
	preview.Title.Values = maps.Clone(preview.Title.Values)
	for name, value := range preview.Title.Values {
		preview.Title.Values[name] = s.Scratch.ReplaceStandIns(value, newCommit)
	}
	return preview
}

// addToPreview adds one more step to a plan's preview.
func addToPreview(all *plan.Preview, step plan.Preview) {
	all.Steps = append(all.Steps, step)
	all.ResultTree = step.ResultTree
	if len(all.Conflicts) == 0 {
		all.Conflicts = step.Conflicts
		all.StopsAt = step.StopsAt
	}
	all.Overwrites = pathlist.Union(all.Overwrites, step.Overwrites)
	all.Untracked = pathlist.Union(all.Untracked, step.Untracked)
	all.SetAside = pathlist.Union(all.SetAside, step.SetAside)
	all.Secrets = pathlist.Union(all.Secrets, step.Secrets)
	all.Dropped += step.Dropped
	all.Rewritten += step.Rewritten
	if len(step.RemoteEffects) == 0 { // a push adds commits only on the server
		all.Added += step.Added
	}
	all.Destructive = all.Destructive || step.Destructive
	all.Irreversible = all.Irreversible || step.Irreversible
	all.Commands = append(all.Commands, step.Commands...)
	all.Messages = append(all.Messages, step.Messages...)
	all.Posts = append(all.Posts, step.Posts...)
	for _, note := range step.Notes {
		isSame := func(other plan.Note) bool { return other.Text.String() == note.Text.String() }
		if !slices.ContainsFunc(all.Notes, isSame) {
			all.Notes = append(all.Notes, note)
		}
	}
	for _, update := range step.Refs {
		all.Refs = withRefUpdate(all.Refs, update)
	}
	for _, effect := range step.RemoteEffects {
		all.RemoteEffects = withRemoteEffect(all.RemoteEffects, effect)
	}
}

// withRefUpdate keeps one update for each ref, from where it starts to where it ends.
func withRefUpdate(updates []plan.RefUpdate, later plan.RefUpdate) []plan.RefUpdate {
	i := slices.IndexFunc(updates, func(update plan.RefUpdate) bool { return update.Name == later.Name })
	if i < 0 {
		return append(updates, later)
	}
	later.From = updates[i].From
	if later.From == later.To && !later.To.IsUnknown() {
		return slices.Delete(updates, i, i+1)
	}
	updates[i] = later
	return updates
}

func withRemoteEffect(effects []plan.RemoteEffect, later plan.RemoteEffect) []plan.RemoteEffect {
	i := slices.IndexFunc(effects, func(effect plan.RemoteEffect) bool { return effect.Remote == later.Remote && effect.Name == later.Name })
	if i < 0 {
		return append(effects, later)
	}
	later.From = effects[i].From
	later.Forced = later.Forced || effects[i].Forced
	effects[i] = later
	return effects
}

// showFiles lists each file that any step changes here. One that several change is
// compared from before the first to after the last, if it then differs.
func (q *sequence) showFiles(ctx context.Context, p *Prepared) error {
	shownBy := map[git.Path]*Prepared{}
	files := map[git.Path]git.FileChange{}
	repeated := git.PathSet{}
	for _, part := range q.parts {
		if len(part.Preview.RemoteEffects) > 0 {
			continue
		}
		for _, file := range part.Preview.Files {
			if shownBy[file.Path] != nil {
				repeated[file.Path] = true
			}
			shownBy[file.Path] = part
			files[file.Path] = file
		}
	}
	if len(repeated) > 0 {
		whole := Begin(q.first)
		if err := whole.ShowChanges(ctx, q.first.TreeID, p.Head.Commit); err != nil {
			return err
		}
		for _, file := range whole.Preview.Files {
			if repeated[file.Path] {
				shownBy[file.Path] = whole
				files[file.Path] = file
			}
		}
	}

	for _, path := range slices.Sorted(maps.Keys(files)) {
		p.Preview.Files = append(p.Preview.Files, files[path])
	}
	p.patch = func(ctx context.Context, file git.Change) ([]byte, error) {
		return cmp.Or(shownBy[file.Path], Begin(q.first)).Patch(ctx, file)
	}
	return nil
}

// draw pictures what is checked out before the first step, and after the last.
func (q *sequence) draw(ctx context.Context, p *Prepared) error {
	s := q.first
	if p.Head == s.Head {
		return nil
	}
	base, err := s.Scratch.MergeBase(ctx, s.Head.Commit, p.Head.Commit)
	if err != nil {
		return err
	}
	leaving := describe.Band{Commits: git.Between(p.Head.Commit, s.Head.Commit)}
	arriving := describe.Band{Commits: git.Between(s.Head.Commit, p.Head.Commit)}
	// These fates are for the commits that no step's own graph has room for.
	switch {
	case p.Head.Branch != s.Head.Branch:
	case p.Preview.Rewritten > 0:
		arriving.Fate = plan.Rewritten
	default:
		leaving.Fate = plan.Dropped
		arriving.Fate = plan.Added
	}
	before := describe.Graph{Head: s.Head, Base: base, Bands: []describe.Band{leaving}, Fates: map[git.Hash]plan.Fate{}}
	after := describe.Graph{Head: p.Head, Base: base, Bands: []describe.Band{arriving}, Fates: map[git.Hash]plan.Fate{}}
	for _, part := range q.parts {
		addFates(before.Fates, part.Preview.Before)
		addFates(after.Fates, part.Preview.After)
	}
	last, err := p.Next(ctx)
	if err != nil {
		return err
	}
	after.Refs = last.Refs
	return describe.Graphs(ctx, s, &p.Preview, before, after)
}

// addFates keeps the first fate that a commit meets, since a push does not make it less new.
func addFates(fates map[git.Hash]plan.Fate, rows []plan.GraphRow) {
	for _, row := range rows {
		if fates[row.Commit.ID] == "" {
			fates[row.Commit.ID] = row.Fate
		}
	}
}
