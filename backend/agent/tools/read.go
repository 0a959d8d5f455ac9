package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"belay/backend/agent/policy"
	"belay/backend/fault"
	"belay/backend/git"
)

// ErrNoSuchLines refuses a range that holds no line of a file.
const ErrNoSuchLines fault.Code = "no_such_lines"

type readArgs struct {
	FilePath  git.Path `json:"filePath" jsonschema:"relative to the repository root"`
	StartLine uint32   `json:"startLine,omitempty" jsonschema:"from 1"`
	EndLine   uint32   `json:"endLine,omitempty"`
	Offset    uint     `json:"offset,omitempty" jsonschema:"the nextOffset of a truncated result for the same lines"`
}

type readResult struct {
	FilePath   git.Path `json:"filePath"`
	Content    string   `json:"content"`
	StartLine  int      `json:"startLine"`
	EndLine    int      `json:"endLine"`
	TotalLines int      `json:"totalLines"`
	more
}

func readFileTool() Tool {
	return define("read_file", "A text file as it is on disk, or some of its lines.", readFile)
}

func readFile(ctx context.Context, t Table, args readArgs) (result readResult, err error) {
	if result.FilePath, err = policy.CleanPath(args.FilePath); err != nil {
		return result, err
	}
	reader, err := t.reader(ctx)
	if err != nil {
		return result, err
	}
	text, err := reader.Read(ctx, result.FilePath)
	if err != nil {
		return result, err
	}
	lines := slices.Collect(strings.Lines(text))
	first := max(1, int(args.StartLine))
	last := min(len(lines), cmp.Or(int(args.EndLine), len(lines)))
	if first > last && first > 1 {
		return result, ErrNoSuchLines.With("path", result.FilePath, "lines", len(lines))
	}
	chosen := strings.Join(lines[first-1:last], "")
	result.Content, result.more = pageOf(chosen, args.Offset)
	characters := []rune(chosen)
	skipped := string(characters[:min(args.Offset, uint(len(characters)))])
	shown := slices.Collect(strings.Lines(result.Content))
	result.StartLine = first + strings.Count(skipped, "\n")
	result.EndLine = result.StartLine + len(shown) - 1
	result.TotalLines = len(lines)
	return result, nil
}
