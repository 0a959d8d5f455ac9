package ops

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/platform/disk"
)

const (
	titleIgnore      message.Key = "title.ignore"
	noteStillTracked message.Key = "note.still_tracked"
)

const ignoreFile = ".gitignore"

// Ignore adds rules to the root's .gitignore.
type Ignore struct {
	// Paths are files or folders. Each rule matches exactly one.
	Paths []git.Path
	// Extension, such as ".log", matches in any folder.
	Extension string
}

// A rule cannot hold a line break, so any one character stands in for it.
var asRule = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "\n", "?", "\r", "?")

// Prepare implements [Operation].
func (op Ignore) Prepare(_ context.Context, site *Site) (*Prepared, error) {
	var rules []git.RawText
	for _, path := range op.Paths {
		rules = append(rules, git.RawText("/"+asRule.Replace(string(path))))
	}
	if op.Extension != "" {
		rules = append(rules, git.RawText("*"+asRule.Replace(op.Extension)))
	}
	old, err := os.ReadFile(disk.Join(site.Repo.Root(), ignoreFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) || bytes.IndexByte(old, 0) >= 0 {
		return nil, ErrNotPlainFile.With("path", ignoreFile)
	}
	content, ending := slices.Clone(old), "\n"
	if bytes.Contains(old, []byte("\r\n")) {
		ending = "\r\n"
	}
	if len(old) > 0 && !bytes.HasSuffix(old, []byte("\n")) {
		content = append(content, ending...)
	}
	for _, rule := range rules {
		if spaced, endsInSpace := strings.CutSuffix(string(rule), " "); endsInSpace {
			rule = git.RawText(spaced + `\ `)
		}
		content = append(append(content, rule...), ending...)
	}
	if len(rules) == 0 {
		return nil, ErrNoFiles
	}
	p, err := site.replacing(ignoreFile, content)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = about(titleIgnore, rules)
	if tracked := where(op.Paths, func(path git.Path) bool { return len(site.Index[path]) > 0 }); len(tracked) > 0 {
		p.Preview.Warn(about(noteStillTracked, tracked))
	}
	return p, nil
}
