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

// Search lists the newest matches among the commits that tips reach.
func (r *HistoryReader) Search(ctx context.Context, tips []Hash, search Search, limit int) ([]Commit, error) {
	text := strings.TrimSpace(search.Text)
	if text == "" || len(text) > maxSearchBytes || strings.ContainsAny(text, "\n\x00") {
		return nil, ErrBadSearch.With("limit", maxSearchBytes)
	}
	span := Range{Include: tips}
	if span.isEmpty() {
		return []Commit{}, nil
	}
	command := run.Command{Flags: []string{"--max-count=" + strconv.Itoa(limit), "--stdin"}, Stdin: span.input(), Timeout: searchTimeout}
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
		Name: "log", Operands: []string{string(from)}, Paths: []string{string(path)}, Timeout: searchTimeout,
		Flags: slices.Concat(logFlags, []string{"--format=%H", "--follow", "--date-order", "--root", "--name-status", "--max-count=" + strconv.Itoa(limit)}),
	})
	if err != nil {
		return nil, err
	}
	var ids []Hash
	versions := []FileVersion{}
	for records := out.Records("\x00"); len(records) >= 3; records = records[1:] {
		letter, hasFile := strings.CutPrefix(records[1], "\n")
		if !hasFile {
			continue // a merge
		}
		version := FileVersion{Change: Change{Path: Path(records[2]), Kind: cmp.Or(rawKinds[letter[0]], Modified)}}
		ids, records = append(ids, Hash(records[0])), records[2:]
		switch source := version.Change.Path; letter[0] {
		case 'R':
			records = records[1:]
			version.Change = Change{Path: Path(records[0]), OriginalPath: source, Kind: Renamed}
		case 'C':
			records = records[1:]
			version.Change = Change{Path: Path(records[0]), Kind: Added}
			version.CopiedFrom = source
		}
		versions = append(versions, version)
	}
	commits, err := r.Commits(ctx, ids...)
	if err != nil {
		return nil, err
	}
	for i, commit := range commits {
		versions[i].Commit = commit
	}
	return versions, nil
}
