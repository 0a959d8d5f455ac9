package git

import (
	"context"
	"fmt"
	"strings"

	"belay/backend/git/internal/run"
)

// Porcelain is a worktree's status in git's own terms and order.
type Porcelain struct {
	// Branch is empty when HEAD is detached, and Head before the first commit.
	Branch   string
	Head     Hash
	Upstream string
	Ahead    int
	Behind   int
	Entries  []PorcelainEntry
	// Ignored are the outermost paths that a rule matches, in an [Inventory] alone.
	// A folder's ends in a slash.
	Ignored []Path
}

// PorcelainEntry is one record of the status.
type PorcelainEntry struct {
	// Path ends in a slash for a nested repository.
	Path Path
	// OriginalPath is set for a rename.
	OriginalPath Path
	// Letters are the states of the index and of the file, such as ".M", "UU" or "??".
	Letters    string
	Conflicted bool
	// Stored is the path's version in the index, or failing that in HEAD.
	Stored Hash
}

// IsUntracked reports whether the index lacks the path.
func (e PorcelainEntry) IsUntracked() bool { return e.Letters == "??" }

var statusCommand = run.Command{
	Name: "status",
	// "copies" would list the source of a copy as renamed.
	Config: []string{"status.renames=true", "status.relativePaths=false"},
	Flags:  []string{"--porcelain=v2", "-z", "--branch", "--ahead-behind", "--untracked-files=all", "--find-renames"},
}

// Porcelain reads the status.
func (r *WorktreeReader) Porcelain(ctx context.Context) (Porcelain, error) {
	return readPorcelain(ctx, r.git, statusCommand)
}

// Probe reads the status of the worktree that holds dir with one command, which
// inherits no GIT_ variable and uses no cache of git's.
func Probe(ctx context.Context, dir string, maxBytes int) (Porcelain, error) {
	return probe(ctx, run.Reader(dir), maxBytes)
}

// Probe reads this worktree's status with one command, which inherits no GIT_ variable
// and uses no cache of git's.
func (r *WorktreeReader) Probe(ctx context.Context, maxBytes int) (Porcelain, error) {
	return probe(ctx, r.git, maxBytes)
}

func probe(ctx context.Context, runner run.Runner, maxBytes int) (Porcelain, error) {
	command := statusCommand
	command.Config = append([]string{"core.untrackedCache=false"}, command.Config...)
	command.MaxOutput = maxBytes
	return readPorcelain(ctx, runner.Sealed(), command)
}

func readPorcelain(ctx context.Context, runner run.Runner, command run.Command) (Porcelain, error) {
	out, err := runner.Run(ctx, command)
	if err != nil {
		return Porcelain{}, err
	}
	return parsePorcelain(out.Records("\x00"))
}

// The types of record in a status.
const (
	headerRecord    = "#"
	changedRecord   = "1"
	renamedRecord   = "2"
	unmergedRecord  = "u"
	untrackedRecord = "?"
	ignoredRecord   = "!"
)

// fieldsBeforePath is the length of each type of record for a tracked path.
var fieldsBeforePath = map[string]int{changedRecord: 8, renamedRecord: 9, unmergedRecord: 10}

func parsePorcelain(records []string) (Porcelain, error) {
	var status Porcelain
	for len(records) > 0 {
		record := records[0]
		records = records[1:]
		recordType, rest, _ := strings.Cut(record, " ")
		switch recordType {
		case headerRecord:
			status.readHeader(rest)
		case ignoredRecord:
			status.Ignored = append(status.Ignored, Path(rest))
		case untrackedRecord:
			status.Entries = append(status.Entries, PorcelainEntry{Path: Path(rest), Letters: "??"})
		default:
			entry, isValid := parseTrackedEntry(recordType, record)
			isCutShort := recordType == renamedRecord && len(records) == 0
			if !isValid || isCutShort {
				return Porcelain{}, fmt.Errorf("git status: unexpected record %q", record)
			}
			if recordType == renamedRecord {
				entry.OriginalPath = Path(records[0])
				records = records[1:]
			}
			status.Entries = append(status.Entries, entry)
		}
	}
	return status, nil
}

func parseTrackedEntry(recordType, record string) (entry PorcelainEntry, isValid bool) {
	count, isKnown := fieldsBeforePath[recordType]
	fields := strings.SplitN(record, " ", count+1)
	if !isKnown || len(fields) <= count || len(fields[1]) != 2 {
		return PorcelainEntry{}, false
	}
	entry = PorcelainEntry{Path: Path(fields[count]), Letters: fields[1]}
	if recordType == unmergedRecord {
		entry.Conflicted = true
		return entry, true
	}
	inHead := fields[6]
	inIndex := fields[7] // all zeros if there is none
	switch {
	case entry.Letters[0] == 'D':
		entry.Stored = Hash(inHead)
	case strings.Trim(inIndex, "0") != "":
		entry.Stored = Hash(inIndex)
	}
	return entry, true
}

func (s *Porcelain) readHeader(header string) {
	key, value, _ := strings.Cut(header, " ")
	switch {
	case key == "branch.oid" && value != "(initial)":
		s.Head = Hash(value)
	case key == "branch.head" && value != "(detached)":
		s.Branch = value
	case key == "branch.upstream":
		s.Upstream = value
	case key == "branch.ab":
		_, _ = fmt.Sscanf(value, "+%d -%d", &s.Ahead, &s.Behind) // "+? -?" leaves both at zero
	}
}
