package recovery

import (
	"context"
	"errors"
	"slices"
	"time"

	"belay/backend/recovery/author"
	"belay/backend/recovery/loss"
)

// expendable lists all points, and those that may expire. Both have the oldest first.
func (u *Upkeep) expendable(age time.Duration) (all, expendable []Point, _ error) {
	isKept := map[ID]bool{}
	hasNewest := map[string]bool{}
	for point, err := range u.points.all() {
		if err != nil {
			return nil, nil, err
		}
		all = append(all, point)
		if point.Pinned {
			isKept[point.ID] = true
		}
		if point.Loss != nil || hasNewest[point.Worktree] {
			continue
		}
		// A worktree's newest point expires only once the worktree has gone.
		hasNewest[point.Worktree] = true
		if !point.isOfVanished(u.st.Repo) || time.Since(point.Time) < age {
			isKept[point.ID] = true
		}
	}

	// An operation's points stay or go together.
	rootOf := map[ID]ID{}
	for entry, err := range u.journal.entries.all() {
		if err != nil {
			return nil, nil, err
		}
		rootOf[entry.ID] = entry.Root()
		if isKept[entry.ID] {
			isKept[entry.Root()] = true
		}
	}
	slices.Reverse(all)
	return all, slices.DeleteFunc(slices.Clone(all), func(point Point) bool { return isKept[point.ID] || isKept[rootOf[point.ID]] }), nil
}

// lastOfTheirAuthors are the points after which another's edits begin. Without one, its
// edits would be credited to the other.
func lastOfTheirAuthors(all []Point) map[ID]bool {
	turns := map[ID]string{}
	isLast := map[ID]bool{}
	for _, point := range all {
		turns[point.ID] = author.TurnOf(point.Agent)
		if before := point.Follows.ID; turns[before] != turns[point.ID] {
			isLast[before] = true
		}
	}
	return isLast
}

// thin picks out the automatic points that are too close to a newer point for their age.
// All of the last hour stay, then one in each 10 minutes for a day, then one an hour.
// It takes points oldest first, and keeps them so.
func thin(points []Point, mustStay map[ID]bool, now time.Time) (kept, crowded []Point) {
	type slot struct {
		worktree string
		start    time.Time
	}
	isFilled := map[slot]bool{}
	for _, point := range slices.Backward(points) {
		age := now.Sub(point.Time)
		width := 10 * time.Minute
		if age > 24*time.Hour {
			width = time.Hour
		}
		in := slot{worktree: point.Worktree, start: point.Time.Truncate(width)}
		if point.Automatic && age > time.Hour && isFilled[in] && !mustStay[point.ID] {
			crowded = append(crowded, point)
			continue
		}
		isFilled[in] = true
		kept = append(kept, point)
	}
	slices.Reverse(kept)
	return kept, crowded
}

// skipOver gives the edits of the points that are about to go to those that follow them.
func (u *Upkeep) skipOver(ctx context.Context, going, all []Point) error {
	follows := map[StateRef]StateRef{}
	for _, point := range going {
		follows[StateRef{ID: point.ID}] = point.Follows
	}
	isGoing := func(ref StateRef) bool {
		_, isListed := follows[ref]
		return isListed
	}
	for _, point := range all {
		if isGoing(StateRef{ID: point.ID}) || !isGoing(point.Follows) {
			continue
		}
		earlier := point.Follows
		for isGoing(earlier) {
			earlier = follows[earlier]
		}
		if err := u.follow(ctx, point, earlier); err != nil && !errors.Is(err, ErrUnknownPoint) {
			return err
		}
	}
	return nil
}

func (u *Upkeep) follow(ctx context.Context, point Point, earlier StateRef) error {
	before, err := u.read(earlier)
	if err != nil {
		return err
	}
	edits, err := loss.EditsBetween(ctx, u.st, before.Snapshot, point.Snapshot)
	if err != nil {
		return ctx.Err() // else it is damaged, and keeps the edits that it has
	}
	edits.Move = point.Edits.Move
	return u.points.update(ctx, u.st, point.ID, func(stored *Point) {
		stored.Follows = earlier
		stored.Edits = edits
	})
}

// splitByAge takes points oldest first.
func splitByAge(points []Point, age time.Duration) (expired, young []Point) {
	for i, point := range points {
		if time.Since(point.Time) < age {
			return points[:i], points[i:]
		}
	}
	return points, nil
}
