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
	Branch        string
	Head          Hash
	Upstream      string
	Ahead, Behind int
	Entries       []PorcelainEntry
	// Ignored are the outermost paths that a rule matches, in an [Inventory] alone.
	// A folder's ends in a slash.
	Ignored []Path
}

// PorcelainEntry is one record of the status.
type PorcelainEntry struct {
	// Path ends in a slash for a nested repository.
	Path, OriginalPath Path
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

// Probe is the function [Probe] for this worktree.
func (r *WorktreeReader) Probe(ctx context.Context, maxBytes int) (Porcelain, error) {
	return probe(ctx, r.git, maxBytes)
}

func probe(ctx context.Context, runner run.Runner, maxBytes int) (Porcelain, error) {
	command := statusCommand
	command.Config, command.MaxOutput = append([]string{"core.untrackedCache=false"}, command.Config...), maxBytes
	return readPorcelain(ctx, runner.Sealed(), command)
}

func readPorcelain(ctx context.Context, runner run.Runner, command run.Command) (Porcelain, error) {
	out, err := runner.Run(ctx, command)
	if err != nil {
		return Porcelain{}, err
	}
	return parsePorcelain(out.Records("\x00"))
}

// fieldsBeforePath is the length of each type of record.
var fieldsBeforePath = map[string]int{"1": 8, "2": 9, "u": 10, "?": 1}

func parsePorcelain(records []string) (status Porcelain, err error) {
	for i := 0; i < len(records); i++ {
		recordType, rest, _ := strings.Cut(records[i], " ")
		switch recordType {
		case "#":
			status.readHeader(rest)
			continue
		case "!":
			status.Ignored = append(status.Ignored, Path(rest))
			continue
		}
		count := fieldsBeforePath[recordType]
		fields := strings.SplitN(records[i], " ", count+1)
		if count == 0 || len(fields) <= count || count > 1 && len(fields[1]) != 2 || recordType == "2" && i+1 == len(records) {
			return Porcelain{}, fmt.Errorf("git status: unexpected record %q", records[i])
		}
		entry := PorcelainEntry{Path: Path(fields[count]), Letters: fields[1], Conflicted: recordType == "u"}
		switch {
		case recordType == "?":
			entry.Letters = "??"
		case entry.Conflicted:
		case entry.Letters[0] == 'D':
			entry.Stored = Hash(fields[6])
		case strings.Trim(fields[7], "0") != "":
			entry.Stored = Hash(fields[7])
		}
		if recordType == "2" {
			i++
			entry.OriginalPath = Path(records[i])
		}
		status.Entries = append(status.Entries, entry)
	}
	return status, nil
}

func (s *Porcelain) readHeader(header string) {
	switch key, value, _ := strings.Cut(header, " "); {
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
