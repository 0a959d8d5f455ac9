package restore

import (
	"context"
	"slices"
	"time"

	"belay/backend/git"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/snapshot"
)

// `rm -rf` takes time, so a project's last points may be of a wreck. Nothing marks them as such.

// lastMoments returns a snapshot, and then those that the automatic points of its last minute follow.
func (p *Project) lastMoments(last snapshot.Snapshot) []snapshot.Snapshot {
	moments := []snapshot.Snapshot{last}
	var end time.Time
	for point, err := range p.kept.Points() {
		if err != nil || point.Loss != nil || point.Snapshot.Fingerprint() != moments[len(moments)-1].Fingerprint() {
			continue
		}
		if end.IsZero() {
			end = point.Time
		}
		before, err := p.kept.State(point.Follows)
		if err != nil || !point.Automatic || end.Sub(point.Time) > time.Minute {
			break
		}
		moments = append(moments, before)
	}
	return moments
}

// leastWrecked returns the newest of the moments that have most of what nobody deletes on purpose.
func (p *Project) leastWrecked(ctx context.Context, moments []snapshot.Snapshot) (best snapshot.Snapshot, _ error) {
	most := -1
	for _, moment := range moments {
		setup, err := manifest.Read(ctx, p.st, moment.Setup.Files)
		if err != nil {
			return snapshot.Snapshot{}, err
		}
		shared, err := snapshot.ReadShared(ctx, p.st, moment)
		if err != nil {
			return snapshot.Snapshot{}, err
		}
		hasOwnBranch := moment.Head.Commit != "" || len(shared.Refs) > 0 && moment.Head.Branch != moments[len(moments)-1].Head.Branch
		parts := []bool{setup["config"].Exists(), setup["hooks"].Exists(), setup["description"].Exists(), moment.Index.Blob != "", hasOwnBranch}
		if count := len(slices.DeleteFunc(parts, func(isThere bool) bool { return !isThere })); count > most {
			best, most = moment, count
		}
	}
	return best, nil
}

// filesOf returns the files of the newest moment. If many were removed just before, it adds those.
func (p *Project) filesOf(ctx context.Context, moments []snapshot.Snapshot) (files manifest.Manifest, removed []git.Path, _ error) {
	files, err := manifest.Read(ctx, p.st, slices.Concat(moments[0].Ignored, moments[0].Files))
	if err != nil {
		return nil, nil, err
	}
	gone := manifest.Manifest{}
	for i, after := range moments[:len(moments)-1] {
		goesOn, err := p.addRemoved(ctx, gone, moments[i+1], after)
		if err != nil {
			return nil, nil, err
		}
		if !goesOn {
			break
		}
	}

	const many = 20
	removed = slices.DeleteFunc(gone.PathsWithContent(), func(path git.Path) bool { return files[path].Exists() || isBlocked(files, path) })
	if len(removed) < many && len(removed) <= max(1, len(files.PathsWithContent())) {
		return files, nil, nil
	}
	for _, path := range removed {
		files.CopyFrom(gone, path)
	}
	return files, removed, nil
}

// addRemoved reports whether a step may be part of the wreck: it is no commit, switch or stash,
// and it changed no file without removing one.
func (p *Project) addRemoved(ctx context.Context, gone manifest.Manifest, before, after snapshot.Snapshot) (bool, error) {
	was, err := snapshot.ReadShared(ctx, p.st, before)
	if err != nil {
		return false, err
	}
	is, err := snapshot.ReadShared(ctx, p.st, after)
	if err != nil || after.Head.Commit != "" && after.Head != before.Head || len(is.Stashes) > len(was.Stashes) {
		return false, err
	}
	changes, err := snapshot.ReadChanges(ctx, p.st, before, after)
	hasArrived := map[string]bool{}
	for _, path := range changes.Paths {
		hasArrived[changes.Is[path].Content] = true
	}
	hasRemoved := false
	for _, path := range changes.Paths {
		if !changes.Is[path].Exists() && !hasArrived[changes.Was[path].Content] && !gone[path].Exists() {
			gone.CopyFrom(changes.Was, path)
			hasRemoved = true
		}
	}
	return hasRemoved || len(changes.Paths) == 0, err
}
