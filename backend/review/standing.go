package review

import (
	"cmp"
	"context"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/review/record"
	"belay/backend/view/worktrees"
)

// Standing is a worktree, with how its review stands.
type Standing struct {
	State worktrees.State `json:"state"`
	// Changed counts the files of its work, and Unviewed those that the person has not seen as they are.
	Changed  int `json:"changed"`
	Unviewed int `json:"unviewed"`
	// Answers counts the open threads in which an agent has the last word.
	Answers int              `json:"answers"`
	Ask     *record.Ask      `json:"ask,omitempty"`
	Agent   *record.Presence `json:"agent,omitempty"`
}

// HasAgents reports whether one has been heard of lately, or waits for a review.
func (r *Reviewer) HasAgents() bool {
	presences, _ := record.Presences(r.repo.Layout).Read() // a review reports a problem
	asks, _ := r.asks.Read()
	return len(presences)+len(asks) > 0
}

// Standings adds to each worktree of a survey. One whose review cannot be read has that for its problem.
func (r *Reviewer) Standings(ctx context.Context, survey worktrees.Survey) []Standing {
	presences, _ := record.Presences(r.repo.Layout).Read() // nothing depends on them
	standings := make([]Standing, len(survey.Worktrees))
	for i, state := range survey.Worktrees {
		standing := Standing{State: state, Changed: len(state.Files)}
		isHere := func(presence record.Presence) bool { return string(presence.Worktree) == state.ID }
		if j := slices.IndexFunc(presences, isHere); j >= 0 {
			standing.Agent = &presences[j]
		}
		err := r.stand(ctx, &standing)
		standing.State.Problem = cmp.Or(state.Problem, fault.From(err))
		standings[i] = standing
	}
	return standings
}

func (r *Reviewer) stand(ctx context.Context, standing *Standing) error {
	o, err := ownershipOf(ctx, r.worktreeOf(Subject{Worktree: &standing.State.Worktree}), ownerOf(standing.State.Branch, standing.State.ID))
	if err != nil {
		return err
	}
	if standing.Ask, err = r.askOf(o); err != nil {
		return err
	}
	threads, err := r.threads.Read()
	if err != nil {
		return err
	}
	for _, thread := range threads {
		if o.hasThread(thread) && thread.Resolved.IsZero() && thread.Comments[len(thread.Comments)-1].Agent != "" {
			standing.Answers++
		}
	}
	standing.Unviewed, err = r.countUnviewed(ctx, o, standing.State.Files)
	return err
}

func (r *Reviewer) countUnviewed(ctx context.Context, o ownership, pairs []git.FilePair) (count int, _ error) {
	marks, err := r.marks.Read()
	if err != nil || len(marks) == 0 || len(pairs) == 0 {
		return len(pairs), err
	}
	scratch, err := r.newScratch()
	if err != nil {
		return 0, err
	}
	defer scratch.Close()
	seen := sightingsOf(marks, o)
	for _, pair := range pairs {
		file := File{FilePair: pair}
		if err := r.judge(ctx, scratch, seen, &file); err != nil {
			return 0, err
		}
		if !file.Viewed {
			count++
		}
	}
	return count, nil
}
