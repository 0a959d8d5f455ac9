package recovery

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery/internal/manifest"
	"belay/backend/recovery/internal/snapshot"
)

// shedding is what taking bulk out of old points came to.
type shedding struct {
	hasStripped bool
	// holders are the points that still have some, since an undo or a loss needs it.
	holders map[ID]bool
}

// shedBulk takes old versions of bulk files out of the expendable points, to free some bytes.
func (u *Upkeep) shedBulk(ctx context.Context, bytes int64, isExpendable map[ID]bool) (shedding, error) {
	shed := shedding{holders: map[ID]bool{}}
	if bytes <= 0 {
		return shed, nil
	}
	versions, err := u.sheddable(ctx, isExpendable)
	if err != nil {
		return shed, err
	}
	isShed := chooseBulk(versions, bytes, manifest.BulkSize(u.st.Rules().Cap))
	if len(isShed) == 0 {
		return shed, nil
	}

	isBulk := func(_ git.Path, file manifest.File) bool { return isShed[git.Hash(file.Content)] }
	stripper := snapshot.NewStripper(u.st, isBulk)
	strip := func(state stored) (bool, error) {
		if state.point.Pinned {
			return false, nil
		}
		own := stripper
		if vital := state.vitalPaths(); len(vital) > 0 {
			own = snapshot.NewStripper(u.st, func(path git.Path, file manifest.File) bool {
				if isBulk(path, file) && path.Within(vital) {
					shed.holders[state.point.ID] = true
				}
				return isBulk(path, file) && !path.Within(vital)
			})
		}
		taken, err := own.Strip(ctx, state.Files, state.Ignored)
		state.Skipped = snapshot.FirstFew(append(taken, state.Skipped...))
		shed.hasStripped = shed.hasStripped || len(taken) > 0
		return len(taken) > 0, err
	}

	// The lock is taken for one point at a time, so that saves go on.
	for id := range isExpendable {
		err := u.locked(ctx, func() error {
			point, err := u.points.read(id)
			if err != nil {
				return err
			}
			return u.visit(point, strip)
		})
		if err != nil {
			return shed, err
		}
	}
	return shed, nil
}

// vitalPaths are those that undoing a state's operation, or bringing back its loss, writes.
func (s stored) vitalPaths() git.PathSet {
	switch {
	case s.entry != nil:
		return git.NewPathSet(s.entry.Scope.Paths)
	case s.point.Loss != nil:
		return git.NewPathSet(s.point.Loss.Paths())
	}
	return nil
}

// version is one content of a file.
type version struct {
	path git.Path
	blob git.Hash
	cost int64
	// lastIn is the newest point that has it.
	lastIn ID
}

// sheddable lists the versions that only expendable points have.
func (u *Upkeep) sheddable(ctx context.Context, isExpendable map[ID]bool) ([]version, error) {
	lastIn := map[git.Hash]ID{}
	isKeptPage := map[git.Hash]bool{}
	needs, err := u.needs(func(state stored) bool {
		for _, page := range slices.Concat(state.Files, state.Ignored) {
			lastIn[page] = max(lastIn[page], state.point.ID)
			isKeptPage[page] = isKeptPage[page] || !isExpendable[state.point.ID]
		}
		return true
	})
	if err != nil {
		return nil, err
	}

	versions := map[git.Hash]version{}
	var kept []git.Hash
	err = needs.EachPage(ctx, u.st, func(page git.Hash, files manifest.Manifest) {
		if isKeptPage[page] || lastIn[page] == "" {
			kept = append(kept, files.Blobs()...)
			return
		}
		for path, file := range files {
			if blob := git.Hash(file.Content); file.Kind == disk.File && versions[blob].lastIn < lastIn[page] {
				versions[blob] = version{path: path, blob: blob, lastIn: lastIn[page]}
			}
		}
	})
	if err != nil {
		return nil, err
	}

	costs, err := u.costs(ctx, without(slices.Collect(maps.Keys(versions)), kept))
	var sheddable []version
	for blob, cost := range costs {
		found := versions[blob]
		found.cost = cost
		sheddable = append(sheddable, found)
	}
	return sheddable, err
}

// chooseBulk picks versions that cost some bytes together, the oldest first. It begins with
// the files whose own versions weigh over bulkSize, and goes on to large kins of files.
func chooseBulk(versions []version, bytes, bulkSize int64) map[git.Hash]bool {
	slices.SortFunc(versions, func(a, b version) int { return cmp.Or(cmp.Compare(a.lastIn, b.lastIn), cmp.Compare(a.path, b.path)) })
	ofPath := map[git.Path]int64{}
	for _, each := range versions {
		ofPath[each.path] += each.cost
	}
	ofKin := map[manifest.Kinship]int64{}
	members := map[manifest.Kinship]int{}
	for path, cost := range ofPath {
		if cost <= bulkSize {
			ofKin[manifest.KinshipOf(path)] += cost
			members[manifest.KinshipOf(path)]++
		}
	}
	isHeavy := func(path git.Path) bool { return ofPath[path] > bulkSize }
	isOfHeavyKin := func(path git.Path) bool {
		kin := manifest.KinshipOf(path)
		return members[kin] > manifest.FewFiles && ofKin[kin] > bulkSize
	}

	isChosen := map[git.Hash]bool{}
	for _, isBulk := range []func(git.Path) bool{isHeavy, isOfHeavyKin} {
		for _, each := range versions {
			if bytes > 0 && !isChosen[each.blob] && isBulk(each.path) {
				isChosen[each.blob] = true
				bytes -= each.cost
			}
		}
	}
	return isChosen
}
