package git

import (
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"belay/backend/git/internal/run"
)

// RefSummary is a ref as a picker shows it.
type RefSummary struct {
	Name RefName `json:"name"`
	// ID is that of its commit or tag.
	ID Hash `json:"id"`
	// Time is that of its commit or tag, in seconds since the Unix epoch.
	Time int64 `json:"time"`
	// IsCheckedOut is set if any worktree is on it.
	IsCheckedOut bool `json:"isCheckedOut"`
	// Worktree is the folder of that one.
	Worktree    Path `json:"worktree,omitempty"`
	HasUpstream bool `json:"hasUpstream"`
	// Upstream is the ref that mirrors it.
	Upstream RefName `json:"upstream,omitempty"`
	// Ahead and Behind compare a branch with its upstream, as of the last fetch.
	Ahead        int  `json:"ahead"`
	Behind       int  `json:"behind"`
	UpstreamGone bool `json:"upstreamGone"`
}

// RefSummaries lists branches, remote branches and tags, the most recent first.
func (r *RefReader) RefSummaries(ctx context.Context) ([]RefSummary, error) {
	out, err := r.git.Run(ctx, run.Command{
		Name:     "for-each-ref",
		Operands: visibleRefPatterns,
		Flags: []string{
			"--sort=-creatordate",
			"--format=%(refname)%00%(symref)%00%(creatordate:unix)%00%(upstream:track,nobracket)" +
				"%00%(upstream)%00%(worktreepath)%00%(objectname)%00",
		},
	})
	summaries := []RefSummary{}
	for _, line := range out.Records("\x00\n") {
		fields := strings.Split(line, "\x00")
		if len(fields) != 7 || fields[1] != "" {
			continue
		}
		summary := RefSummary{
			Name:         RefName(fields[0]),
			ID:           Hash(fields[6]),
			Upstream:     RefName(fields[4]),
			Worktree:     Path(filepath.FromSlash(fields[5])),
			UpstreamGone: fields[3] == "gone",
			HasUpstream:  fields[4] != "",
			IsCheckedOut: fields[5] != "",
		}
		summary.Time, _ = strconv.ParseInt(fields[2], 10, 64) // a tag of a blob has none
		for part := range strings.SplitSeq(fields[3], ", ") {
			_, _ = fmt.Sscanf(part, "ahead %d", &summary.Ahead) // it is one or the other
			_, _ = fmt.Sscanf(part, "behind %d", &summary.Behind)
		}
		summaries = append(summaries, summary)
	}
	return summaries, err
}

// DefaultBranch is the local namesake of what origin's HEAD points to, if it is known.
func (r *RefReader) DefaultBranch(ctx context.Context) RefName {
	const origin = "refs/remotes/origin/"
	// It fails if origin has no HEAD.
	out, _ := r.git.Run(ctx, run.Command{
		Name:     "symbolic-ref",
		Flags:    []string{"--quiet"},
		Operands: []string{origin + "HEAD"},
	})
	return BranchRef(strings.TrimPrefix(out.Line(), origin))
}
