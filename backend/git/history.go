package git

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"belay/backend/git/internal/run"
)

// HistoryReader reads commits, their messages, and how they are related.
type HistoryReader struct {
	git     run.Runner
	format  ObjectFormat
	config  *ConfigReader
	diffs   *DiffReader
	objects *ObjectReader
}

// Commit is a commit's metadata.
type Commit struct {
	ID      Hash   `json:"id"`
	Tree    Hash   `json:"tree"`
	Parents []Hash `json:"parents"`
	Author  string `json:"author"`
	Email   string `json:"email"`
	// Time is when it was authored, in seconds since the Unix epoch.
	Time    int64  `json:"time"`
	Subject string `json:"subject"`
	Body    string `json:"body"`
}

// FirstParent is empty for a root commit.
func (c Commit) FirstParent() Hash {
	if len(c.Parents) == 0 {
		return ""
	}
	return c.Parents[0]
}

// Message is the subject and the body.
func (c Commit) Message() string { return strings.TrimSpace(c.Subject + "\n\n" + c.Body) }

// logFlags hold the output steady against the user's config.
var logFlags = []string{"-z", "--no-color", "--no-show-signature", "--encoding=UTF-8", "--no-notes", "--no-relative"}

const (
	commitFormat = "--format=%H%x00%P%x00%aN%x00%aE%x00%at%x00%s%x00%b%x00%T"
	commitFields = 8
)

// LogRequest selects commits, newest first.
type LogRequest struct {
	// From may be HEAD, even before the first commit.
	From Hash
	// Not, if set, leaves out the commits that it has.
	Not   Hash
	Skip  int
	Limit int
	// Path, if set, keeps the commits that changed it.
	Path Path
	// Message, if set, keeps the commits whose message holds it, in any case.
	Message string
}

// Log lists the commits that req selects.
func (r *HistoryReader) Log(ctx context.Context, req LogRequest) ([]Commit, error) {
	if req.From == "" {
		return []Commit{}, nil
	}
	command := run.Command{
		Flags:    []string{"--ignore-missing", "--skip=" + strconv.Itoa(req.Skip), "--max-count=" + strconv.Itoa(req.Limit)},
		Operands: []string{string(req.From)},
	}
	if req.Not != "" {
		command.Operands = append(command.Operands, "^"+string(req.Not))
	}
	if req.Message != "" {
		command.Flags = append(command.Flags, "--fixed-strings", "--regexp-ignore-case", "--grep="+req.Message)
	}
	if req.Path != "" {
		command.Paths = []string{string(req.Path)}
	}
	return r.readCommits(ctx, command)
}

// OnlyOn lists the newest commits that rev has, and another commit lacks.
func (r *HistoryReader) OnlyOn(ctx context.Context, rev Revision, other Hash, limit int) ([]Commit, error) {
	tip, err := r.objects.Resolve(ctx, rev)
	if err != nil {
		return nil, err
	}
	return r.Log(ctx, LogRequest{From: tip, Not: other, Limit: limit})
}

// Commits reads the given commits, in the given order.
func (r *HistoryReader) Commits(ctx context.Context, ids ...Hash) ([]Commit, error) {
	if len(ids) == 0 {
		return []Commit{}, nil
	}
	return r.readCommits(ctx, run.Command{Flags: []string{"--no-walk=unsorted", "--stdin"}, Stdin: run.Records(ids, '\n')})
}

// Commit reads the commit that rev names.
func (r *HistoryReader) Commit(ctx context.Context, rev Revision) (Commit, error) {
	// A full id needs no resolving. If it cannot be read, resolving it says why.
	if r.format.isFullID(string(rev)) {
		commits, err := r.Commits(ctx, Hash(rev))
		if err == nil && len(commits) == 1 {
			return commits[0], nil
		}
	}
	id, err := r.objects.Resolve(ctx, rev)
	if err != nil {
		return Commit{}, err
	}
	commits, err := r.Commits(ctx, id)
	if err != nil {
		return Commit{}, err
	}
	return commits[0], nil
}

func (r *HistoryReader) readCommits(ctx context.Context, command run.Command) ([]Commit, error) {
	command.Name = "log"
	command.Config = []string{"log.follow=false"}
	command.Flags = slices.Concat(logFlags, []string{commitFormat}, command.Flags)
	out, err := r.git.Run(ctx, command)
	if err != nil {
		return nil, err
	}
	commits := []Commit{}
	for fields := range slices.Chunk(out.Records("\x00"), commitFields) {
		if len(fields) != commitFields {
			return nil, fmt.Errorf("git log: unexpected record %q", fields)
		}
		seconds, _ := strconv.ParseInt(fields[4], 10, 64) // empty if the commit's date is broken
		commits = append(commits, Commit{
			ID:      Hash(fields[0]),
			Parents: convert[Hash](strings.Fields(fields[1])),
			Author:  fields[2],
			Email:   fields[3],
			Time:    seconds,
			Subject: fields[5],
			Body:    strings.TrimSpace(fields[6]),
			Tree:    Hash(fields[7]),
		})
	}
	return commits, nil
}
