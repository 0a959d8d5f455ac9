// Package agentsetup adds Belay's hooks and MCP server to an outside agent's own
// configuration, or takes them out. It keeps all else in those files as it was written.
package agentsetup

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/platform/disk"
	"belay/backend/platform/sharing"
	"belay/backend/platform/sharing/alter"
	"belay/backend/view/diff"
)

// Reasons why nothing is changed.
const (
	ErrUnknownAgent fault.Code = "unknown_agent"
	ErrUnreadable   fault.Code = "agent_file_unreadable"
	ErrChanged      fault.Code = "agent_file_changed"
)

// ErrNotWritten may leave the files before it changed.
const ErrNotWritten fault.Code = "agent_file_not_written"

// Request says what is to be done for which agent.
type Request struct {
	Agent  string `json:"agent"`
	Remove bool   `json:"remove"`
}

const (
	nextRestart message.Key = "setup.restart"
	nextTrust   message.Key = "setup.trust"
)

// NextStep is what the user must do once the files are changed.
func (r Request) NextStep() message.Message {
	if r.Agent == "codex" && !r.Remove {
		return nextTrust.With()
	}
	return nextRestart.With("name", agents[r.Agent].name)
}

// Change is what happens to one file.
type Change struct {
	File git.Path `json:"file"`
	// Diff has the lines that go and come, each after a sign, with a few of those around them.
	Diff string `json:"diff"`

	// content is empty if the file is to go.
	content string
}

// Plan only reads. It returns no change for a file that is as it should be.
func Plan(request Request, program Program) ([]Change, error) {
	known, isKnown := agents[request.Agent]
	if !isKnown {
		return nil, ErrUnknownAgent.With("name", request.Agent, "known", strings.Join(slices.Sorted(maps.Keys(agents)), ", "))
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, err
	}
	changes := []Change{}
	for _, each := range known.edits(known.folder(home), home, program) {
		rewrite := each.add
		if request.Remove {
			rewrite = each.remove
		}
		change, err := planFile(each.file, rewrite)
		if err != nil {
			return nil, ErrUnreadable.With("path", each.file, "cause", err)
		}
		if change.Diff != "" {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

const byteOrderMark = "\uFEFF"

// planFile keeps a byte order mark, and Windows' line endings.
func planFile(file string, rewrite func(string) (string, error)) (Change, error) {
	content, err := sharing.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Change{}, err
	}
	if !utf8.Valid(content) {
		return Change{}, errors.New("it is not in UTF-8")
	}
	before, hasMark := strings.CutPrefix(string(content), byteOrderMark)
	hasCRLF := strings.Contains(before, "\r\n") && strings.Count(before, "\r\n") == strings.Count(before, "\n")
	if hasCRLF {
		before = strings.ReplaceAll(before, "\r\n", "\n")
	}
	after, err := rewrite(before)
	if err != nil {
		return Change{}, err
	}

	change := Change{File: git.Path(file), Diff: diffOf(before, after), content: after}
	if hasCRLF {
		change.content = strings.ReplaceAll(after, "\n", "\r\n")
	}
	if hasMark && after != "" {
		change.content = byteOrderMark + change.content
	}
	return change, nil
}

func diffOf(before, after string) string {
	const around = 2
	lines := slices.Collect(diff.Between(before, after).Lines())
	isChanged := func(line diff.Line) bool { return line.Old == 0 || line.New == 0 }

	var text strings.Builder
	shown := -1
	for i, line := range lines {
		if !slices.ContainsFunc(lines[max(0, i-around):min(len(lines), i+around+1)], isChanged) {
			continue
		}
		if shown >= 0 && shown < i-1 {
			text.WriteString("  …\n")
		}
		shown = i
		switch {
		case line.Old == 0:
			text.WriteString("+ ")
		case line.New == 0:
			text.WriteString("- ")
		default:
			text.WriteString("  ")
		}
		text.WriteString(line.Text + "\n")
	}
	return text.String()
}

// Apply makes the changes that were shown. An agent rewrites its files as it runs, so they are
// planned again, and must come to the same.
func Apply(request Request, program Program, shown []Change) error {
	changes, err := Plan(request, program)
	if err != nil {
		return err
	}
	if !slices.EqualFunc(changes, shown, func(a, b Change) bool { return a.File == b.File && a.Diff == b.Diff }) {
		return ErrChanged
	}
	for _, change := range changes {
		if err := change.write(); err != nil {
			return ErrNotWritten.With("path", change.File, "cause", err)
		}
	}
	return nil
}

// write goes through a link into the user's dotfiles, and keeps the file's permissions.
func (c Change) write() error {
	file := disk.RealPath(string(c.File))
	perm := fs.FileMode(0o600)
	if info, err := os.Stat(file); err == nil {
		perm = info.Mode().Perm()
	}
	if c.content == "" {
		link, err := os.Lstat(string(c.File))
		if err == nil && link.Mode().IsRegular() {
			return alter.Remove(file)
		}
		if strings.HasPrefix(filepath.Ext(file), ".json") {
			c.content = "{}\n"
		}
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return alter.WriteFile(file, []byte(c.content), perm)
}

// Status is how things stand with one agent.
type Status struct {
	Agent string `json:"agent"`
	Name  string `json:"name"`
	// IsFound is set if the user seems to have it.
	IsFound bool `json:"isFound"`
	// IsSetUp is set if nothing is left to add, and HasAny if there is something to remove.
	IsSetUp bool `json:"isSetUp"`
	HasAny  bool `json:"hasAny"`
}

// Statuses has every agent. One whose files cannot be read is not set up.
func Statuses(program Program) (statuses []Status) {
	home, _ := os.UserHomeDir() // without it, none is found
	for _, id := range slices.Sorted(maps.Keys(agents)) {
		_, statErr := os.Stat(agents[id].folder(home))
		additions, err := Plan(Request{Agent: id}, program)
		removals, _ := Plan(Request{Agent: id, Remove: true}, program)
		statuses = append(statuses, Status{
			Agent:   id,
			Name:    agents[id].name,
			IsFound: statErr == nil,
			IsSetUp: err == nil && len(additions) == 0,
			HasAny:  len(removals) > 0,
		})
	}
	return statuses
}
