package git

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"belay/backend/fault"
	"belay/backend/git/internal/run"
)

// ErrBadSearch refuses a search for nothing, or for more than a line.
const ErrBadSearch fault.Code = "bad_search"

const (
	maxSearchBytes = 1000
	// searchTimeout allows for reading every version of every file.
	searchTimeout = 15 * time.Minute
)

// Search looks through history. Its text is never a pattern.
type Search struct {
	// By is "message", "author", "id", "path" or "change".
	By   string `json:"by"`
	Text string `json:"text"`
}

// CheckSearch fails with [ErrBadSearch] unless a text can be looked for.
func CheckSearch(text string) error {
	if text == "" || len(text) > maxSearchBytes || strings.ContainsAny(text, "\n\x00") {
		return ErrBadSearch.With("limit", maxSearchBytes)
	}
	return nil
}

// Search lists the newest matches among the commits that tips reach.
func (r *HistoryReader) Search(ctx context.Context, tips []Hash, search Search, limit int) ([]Commit, error) {
	text := strings.TrimSpace(search.Text)
	if err := CheckSearch(text); err != nil {
		return nil, err
	}
	span := Range{Include: tips}
	if span.isEmpty() {
		return []Commit{}, nil
	}
	command := run.Command{
		Flags:   []string{"--max-count=" + strconv.Itoa(limit), "--stdin"},
		Stdin:   span.input(),
		Timeout: searchTimeout,
	}
	switch search.By {
	case "id":
		commit, err := r.Commit(ctx, Revision(text))
		if errors.Is(err, ErrUnknownRevision) {
			return []Commit{}, nil
		}
		return []Commit{commit}, err
	case "author":
		command.Flags = append(command.Flags, "--fixed-strings", "--regexp-ignore-case", "--use-mailmap", "--author="+text)
	case "path":
		command.Containing = strings.TrimPrefix(filepath.ToSlash(text), "./")
	case "change":
		command.Flags = append(command.Flags, "--no-textconv", "--root", "-S"+text)
	default:
		command.Flags = append(command.Flags, "--fixed-strings", "--regexp-ignore-case", "--grep="+text)
	}
	return r.readCommits(ctx, command)
}

// FileVersion is a commit that changed a file, under the name that it had then.
type FileVersion struct {
	Commit Commit `json:"commit"`
	Change Change `json:"change"`
	// CopiedFrom is set if the commit added the file as a copy of one that stayed.
	CopiedFrom Path `json:"copiedFrom,omitempty"`
}

// FileHistory follows a file back from a commit, across renames.
func (r *HistoryReader) FileHistory(ctx context.Context, from Hash, path Path, limit int) ([]FileVersion, error) {
	out, err := r.git.Run(ctx, run.Command{
		Name:     "log",
		Operands: []string{string(from)},
		Paths:    []string{string(path)},
		Timeout:  searchTimeout,
		Flags: slices.Concat(logFlags, []string{
			"--format=%H", "--follow", "--date-order", "--root", "--name-status", "--max-count=" + strconv.Itoa(limit),
		}),
	})
	if err != nil {
		return nil, err
	}
	versions, ids := parseFileHistory(out.Records("\x00"))
	commits, err := r.Commits(ctx, ids...)
	if err != nil {
		return nil, err
	}
	for i, commit := range commits {
		versions[i].Commit = commit
	}
	return versions, nil
}

// parseFileHistory returns the ids in place of the commits. A commit's records are its
// id, a letter after a line break, and a path. A rename or a copy has a second path.
func parseFileHistory(records []string) (versions []FileVersion, ids []Hash) {
	versions = []FileVersion{}
	for len(records) >= 3 {
		status, hasFile := strings.CutPrefix(records[1], "\n")
		if !hasFile { // a merge has only its id
			records = records[1:]
			continue
		}
		ids = append(ids, Hash(records[0]))
		path := Path(records[2])
		records = records[3:]

		var version FileVersion
		switch status[0] {
		case 'R':
			version.Change = Change{Path: Path(records[0]), OriginalPath: path, Kind: Renamed}
			records = records[1:]
		case 'C':
			version.Change = Change{Path: Path(records[0]), Kind: Added}
			version.CopiedFrom = path
			records = records[1:]
		default:
			version.Change = Change{Path: path, Kind: cmp.Or(rawKinds[status[0]], Modified)}
		}
		versions = append(versions, version)
	}
	return versions, ids
}
