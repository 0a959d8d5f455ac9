package tools

import (
	"context"
	"strings"
	"unicode/utf8"

	"belay/backend/agent/policy"
	"belay/backend/git"
)

const (
	defaultMatches = 50
	// excerptLength is how much of a long line is shown, in characters.
	excerptLength = 240
)

type searchArgs struct {
	Query    string   `json:"query" jsonschema:"plain text, in any case; not a pattern"`
	FilePath git.Path `json:"filePath,omitempty" jsonschema:"only this file or folder"`
	Limit    uint     `json:"limit,omitempty" jsonschema:"50 by default, at most 200"`
	skipArg
}

type searchResult struct {
	Matches   []match `json:"matches"`
	Truncated bool    `json:"truncated"`
}

type match struct {
	Path git.Path `json:"path"`
	Line int      `json:"line"`
	Text string   `json:"text"`
}

func searchTool() Tool {
	return define("search_code", "The lines that have a text, in the files that read_file can read.", search)
}

// search looks at redacted files only, so that it cannot confirm a guess at a secret.
func search(ctx context.Context, t Table, args searchArgs) (result searchResult, err error) {
	if err := checkQuery(args.Query); err != nil {
		return result, err
	}
	folder, err := policy.CleanPath(args.FilePath)
	if err != nil {
		return result, err
	}
	reader, err := t.reader(ctx)
	if err != nil {
		return result, err
	}
	query := strings.ToLower(args.Query)
	limit := limitOf(args.Limit, defaultMatches, maxListed)
	hasQuery := func(text string) bool { return strings.Contains(strings.ToLower(text), query) }
	var matches []match
	for _, file := range reader.Files() {
		if len(matches) > int(args.Skip)+limit {
			break
		}
		if !isUnder(file, folder) {
			continue
		}
		text, err := reader.ReadIf(ctx, file, hasQuery)
		if err != nil {
			return result, err
		}
		for i, line := range strings.Split(text, "\n") {
			if hasQuery(line) {
				matches = append(matches, match{Path: file, Line: i + 1, Text: excerpt(line, query)})
			}
		}
	}
	result.Matches = page(matches, args.Skip, limit, &result.Truncated)
	return result, nil
}

// excerpt keeps the match in sight in a long line, such as a minified file's.
func excerpt(line, query string) string {
	characters := []rune(strings.TrimRight(line, "\r"))
	before, _, _ := strings.Cut(strings.ToLower(line), query)
	start := utf8.RuneCountInString(before) - excerptLength/4
	if len(characters) > excerptLength && start > 0 {
		return "…" + cut(string(characters[start:]), excerptLength)
	}
	return cut(string(characters), excerptLength)
}
