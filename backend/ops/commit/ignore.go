package commit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/state"
	"belay/backend/platform/disk"
)

const (
	titleIgnore      message.Key = "title.ignore"
	noteStillTracked message.Key = "note.still_tracked"
)

const ignoreFile = ".gitignore"

// Ignore adds rules to the root's .gitignore.
var Ignore = ops.Declare(ops.Declaration{Action: "ignore"}, prepareIgnore)

// IgnoreArgs are those of [Ignore].
type IgnoreArgs struct {
	Paths     []git.Path `json:"paths" arg:"limits,operand" help:"the files or folders"`
	Extension string     `json:"extension" help:"an extension, such as .log, to ignore in any folder"`
	Name      string     `json:"name" help:"the same as extension"`
}

// Overridden implements [ops.Overriding].
func (a IgnoreArgs) Overridden() []string {
	if a.Extension != "" {
		return []string{"name"}
	}
	return nil
}

// A rule cannot hold a line break, so any one character stands in for it.
var asRule = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "\n", "?", "\r", "?")

func (a IgnoreArgs) rules() (rules []git.RawText) {
	for _, path := range a.Paths {
		rules = append(rules, git.RawText("/"+asRule.Replace(string(path))))
	}
	if extension := cmp.Or(a.Extension, a.Name); extension != "" {
		rules = append(rules, git.RawText("*"+asRule.Replace(extension)))
	}
	return rules
}

func prepareIgnore(_ context.Context, s *state.State, args IgnoreArgs) (*ops.Prepared, error) {
	rules := args.rules()
	if len(rules) == 0 {
		return nil, ErrNoFiles
	}
	old, err := os.ReadFile(disk.Join(s.Repo.Root(), ignoreFile))
	isUnreadable := err != nil && !errors.Is(err, fs.ErrNotExist)
	if isUnreadable || bytes.IndexByte(old, 0) >= 0 {
		return nil, ErrNotPlainFile.With("path", ignoreFile)
	}
	p, err := beginReplacing(s, ignoreFile, withRules(old, rules))
	if err != nil {
		return nil, err
	}
	p.Preview.Title = pathlist.Sentence(titleIgnore, rules)
	if tracked := pathlist.Where(args.Paths, s.IsTracked); len(tracked) > 0 {
		p.Preview.Warn(pathlist.Sentence(noteStillTracked, tracked))
	}
	return p, nil
}

// withRules keeps to the line endings that the file has.
func withRules(old []byte, rules []git.RawText) []byte {
	ending := "\n"
	if bytes.Contains(old, []byte("\r\n")) {
		ending = "\r\n"
	}
	content := slices.Clone(old)
	if len(old) > 0 && !bytes.HasSuffix(old, []byte("\n")) {
		content = append(content, ending...)
	}
	for _, rule := range rules {
		line := string(rule)
		if start, endsInSpace := strings.CutSuffix(line, " "); endsInSpace {
			line = start + `\ `
		}
		content = append(content, line+ending...)
	}
	return content
}
