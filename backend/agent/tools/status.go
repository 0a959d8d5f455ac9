package tools

import (
	"context"

	"belay/backend/git"
	"belay/backend/view/probe"
)

type statusResult struct {
	Branch     string        `json:"branch"`
	Head       git.Hash      `json:"head"`
	Upstream   string        `json:"upstream"`
	Ahead      int           `json:"ahead"`
	Behind     int           `json:"behind"`
	Operation  git.Operation `json:"operation,omitempty"`
	Conflicts  []git.Path    `json:"conflicts"`
	Files      []statusFile  `json:"files"`
	TotalFiles int           `json:"totalFiles"`
	Truncated  bool          `json:"truncated"`
}

type statusFile struct {
	git.Change
	Checked bool `json:"checked"`
	// PartlyChecked is set if a commit would leave out some of its lines.
	PartlyChecked bool `json:"partlyChecked,omitempty"`
}

func statusTool() Tool {
	return define("get_repository_status",
		"The current branch, how far it is from its upstream as of the last fetch, and the uncommitted files.", status)
}

func status(ctx context.Context, t Table, args skipArg) (statusResult, error) {
	status, err := t.repo().Status(ctx)
	result := statusResult{
		Branch:     status.Branch,
		Head:       status.Head,
		Upstream:   status.Upstream,
		Ahead:      status.Ahead,
		Behind:     status.Behind,
		Operation:  status.Operation,
		Files:      []statusFile{},
		TotalFiles: len(status.Changes),
	}
	for _, change := range status.Changes {
		if change.Kind == git.Conflicted {
			result.Conflicts = append(result.Conflicts, change.Path)
		}
	}
	result.Conflicts = clip(result.Conflicts, &result.Truncated)
	for _, change := range page(status.Changes, args.Skip, maxListed, &result.Truncated) {
		check := t.Host.CheckOf(change)
		result.Files = append(result.Files, statusFile{
			Change:        change,
			Checked:       check != Unchecked,
			PartlyChecked: check == CheckedInPart,
		})
	}
	return result, err
}

const probeName = "workspace_snapshot"

func probeTool() Tool {
	return define(probeName, "A quick, strictly read-only probe: the branch, and the uncommitted paths with counts.",
		func(ctx context.Context, t Table, _ struct{}) (probe.Result, error) {
			return probe.Run(ctx, t.repo().Probe, t.Rules.Probe)
		})
}
