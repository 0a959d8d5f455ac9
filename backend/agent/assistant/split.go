package assistant

import (
	"context"
	"strings"

	"belay/backend/agent/llm"
	"belay/backend/agent/policy"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/plan"
)

// ErrNoGroups is a reply that does not put the files into commits.
const ErrNoGroups fault.Code = "model_no_groups"

const noticeUngrouped message.Key = "assistant.ungrouped"

// split proposes the checked changes as a series of commits.
func (e *exchange) split(ctx context.Context) error {
	b, checked, err := e.briefOnChecked(ctx, nil, false)
	if err != nil {
		return err
	}
	if len(checked.Paths) == 0 { // only what is staged was chosen
		return ErrNothingChecked
	}
	b.task = prompt("split")
	said, err := e.askOnce(ctx, b, nil)
	if err != nil {
		return err
	}
	var reply struct{ Commits []plan.CommitPart }
	_ = llm.Decode(said, &reply) // it then has no commits
	commits, ungrouped := keepToChecked(reply.Commits, checked)
	if len(commits) == 0 {
		return ErrNoGroups.With().Detailed(said)
	}
	if ungrouped > 0 {
		e.output.notify(noticeUngrouped)
	}
	proposed, err := e.host.Propose(ctx, plan.NewRequest("commit", plan.Args{"commits": commits, "lines": checked.Lines}))
	e.showPlan(proposed.ID)
	return err
}

// keepToChecked drops a path that is not checked or is named twice, and keeps the
// two ends of a rename together.
func keepToChecked(groups []plan.CommitPart, checked checkedChanges) (commits []plan.CommitPart, ungrouped int) {
	waiting := git.NewPathSet(checked.Paths)
	for _, group := range groups {
		commit := plan.CommitPart{Message: strings.TrimSpace(group.Message)}
		for _, named := range group.Paths {
			path, _ := policy.CleanPath(named) // one that is refused is not waiting
			for _, end := range []git.Path{path, checked.movedFrom(path)} {
				if waiting[end] && commit.Message != "" {
					commit.Paths = append(commit.Paths, end)
					delete(waiting, end)
				}
			}
		}
		if len(commit.Paths) > 0 {
			commits = append(commits, commit)
		}
	}
	return commits, len(waiting)
}

func (c checkedChanges) movedFrom(path git.Path) git.Path {
	for _, file := range c.files {
		if file.Path == path {
			return file.OriginalPath
		}
	}
	return ""
}
