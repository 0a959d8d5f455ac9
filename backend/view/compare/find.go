package compare

import (
	"bytes"
	"context"
	"maps"
	"regexp"
	"slices"
	"unicode/utf8"

	"belay/backend/git"
	"belay/backend/view/diff"
)

// MostFound is how many lines a search lists.
const MostFound = 500

// Search is for a text, in either case, in the diffs of one scroll. All of them have the same From and To.
type Search struct {
	Text  string    `json:"text"`
	Files []Request `json:"files"`
}

// Found has the lines in the order in which they are shown.
type Found struct {
	Lines   []FoundLine `json:"lines"`
	HasMore bool        `json:"hasMore"`
}

// FoundLine is numbered as a [diff.Line] is.
type FoundLine struct {
	Path git.Path `json:"path"`
	Old  int      `json:"old,omitempty"`
	New  int      `json:"new,omitempty"`
}

// Find looks through the lines that [Files] shows. To compare each file would take seconds, so one
// run of git first tells which are worth that.
func Find(ctx context.Context, repo *git.Repository, search Search) (Found, error) {
	found := Found{Lines: []FoundLine{}}
	if err := git.CheckSearch(search.Text); err != nil || len(search.Files) == 0 {
		return found, err
	}
	pattern, err := regexp.Compile("(?i)" + regexp.QuoteMeta(search.Text))
	if err != nil {
		return found, err
	}
	patches, err := search.patches(ctx, repo)
	if err != nil {
		return found, err
	}
	drivers := textconvDrivers(ctx, repo, slices.Collect(maps.Keys(patches))...)
	for _, request := range search.Files {
		mayShowIt := func(path git.Path) bool { return drivers[path] != "" || mayShow(path, patches[path], pattern) }
		if !slices.ContainsFunc(request.File.Paths(), mayShowIt) {
			continue
		}
		shown, err := Files(ctx, repo, request)
		if err != nil {
			return found, err
		}
		found.Lines = append(found.Lines, linesWith(pattern, request.File.Path, shown.Diff)...)
		if len(found.Lines) > MostFound {
			return Found{Lines: found.Lines[:MostFound], HasMore: true}, nil
		}
	}
	return found, nil
}

func (s Search) patches(ctx context.Context, repo *git.Repository) (map[git.Path][]byte, error) {
	scratch, err := repo.NewScratch()
	if err != nil {
		return nil, err
	}
	defer scratch.Close()

	var paths []git.Path
	older := git.Index{}
	newer := git.Index{}
	for _, request := range s.Files {
		paths = append(paths, request.File.Paths()...)
		if request.Versions != nil {
			addVersion(older, request.File.Path, request.Versions.Old)
			addVersion(newer, request.File.Path, request.Versions.New)
		}
	}
	from, err := scratch.EditTree(ctx, s.Files[0].From, git.Selection{Entries: older})
	if err != nil {
		return nil, err
	}
	to, err := scratch.EditTree(ctx, s.Files[0].To, git.Selection{Entries: newer})
	if err != nil {
		return nil, err
	}
	return scratch.Patches(ctx, from, to, paths, anyway.patch)
}

func addVersion(index git.Index, path git.Path, version git.Object) {
	if version.ID != "" {
		index[path] = []git.IndexEntry{{Object: version}}
	}
}

// mayShow is also true of a patch that must be decoded before it can be read.
func mayShow(path git.Path, patch []byte, pattern *regexp.Regexp) bool {
	isBinary := bytes.Contains(patch, []byte("\nBinary files ")) && !diff.IsImage(string(path))
	return isBinary || !utf8.Valid(patch) || pattern.Match(patch)
}

func linesWith(pattern *regexp.Regexp, path git.Path, file diff.File) (found []FoundLine) {
	if file.Pointer != nil { // what it stands for is shown in place of its lines
		return nil
	}
	for line := range file.Lines() {
		if pattern.MatchString(line.Text) {
			found = append(found, FoundLine{Path: path, Old: line.Old, New: line.New})
		}
	}
	return found
}
