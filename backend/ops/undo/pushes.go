package undo

import (
	"context"
	"slices"

	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/recovery"
)

// pushes is what an operation has changed on servers, with one push for each ref.
type pushes struct {
	// reversible are those whose ref, as of the last fetch, is where the push left it.
	reversible []write.Push
	// builtOn are the others, and those that never arrived.
	builtOn []write.Push
}

func pushesOf(ctx context.Context, repo *git.Repository, points *recovery.Store, entry recovery.Entry) (found pushes, _ error) {
	sent, err := points.Journal.PushesOf(entry)
	if err != nil || len(sent) == 0 {
		return pushes{}, err
	}
	remotes, err := repo.Remotes(ctx)
	if err != nil {
		return pushes{}, err
	}
	ids, err := repo.RefIDs(ctx)
	if err != nil {
		return pushes{}, err
	}
	for _, push := range oneForEachRef(sent) {
		tracking := remotes.Tracking(push.Where)
		// With no remote branch, no fetch can tell, so the lease must.
		isThere := tracking == "" || ids[tracking] == push.To
		if isThere && slices.Contains(remotes.Names, push.Where.Remote) {
			found.reversible = append(found.reversible, push)
		} else {
			found.builtOn = append(found.builtOn, push)
		}
	}
	return found, nil
}

func oneForEachRef(sent []write.Push) (joined []write.Push) {
	for _, push := range sent {
		i := slices.IndexFunc(joined, func(earlier write.Push) bool { return earlier.Where == push.Where })
		if i < 0 {
			joined = append(joined, push)
		} else {
			joined[i].To = push.To
		}
	}
	return joined
}

// leaveNothingOf reports whether an entry was a push that can no longer be taken back. A
// plan has other steps, which still can be.
func (p pushes) leaveNothingOf(entry recovery.Entry) bool {
	return len(p.builtOn) > 0 && len(p.reversible) == 0 && len(entry.Steps) == 0
}
