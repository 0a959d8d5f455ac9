// Package probe reads a worktree's status and writes nothing, with a bound on
// its time and its size. Programs know it as "snapshot".
package probe

import (
	"context"
	"encoding/json"
	"errors"
	"sort"
	"time"

	"belay/backend/fault"
	"belay/backend/git"
)

// Failures. No sentence of theirs holds a path.
const (
	ErrTimeout        fault.Code = "snapshot_timeout"
	ErrOutputTooLarge fault.Code = "snapshot_output_too_large"
	ErrResultTooLarge fault.Code = "snapshot_result_too_large"
	ErrNoWorktree     fault.Code = "snapshot_no_worktree"
	ErrFailed         fault.Code = "snapshot_failed"
)

// Limits bound a probe. Past the first two it fails. Past the others it leaves
// entries out, and its counts stay true.
type Limits struct {
	TimeoutMs, MaxGitStdoutBytes, MaxPathRecords, MaxResultBytes int
}

// Result is the branch and the uncommitted paths.
type Result struct {
	Status         string  `json:"status"`
	RepositoryRoot string  `json:"repositoryRoot"`
	Branch         *string `json:"branch"`
	Detached       bool    `json:"detached"`
	Upstream       *string `json:"upstream"`
	Ahead          int     `json:"ahead"`
	Behind         int     `json:"behind"`
	Clean          bool    `json:"clean"`
	Entries        []Entry `json:"entries"`
	TotalPaths     int     `json:"totalPaths"`
	ConflictCount  int     `json:"conflictCount"`
	StagedCount    int     `json:"stagedCount"`
	UnstagedCount  int     `json:"unstagedCount"`
	UntrackedCount int     `json:"untrackedCount"`
	OmittedPaths   int     `json:"omittedPaths"`
	Truncated      bool    `json:"truncated"`
}

// Entry is one uncommitted path.
type Entry struct {
	Kind           string   `json:"kind"`
	Path           git.Path `json:"path"`
	OriginalPath   git.Path `json:"originalPath,omitempty"`
	IndexStatus    string   `json:"indexStatus,omitempty"`
	WorktreeStatus string   `json:"worktreeStatus,omitempty"`
}

// StatusReader reads git's status, as [git.Probe] does.
type StatusReader func(ctx context.Context, maxBytes int) (git.Porcelain, error)

// Run never returns partial counts.
func Run(ctx context.Context, read StatusReader, limits Limits) (Result, error) {
	limit := time.Duration(limits.TimeoutMs) * time.Millisecond
	ctx, cancel := context.WithTimeoutCause(ctx, limit, git.ErrTimeout.With("command", "status", "limit", limit))
	defer cancel()
	status, err := read(ctx, limits.MaxGitStdoutBytes)
	if err != nil {
		return Result{}, withoutPaths(err, limits)
	}
	s := Result{
		Status:         "ok",
		RepositoryRoot: ".",
		Branch:         orNull(status.Branch),
		Detached:       status.Branch == "",
		Upstream:       orNull(status.Upstream),
		Ahead:          status.Ahead,
		Behind:         status.Behind,
		Clean:          len(status.Entries) == 0,
		TotalPaths:     len(status.Entries),
	}
	entries := make([]Entry, len(status.Entries))
	for i, entry := range status.Entries {
		entries[i] = s.count(entry)
	}
	return s.fit(entries[:min(len(entries), limits.MaxPathRecords)], limits.MaxResultBytes)
}

func (s *Result) count(entry git.PorcelainEntry) Entry {
	switch {
	case entry.IsUntracked():
		s.UntrackedCount++
		return Entry{Kind: "untracked", Path: entry.Path}
	case entry.Conflicted:
		s.ConflictCount++
		return Entry{Kind: "conflict", Path: entry.Path}
	}
	changed := Entry{
		Kind:           "changed",
		Path:           entry.Path,
		OriginalPath:   entry.OriginalPath,
		IndexStatus:    entry.Letters[:1],
		WorktreeStatus: entry.Letters[1:],
	}
	if changed.IndexStatus != "." {
		s.StagedCount++
	}
	if changed.WorktreeStatus != "." {
		s.UnstagedCount++
	}
	return changed
}

// fit returns s with as many of entries as maxBytes has room for.
func (s Result) fit(entries []Entry, maxBytes int) (Result, error) {
	with := func(count int) Result {
		s.Entries = entries[:count]
		s.OmittedPaths = s.TotalPaths - count
		s.Truncated = count < s.TotalPaths
		return s
	}
	tooMany := sort.Search(len(entries)+1, func(count int) bool {
		encoded, _ := json.Marshal(with(count)) // it holds only strings and numbers
		return len(encoded)+len("\n") > maxBytes
	})
	if tooMany == 0 {
		return Result{}, ErrResultTooLarge.With("limit", maxBytes)
	}
	return with(tooMany - 1), nil
}

func withoutPaths(err error, limits Limits) error {
	switch {
	case errors.Is(err, git.ErrTimeout):
		return ErrTimeout.With("limit", limits.TimeoutMs)
	case errors.Is(err, git.ErrOutputTooLarge):
		return ErrOutputTooLarge.With("limit", limits.MaxGitStdoutBytes)
	case errors.Is(err, git.ErrNotARepository), errors.Is(err, git.ErrFolderMissing):
		return ErrNoWorktree
	case errors.Is(err, git.ErrNotInstalled), errors.Is(err, context.Canceled):
		return err
	}
	return ErrFailed
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
