package tools

import (
	"cmp"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/agent/policy"
	"belay/backend/git"
)

const (
	maxTallied   = 40
	readmeLength = 2000
)

type overviewResult struct {
	Name       string `json:"name"`
	Branch     string `json:"branch"`
	TotalFiles int    `json:"totalFiles"`
	// TopLevel and FileTypes have the largest first. A folder ends in a slash.
	TopLevel   []tally  `json:"topLevel"`
	FileTypes  []tally  `json:"fileTypes"`
	ReadmePath git.Path `json:"readmePath,omitempty"`
	Readme     string   `json:"readme,omitempty"`
	Truncated  bool     `json:"truncated"`
}

type tally struct {
	Name  git.Path `json:"name"`
	Files int      `json:"files"`
}

func overviewTool() Tool {
	return define("get_project_overview", "What the project is: its top folders, its types of file, and the start of its README.", overview)
}

func overview(ctx context.Context, t Table, _ struct{}) (result overviewResult, err error) {
	branch, err := t.repo().CurrentBranch(ctx)
	if err != nil {
		return result, err
	}
	files, err := t.repo().Files(ctx)
	if err != nil {
		return result, err
	}
	slices.Sort(files)
	result = overviewResult{Name: filepath.Base(t.repo().Root()), Branch: branch.Short(), TotalFiles: len(files)}
	tops := map[git.Path]int{}
	types := map[git.Path]int{}
	for _, file := range files {
		name := string(file)
		tops[git.Path(strings.SplitAfter(name, "/")[0])]++
		types[git.Path(cmp.Or(path.Ext(name), "(none)"))]++
		if result.ReadmePath == "" && strings.EqualFold(strings.TrimSuffix(name, path.Ext(name)), "readme") {
			result.ReadmePath = file
		}
	}
	result.TopLevel = largest(tops, &result.Truncated)
	result.FileTypes = largest(types, &result.Truncated)
	if result.ReadmePath != "" {
		readme, _ := readFile(ctx, t, readArgs{FilePath: result.ReadmePath}) // the rest is of use without it
		result.Readme = cut(readme.Content, readmeLength)
		result.Truncated = result.Truncated || result.Readme != readme.Content
	}
	return result, ctx.Err()
}

func largest(counts map[git.Path]int, truncated *bool) []tally {
	var tallies []tally
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		tallies = append(tallies, tally{Name: name, Files: counts[name]})
	}
	slices.SortStableFunc(tallies, func(a, b tally) int { return cmp.Compare(b.Files, a.Files) })
	return page(tallies, 0, maxTallied, truncated)
}

type listArgs struct {
	FilePath git.Path `json:"filePath,omitempty" jsonschema:"only this folder"`
	Query    string   `json:"query,omitempty" jsonschema:"only paths that have this text"`
	Limit    uint     `json:"limit,omitempty" jsonschema:"at most 200"`
	skipArg
}

type listResult struct {
	Files      []git.Path `json:"files"`
	TotalFiles int        `json:"totalFiles"`
	Truncated  bool       `json:"truncated"`
}

func listFilesTool() Tool {
	return define("list_files", "The paths of the files that are tracked or not ignored.", listFiles)
}

func listFiles(ctx context.Context, t Table, args listArgs) (result listResult, err error) {
	folder, err := policy.CleanPath(args.FilePath)
	if err != nil {
		return result, err
	}
	files, err := t.repo().Files(ctx)
	query := strings.ToLower(args.Query)
	files = slices.DeleteFunc(files, func(file git.Path) bool {
		return !isUnder(file, folder) || !strings.Contains(strings.ToLower(file.String()), query)
	})
	slices.Sort(files)
	result.TotalFiles = len(files)
	result.Files = page(files, args.Skip, limitOf(args.Limit, maxListed, maxListed), &result.Truncated)
	return result, err
}

func isUnder(file, folder git.Path) bool {
	return folder == "" || strings.HasPrefix(string(file)+"/", string(folder)+"/")
}
