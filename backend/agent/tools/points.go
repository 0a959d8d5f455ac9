package tools

import (
	"context"
	"slices"
)

type pointsArgs struct {
	Limit uint `json:"limit,omitempty" jsonschema:"20 by default, at most 50"`
	skipArg
	Automatic bool `json:"automatic,omitempty" jsonschema:"also list those saved after each edit"`
}

type pointsResult struct {
	Points    []Point `json:"points"`
	Truncated bool    `json:"truncated"`
}

func pointsTool() Tool {
	return define("list_recovery_points", "Saved states of this worktree, newest first. A restore or undo plan takes an id as its target; "+
		"for a loss, a recover plan brings back only what disappeared.",
		func(_ context.Context, t Table, args pointsArgs) (result pointsResult, err error) {
			points, err := t.Host.RecoveryPoints()
			points = slices.DeleteFunc(points, func(point Point) bool { return point.Automatic && !args.Automatic })
			result.Points = page(points, args.Skip, limitOf(args.Limit, defaultCommits, maxCommits), &result.Truncated)
			for i := range result.Points {
				result.Points[i].Label = t.shareable(result.Points[i].Label)
			}
			return result, err
		})
}
