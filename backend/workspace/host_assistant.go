package workspace

import (
	"context"
	"slices"
	"strings"
	"time"

	"belay/backend/agent/tools"
	"belay/backend/git"
	"belay/backend/plan"
	"belay/backend/recovery"
	"belay/backend/review"
)

// AssistantHost is a [Host] with what the window's own assistant needs besides. None of that
// changes the repository.
type AssistantHost struct{ Host }

// AssistantHost returns the view for the assistant.
func (w *Workspace) AssistantHost() AssistantHost {
	return AssistantHost{w.Host(plan.Proposer{Origin: plan.FromAssistant})}
}

// Preview says what a request would do, and makes no plan.
func (h AssistantHost) Preview(ctx context.Context, req plan.Request) (plan.Preview, error) {
	req, err := h.admit(ctx, req)
	if err != nil {
		return plan.Preview{}, err
	}
	return h.pipeline.Preview(ctx, h.proposer.Origin, req)
}

// Withdraw cancels a plan, if it still waits.
func (h AssistantHost) Withdraw(id plan.ID) {
	_, _ = h.pipeline.plans.Withdraw(id, plan.Cancelled) // one that is forgotten has ended
}

// RepositoryOf returns a view of some work's worktree that can read both its ends.
func (h AssistantHost) RepositoryOf(ctx context.Context, work tools.Work) (*git.Repository, error) {
	space, err := h.pipeline.sibling(ctx, work.Worktree)
	if err != nil {
		return nil, err
	}
	return review.Objects(space.Pipeline.repo, space.Points), nil
}

// WorkSince returns what the points of each worktree have recorded since some time.
func (h AssistantHost) WorkSince(ctx context.Context, since time.Time) (all []tools.Work, _ error) {
	moments, err := h.pipeline.points.Timeline.ListAll()
	if err != nil {
		return nil, err
	}
	listed, err := h.pipeline.repo.Worktrees(ctx)
	if err != nil {
		return nil, err
	}
	for _, w := range listed {
		points, turns := editsIn(w, moments, since)
		if len(points) == 0 || w.Missing {
			continue
		}
		read, err := h.pipeline.reviews.Read(ctx, review.Request{Worktree: w.Path, Points: points})
		if err != nil {
			return nil, err
		}
		all = append(all, tools.Work{
			Name:     read.Name,
			Worktree: w.Path,
			From:     read.Ends.From,
			To:       read.Ends.To,
			Head:     read.Head,
			Turns:    turns,
		})
	}
	return all, nil
}

// editsIn keeps to the agents' edits, in a worktree where some are known to be theirs.
func editsIn(w git.Worktree, moments []recovery.Moment, since time.Time) (points []recovery.ID, turns []tools.Turn) {
	var ofAgents []recovery.ID
	for _, moment := range slices.Backward(moments) {
		if moment.Worktree != w.ID() || moment.Time.Before(since) || !isEditing(moment) {
			continue
		}
		points = append(points, moment.ID)
		if agent := moment.Agent; agent != nil {
			ofAgents = append(ofAgents, moment.ID)
			turns = append(turns, tools.Turn{Agent: agent.Name, Prompt: agent.Prompt})
		}
	}
	if len(ofAgents) > 0 {
		return ofAgents, slices.Compact(turns)
	}
	return points, nil
}

// isEditing is false for the files that a checkout, a merge or a rebase has changed.
func isEditing(moment recovery.Moment) bool {
	edits := moment.Edits
	return edits != nil && edits.Count > 0 && (edits.Move == "" || strings.HasPrefix(string(edits.Move), "commit"))
}
