package hook

import (
	"cmp"
	"encoding/json"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Agents are those whose events are understood, by the names that the command line takes.
var Agents = []string{"claude-code", "codex", "cursor", "gemini", "opencode"}

// Moment is when in a turn an event comes.
type Moment int

// The moments. An event of any other is [Unknown], and only saves a point.
const (
	Unknown Moment = iota
	Prompted
	BeforeTool
	// Asking is when a call begins to wait for the user's permission.
	Asking
	AfterTool
	TurnEnded
)

// moments has every agent's names for them, in lower case.
var moments = map[string]Moment{
	"userpromptsubmit": Prompted, "beforesubmitprompt": Prompted, "beforeagent": Prompted, "chat.message": Prompted,
	"pretooluse": BeforeTool, "beforetool": BeforeTool, "beforeshellexecution": BeforeTool, "tool.execute.before": BeforeTool,
	"permissionrequest": Asking, "notification": Asking,
	"posttooluse": AfterTool, "posttoolusefailure": AfterTool, "aftertool": AfterTool,
	"aftershellexecution": AfterTool, "tool.execute.after": AfterTool,
	"stop": TurnEnded, "afteragent": TurnEnded, "session.idle": TurnEnded,
}

// editingTools change only the files that they name. These too are in lower case.
var editingTools = []string{
	"edit", "multiedit", "write", "notebookedit", "strreplace", "delete",
	"write_file", "replace", "apply_patch", "applypatch", "patch",
}

// Event is what an agent tells its hook, whichever agent that is.
type Event struct {
	Agent  string
	Moment Moment
	// Name is the agent's own for the moment.
	Name    string
	Session string
	Prompt  string

	// Call tells one use of a tool from the others under way.
	Call string
	Tool string
	// Began is when the tool really began, if the agent says so afterwards.
	Began time.Time
	// Command is set for a shell.
	Command string
	// Files are those that an editing tool names. They and Folders are absolute.
	Files []string
	// Folders are where it works.
	Folders []string

	// isDeaf is set if no text would reach the agent that the user talks to.
	isDeaf bool
}

// canWrite reports whether the tool is known to change files.
func (e Event) canWrite() bool { return e.Command != "" || e.isEdit() }

func (e Event) isEdit() bool { return slices.Contains(editingTools, strings.ToLower(e.Tool)) }

// object reads JSON leniently: a field of another type is as if it were absent.
type object map[string]any

func (o object) text(names ...string) string {
	for _, name := range names {
		if text, _ := o[name].(string); text != "" {
			return text
		}
	}
	return ""
}

func (o object) texts(name string) (texts []string) {
	items, _ := o[name].([]any)
	for _, item := range items {
		if text, isText := item.(string); isText {
			texts = append(texts, text)
		}
	}
	return texts
}

// maxEvent allows for a tool's whole input and output.
const maxEvent = 64 << 20

// Read takes input that it cannot understand for an event of no known moment, in the folder here.
func Read(agent string, input io.Reader, here string) Event {
	var fields object
	text := transform.NewReader(io.LimitReader(input, maxEvent), unicode.BOMOverride(transform.Nop))
	_ = json.NewDecoder(text).Decode(&fields)
	if fields["cursor_version"] != nil {
		agent = "cursor" // it runs Claude Code's hooks too
	}
	event := Event{
		Agent:   agent,
		Moment:  moments[strings.ToLower(fields.text("hook_event_name"))],
		Name:    fields.text("hook_event_name"),
		Session: fields.text("conversation_id", "session_id"),
		Prompt:  fields.text("prompt"),
		Tool:    fields.text("tool_name"),
	}
	for _, root := range fields.texts("workspace_roots") {
		event.Folders = append(event.Folders, absolute(here, root))
	}
	if cwd := fields.text("cwd"); cwd != "" || len(event.Folders) == 0 {
		event.Folders = []string{absolute(here, cwd)}
	}
	isSubagent := fields.text("agent_id") != ""
	isInterrupted := fields.text("status") == "aborted"
	event.isDeaf = isSubagent || isInterrupted || agent == "opencode" && fields["listens"] != true
	event.readCall(fields)
	return event
}

func (e *Event) readCall(fields object) {
	arguments, _ := fields["tool_input"].(map[string]any)
	input := object(arguments)
	command := cmp.Or(input.text("command", "cmd"), strings.Join(input.texts("command"), " "), fields.text("command"))
	cwd := e.Folders[0]

	if e.isEdit() {
		if file := input.text("file_path", "filePath", "notebook_path", "path"); file != "" {
			e.Files = append(e.Files, absolute(cwd, file))
		}
		patch := cmp.Or(input.text("patchText", "patch", "input"), command, fields.text("tool_input"))
		for _, match := range patchedFile.FindAllStringSubmatch(patch, -1) {
			e.Files = append(e.Files, absolute(cwd, strings.TrimSpace(match[1])))
		}
	} else {
		e.Command = command
	}
	if folder := input.text("workdir", "working_directory", "dir_path", "directory", "cwd"); folder != "" {
		e.Folders = append(e.Folders, absolute(cwd, folder))
	}
	for _, name := range []string{"duration", "duration_ms"} {
		if milliseconds, isKnown := fields[name].(float64); isKnown {
			e.Began = time.Now().Add(-time.Duration(milliseconds * float64(time.Millisecond)))
		}
	}
	e.Call = cmp.Or(fields.text("tool_use_id"), strings.Join(append([]string{e.Tool, e.Command}, e.Files...), "\n"))
}

var patchedFile = regexp.MustCompile(`(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$`)

// slashedDrive is how Cursor writes a path on Windows.
var slashedDrive = regexp.MustCompile(`^/([A-Za-z]:/)`)

func absolute(from, path string) string {
	path = slashedDrive.ReplaceAllString(path, "$1")
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(from, path)
}
