package tools

import "context"

type pointsArgs struct {
	Limit uint `json:"limit,omitempty" jsonschema:"20 by default, at most 50"`
	skipArg
}

type pointsResult struct {
	Points    []Point `json:"points"`
	Truncated bool    `json:"truncated"`
}

func pointsTool() Tool {
	return define("list_recovery_points", "Saved states of this worktree, newest first. A restore or undo plan takes an id as its target.",
		func(_ context.Context, t Table, args pointsArgs) (result pointsResult, err error) {
			points, err := t.Host.RecoveryPoints()
			result.Points = page(points, args.Skip, limitOf(args.Limit, defaultCommits, maxCommits), &result.Truncated)
			for i := range result.Points {
				result.Points[i].Label = shareable(result.Points[i].Label)
			}
			return result, err
		})
}
