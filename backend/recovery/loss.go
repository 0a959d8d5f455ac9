package recovery

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"belay/backend/git"
)

// Edits is what happened in a worktree between two points.
type Edits struct {
	// Paths are the first few of Count files.
	Paths []git.Path `json:"paths,omitempty"`
	Count int        `json:"count"`
	// Move is the reflog's account of it, if HEAD moved.
	Move git.RawText `json:"move,omitempty"`
}

// Loss is work that disappeared outside Belay, and that git no longer offers.
type Loss struct {
	// Files had uncommitted content.
	Files    []git.Path   `json:"files,omitempty"`
	Branches []LostBranch `json:"branches,omitempty"`
	Stashes  []LostStash  `json:"stashes,omitempty"`
	// Folder is set if the whole worktree went.
	Folder bool `json:"folder,omitempty"`
	// Move is as that of [Edits].
	Move git.RawText `json:"move,omitempty"`
	// Dismissed is set once the user has been told, or has brought it back.
	Dismissed bool `json:"dismissed,omitempty"`
}

// LostBranch had commits that no ref reaches any more.
type LostBranch struct {
	// Name is empty for a detached HEAD.
	Name    git.RefName `json:"name"`
	Tip     git.Hash    `json:"tip"`
	Commits int         `json:"commits"`
	// MovedTo is empty if it was deleted.
	MovedTo git.Hash `json:"movedTo,omitempty"`
}

// LostStash was dropped and not applied.
type LostStash struct {
	ID      git.Hash    `json:"id"`
	Message git.RawText `json:"message"`
}

func (l *Loss) isEmpty() bool { return len(l.Files)+len(l.Branches)+len(l.Stashes) == 0 }

// isShared reports whether any worktree can bring it back.
func (l *Loss) isShared() bool { return l != nil && (l.Folder || len(l.Files) == 0) }

func firstFew(paths []git.Path) []git.Path {
	const few = 20
	slices.Sort(paths)
	return paths[:min(len(paths), few)]
}

// baseline is the last state that is accounted for: a point, or what one of Belay's
// own operations left. It is not known while an operation is running.
func (s *Store) baseline(isWanted func(worktree string) bool) (_ Point, isKnown bool) {
	point := s.newest(isWanted)
	entry, err := s.latest(isWanted)
	if entry.After != nil && entry.Ended.After(point.Time) {
		point = Point{ID: entry.ID, Time: entry.Ended, Worktree: entry.Worktree, Snapshot: *entry.After}
	}
	return point, err == nil && point.ID != "" && entry.Outcome != Running
}

// addAfterLosses adds a point, and before it one for what has disappeared.
func (s *Store) addAfterLosses(ctx context.Context, point Point) (Point, error) {
	losses, err := s.findLosses(ctx, &point)
	if ctx.Err() != nil {
		return Point{}, ctx.Err() // the next save must find them
	} else if err != nil {
		slog.Warn("cannot tell whether work was lost", "error", err) // the point matters more
	}
	for _, loss := range losses {
		if err := s.addLoss(loss, point.Time); err != nil {
			return Point{}, err
		}
	}
	return s.add(point)
}

func (s *Store) addLoss(before Point, noticed time.Time) error {
	before.Snapshot.Linked = nil
	_, err := s.add(Point{Version: formatVersion, Time: noticed, Worktree: before.Worktree, Loss: before.Loss, Snapshot: before.Snapshot})
	return err
}

// findLosses fills in a new point's edits, and returns each earlier state from
// which something has gone. Branches and stashes belong to all worktrees, so they
// are compared with the newest state of any.
func (s *Store) findLosses(ctx context.Context, now *Point) (losses []Point, err error) {
	own, isKnown := s.baseline(isOf(now.Worktree))
	if own.Loss = new(Loss); isKnown && own.Snapshot.Roots.born().Equal(now.Snapshot.Roots.born()) {
		if now.Edits, own.Loss, err = s.compareWorktree(ctx, own, now.Snapshot); err != nil {
			return nil, err
		}
	}
	shared, isKnown := s.baseline(isOfAny)
	if shared.Loss = new(Loss); shared.ID == own.ID {
		shared.Loss = own.Loss
	}
	if isKnown && shared.Snapshot.Refs != now.Snapshot.Refs {
		err = s.findLostRefs(ctx, shared)
	}
	losses = slices.CompactFunc([]Point{own, shared}, func(a, b Point) bool { return a.Loss == b.Loss })
	return slices.DeleteFunc(losses, func(point Point) bool { return point.Loss.isEmpty() }), err
}

// NoticeVanished records the loss of a linked worktree whose folder has gone, unless
// Belay removed it or it held no uncommitted work.
func (s *Store) NoticeVanished(ctx context.Context, worktree string) error {
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	last, isKnown := s.baseline(isOf(worktree))
	if !isKnown || !last.IsOfVanished() || s.isAccountedFor(last) {
		return nil
	}
	files, err := s.readManifest(ctx, last.Snapshot.Files)
	if err != nil {
		return err
	}
	last.Loss = &Loss{Folder: true}
	if last.Loss.Files, err = s.keptNowhere(ctx, last, files, files.withContent()); err != nil || last.Loss.isEmpty() {
		return err
	}
	return s.addLoss(last, time.Now().UTC())
}

func (s *Store) isAccountedFor(vanished Point) bool {
	for point, err := range s.points.all() {
		if err != nil || point.ID <= vanished.ID {
			break
		}
		if point.Worktree == vanished.Worktree && point.Loss != nil && point.Loss.Folder {
			return true
		}
	}
	for entry, err := range s.journal.all() {
		if err == nil && entry.Scope.Linked.Path == vanished.Snapshot.Roots.Path {
			return entry.After == nil || entry.After.Linked == nil
		}
	}
	return false
}
