package assistant

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"belay/backend/agent/guide"
	"belay/backend/agent/llm"
	"belay/backend/agent/policy"
	"belay/backend/agent/tools"
	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/view/diff"
)

const (
	// commentedFiles is how many files are read for comments, each in a request of its own.
	commentedFiles = 8
	// commentsPerFile keeps a model from remarking on every line.
	commentsPerFile = 2
	// commentedLines is how many of a file's added lines are read.
	commentedLines = 300
)

const noticeNoComments message.Key = "assistant.no_comments"

// Comment is one on offer for a line that some work adds. Nothing stores it.
type Comment struct {
	Path git.Path `json:"path"`
	// Line counts in Version, and Code is its text.
	Line    int        `json:"line"`
	Version git.Object `json:"version"`
	Code    string     `json:"code"`
	Text    string     `json:"text"`
}

// suggestComments asks about one file at a time, which a small model can keep in view.
func (e *exchange) suggestComments(ctx context.Context) error {
	work := cmp.Or(e.question.Work, new(tools.Work))
	repo, err := e.host.RepositoryOf(ctx, *work)
	if err != nil {
		return err
	}
	pairs, err := repo.DifferingPairs(ctx, work.From, work.To)
	if err != nil {
		return err
	}
	if len(pairs) == 0 {
		return ErrNoWork
	}
	patchOf, err := e.patcherFor(ctx, repo, *work, pairs)
	if err != nil {
		return err
	}

	skipped := git.NewPathSet(e.question.Skip)
	var read int
	var unread []Omission
	defer func() { e.output.leaveOut(unread) }()
	for _, pair := range pairs {
		if skipped[pair.Path] || read == commentedFiles {
			unread = append(unread, Omission{Path: pair.Path, Why: "skipped"})
			continue
		}
		patch, err := patchOf(ctx, changeOf(pair))
		if why := whyLeftOut(patch, err); why != "" {
			unread = append(unread, Omission{Path: pair.Path, Why: why})
			continue
		}
		if err != nil {
			return err
		}
		if file := diff.Parse([]byte(patch), diff.Options{}); file.Added > 0 {
			read++
			if err := e.commentOn(ctx, pair, file); err != nil {
				return err
			}
		}
	}
	if len(e.output.answer.Parts) == 0 {
		e.output.notify(noticeNoComments)
	}
	return nil
}

func (e *exchange) patcherFor(ctx context.Context, repo *git.Repository, work tools.Work, pairs []git.FilePair) (policy.Patcher, error) {
	reader, err := e.Rules.Policy.Reader(ctx, repo, e.host.Past(), work.Head)
	if err != nil {
		return nil, err
	}
	comparison := policy.Comparison{From: work.From, To: work.To}
	for _, pair := range pairs {
		comparison.Files = append(comparison.Files, changeOf(pair))
	}
	return reader.Compare(ctx, comparison)
}

func changeOf(pair git.FilePair) git.Change {
	return git.Change{Path: pair.Path, OriginalPath: pair.OriginalPath, Kind: pair.Kind}
}

// commentOn drops a comment on any line but one that the file adds, since a server may ignore the form.
func (e *exchange) commentOn(ctx context.Context, pair git.FilePair, file diff.File) error {
	text, added := numbered(file)
	b := briefing{task: e.question.inLanguage(prompt("comments")), form: commentsForm(added)}
	b.sections = []section{{title: fmt.Sprintf("Changes to %q", pair.Path), text: text, file: pair.Path}}
	if len(added) < file.Added {
		b.leftOut = []Omission{{Path: pair.Path, Why: "cut"}}
	}
	said, err := e.askOnce(ctx, b, nil)
	if err != nil {
		return err
	}
	var reply struct{ Comments []Comment }
	if llm.Decode(said, &reply) != nil {
		return guide.ErrOffForm.With().Detailed(said)
	}
	for _, given := range reply.Comments[:min(len(reply.Comments), commentsPerFile)] {
		code, isAdded := added[given.Line]
		if text := strings.TrimSpace(given.Text); isAdded && text != "" {
			e.output.add(Part{Comment: &Comment{Path: pair.Path, Line: given.Line, Version: pair.New, Code: code, Text: text}})
			delete(added, given.Line)
		}
	}
	return nil
}

// numbered writes a diff with the number of each added line, and returns those lines by it.
func numbered(file diff.File) (text string, added map[int]string) {
	var lines strings.Builder
	added = map[int]string{}
	for _, hunk := range file.Hunks {
		for _, line := range hunk.Lines {
			switch {
			case len(added) == commentedLines:
				return lines.String(), added
			case line.Old == 0:
				added[line.New] = line.Text
				fmt.Fprintf(&lines, "+%d %s\n", line.New, line.Text)
			case line.New == 0:
				fmt.Fprintf(&lines, "- %s\n", line.Text)
			default:
				fmt.Fprintf(&lines, "  %s\n", line.Text)
			}
		}
		lines.WriteString("...\n")
	}
	return lines.String(), added
}

func commentsForm(added map[int]string) *jsonschema.Schema {
	line := &jsonschema.Schema{Type: "integer"}
	for _, number := range slices.Sorted(maps.Keys(added)) {
		line.Enum = append(line.Enum, number)
	}
	comment := llm.FormOf("line", line)
	comment.Properties["text"] = &jsonschema.Schema{Type: "string"}
	comment.Required = append(comment.Required, "text")
	return llm.FormOf("comments", &jsonschema.Schema{Type: "array", Items: comment, MaxItems: new(commentsPerFile)})
}
