package tools

import (
	"context"

	"belay/backend/git"
)

type statusArgs struct {
	Skip uint `json:"skip,omitempty" jsonschema:"files to skip, to get the rest of a truncated list"`
}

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
}

func (t *Table) statusTool() Tool {
	return define("get_repository_status",
		"The current branch, how far it is from its upstream as of the last fetch, and the uncommitted files.",
		func(ctx context.Context, args statusArgs) (statusResult, error) {
			status, err := t.host.Repository().Status(ctx)
			result := statusResult{
				Branch: status.Branch, Head: status.Head, Upstream: status.Upstream, Ahead: status.Ahead, Behind: status.Behind,
				Operation: status.Operation, Conflicts: []git.Path{}, Files: []statusFile{}, TotalFiles: len(status.Changes),
			}
			for _, change := range status.Changes {
				if change.Kind == git.Conflicted {
					result.Conflicts = append(result.Conflicts, change.Path)
				}
			}
			result.Conflicts = clip(result.Conflicts, &result.Truncated)
			for _, change := range clip(skip(status.Changes, args.Skip), &result.Truncated) {
				checked := change.Kind != git.Nested && t.host.IsChecked(change.Path)
				result.Files = append(result.Files, statusFile{Change: change, Checked: checked})
			}
			return result, err
		})
}

func skip[T any](list []T, count uint) []T { return list[min(count, uint(len(list))):] }
