package git

import (
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"belay/backend/git/internal/run"
)

// Range is the commits that Include reaches and Exclude does not. Empty hashes
// in either are ignored.
type Range struct {
	Include, Exclude []Hash
}

// Between is the commits that tip has and base lacks.
func Between(base, tip Hash) Range { return Range{Include: []Hash{tip}, Exclude: []Hash{base}} }

func (span Range) isEmpty() bool {
	return !slices.ContainsFunc(span.Include, func(id Hash) bool {
		return id != "" && !slices.Contains(span.Exclude, id)
	})
}

func (span Range) input() io.Reader {
	var lines []Hash
	for _, id := range span.Include {
		if id != "" {
			lines = append(lines, id)
		}
	}
	for _, id := range span.Exclude {
		if id != "" {
			lines = append(lines, "^"+id)
		}
	}
	return run.Records(lines, '\n')
}

// Node is a commit's place in the graph.
type Node struct {
	ID      Hash
	Parents []Hash
}

// WalkRequest selects the newest commits of a range.
type WalkRequest struct {
	Range
	// Limit is negative for none.
	Limit      int
	OnlyMerges bool
	// FirstParent passes over what merges have brought in, and gives each node one parent at most.
	FirstParent bool
	// ChildrenFirst guarantees that no commit comes before a child, even if
	// clocks were wrong. Without a commit-graph, git must read all history for it.
	ChildrenFirst bool
}

// Walk lists commits by date, newest first.
func (r *HistoryReader) Walk(ctx context.Context, req WalkRequest) ([]Node, error) {
	flags := []string{"--parents", "--max-count=" + strconv.Itoa(req.Limit), "--stdin"}
	if req.OnlyMerges {
		flags = append(flags, "--merges")
	}
	if req.FirstParent {
		flags = append(flags, "--first-parent")
	}
	if req.ChildrenFirst {
		flags = append(flags, "--date-order")
	}
	out, err := r.git.Run(ctx, run.Command{Name: "rev-list", Flags: flags, Stdin: req.input()})
	if err != nil {
		return nil, err
	}
	var nodes []Node
	for _, line := range out.Records("\n") {
		ids := convert[Hash](strings.Split(line, " "))
		if req.FirstParent {
			ids = ids[:min(len(ids), 2)]
		}
		nodes = append(nodes, Node{ID: ids[0], Parents: ids[1:]})
	}
	return nodes, nil
}

// Count returns the number of commits in span.
func (r *HistoryReader) Count(ctx context.Context, span Range) (int, error) {
	if span.isEmpty() {
		return 0, nil
	}
	out, err := r.git.Run(ctx, run.Command{
		Name:  "rev-list",
		Flags: []string{"--count", "--stdin"},
		Stdin: span.input(),
	})
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(out.Line())
}

// MergeBase returns the best common ancestor, or the empty hash if there is none.
func (r *HistoryReader) MergeBase(ctx context.Context, a, b Hash) (Hash, error) {
	return r.MergeBaseWithAny(ctx, a, []Hash{b})
}

// MergeBaseWithAny returns the newest commit that a tip shares with any of some others.
func (r *HistoryReader) MergeBaseWithAny(ctx context.Context, tip Hash, others []Hash) (Hash, error) {
	operands := slices.DeleteFunc(append([]Hash{tip}, others...), func(id Hash) bool { return id == "" })
	if len(operands) < 2 || tip == "" {
		return "", nil
	}
	out, err := r.git.Run(ctx, run.Command{Name: "merge-base", Operands: convert[string](operands), Accept: []int{1}})
	return Hash(out.Line()), err
}

// CommitsToRebase lists, oldest first, what a rebase replays: the commits of tip
// that upstream lacks, except merges and those whose patch it already has.
func (r *HistoryReader) CommitsToRebase(ctx context.Context, upstream, tip Hash) ([]Commit, error) {
	out, err := r.git.Run(ctx, run.Command{
		Name:     "rev-list",
		Flags:    []string{"--reverse", "--topo-order", "--no-merges", "--right-only", "--cherry-mark"},
		Operands: []string{string(upstream) + "..." + string(tip)},
	})
	if err != nil {
		return nil, err
	}
	var ids []Hash
	for _, line := range out.Records("\n") {
		id := Hash(line[1:])
		isUpstream := line[0] == '='
		// Every empty commit has the same patch, and git keeps them all.
		if !isUpstream || r.isEmptyCommit(ctx, id) {
			ids = append(ids, id)
		}
	}
	return r.Commits(ctx, ids...)
}

// isEmptyCommit is false for a root commit, which has no parent to compare with.
func (r *HistoryReader) isEmptyCommit(ctx context.Context, id Hash) bool {
	changed, err := r.diffs.ChangedEntries(ctx, id+"^", id)
	return err == nil && len(changed) == 0
}
