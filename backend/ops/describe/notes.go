package describe

import (
	"context"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/platform/sensitive"
)

const (
	noteDroppedLocal    message.Key = "note.dropped_local"
	noteDroppedPushed   message.Key = "note.dropped_pushed"
	noteRewrittenLocal  message.Key = "note.rewritten_local"
	noteRewrittenPushed message.Key = "note.rewritten_pushed"
	noteOrphaned        message.Key = "note.orphaned"
)

// Orphans counts as dropped the commits that will be on no branch or tag.
func Orphans(ctx context.Context, s *state.State, preview *plan.Preview, orphans git.Range) error {
	count, err := s.Scratch.Count(ctx, orphans)
	if count > 0 {
		preview.Dropped += count
		preview.Warn(noteOrphaned.With("count", count))
	}
	return err
}

// Dropped says whether commits that leave a branch were pushed, and returns their number.
func Dropped(ctx context.Context, s *state.State, preview *plan.Preview, commits git.Range) (int, error) {
	return noteWhetherPushed(ctx, s, preview, commits, noteDroppedLocal, noteDroppedPushed)
}

// Rewritten says whether commits that are replaced were pushed, and returns their number.
func Rewritten(ctx context.Context, s *state.State, preview *plan.Preview, commits git.Range) (int, error) {
	return noteWhetherPushed(ctx, s, preview, commits, noteRewrittenLocal, noteRewrittenPushed)
}

func noteWhetherPushed(ctx context.Context, s *state.State, preview *plan.Preview, commits git.Range, ifLocal, ifPushed message.Key) (int, error) {
	count, err := s.Scratch.Count(ctx, commits)
	if err != nil || count == 0 {
		return 0, err
	}
	isRemote := func(name git.RefName) bool { return name.Kind() == git.RemoteBranch }
	commits.Exclude = append(s.Refs.Tips(isRemote), commits.Exclude...)
	local, err := s.Scratch.Count(ctx, commits)
	if err != nil {
		return 0, err
	}
	if local == count {
		preview.Note(ifLocal.With("count", count))
	} else {
		preview.Warn(ifPushed.With("count", count-local))
	}
	return count, nil
}

// Secrets warns of the files among paths that may hold credentials.
func Secrets(preview *plan.Preview, note message.Key, paths []git.Path) {
	preview.Secrets = pathlist.Union(pathlist.Where(paths, sensitive.IsSecret))
	if len(preview.Secrets) > 0 {
		preview.Warn(pathlist.Sentence(note, preview.Secrets))
	}
}
