package assistant

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"belay/backend/agent/guide"
	"belay/backend/agent/llm"
	"belay/backend/git"
)

// ErrNothingChecked refuses to describe a commit of nothing.
const ErrNothingChecked = guide.ErrNothingChecked

const (
	styleTitle     = "Recent messages, only as examples of style"
	recentMessages = 8
	// maxRecentTokens is enough of one message to show its style.
	maxRecentTokens = 80
)

// Draft is a commit message on offer. Nothing commits it.
type Draft struct {
	Summary     string `json:"summary"`
	Description string `json:"description"`
	// Tree is what it describes. It no longer fits once the checked changes make another.
	Tree git.Hash `json:"tree"`
	// Amends is set if it describes the last commit too.
	Amends bool `json:"amends,omitempty"`
	// IsWhole is set once the model has finished it. Until then it is not to be used.
	IsWhole bool `json:"isWhole,omitempty"`
}

// showDraft takes the user's own wishes for the message, if any.
func (e *exchange) showDraft(ctx context.Context, wishes string) (string, error) {
	b, checked, err := e.briefOnChecked(ctx, nil, e.question.IsAmending)
	if err != nil {
		return "", err
	}
	b.task = prompt("draft")
	if wishes != "" {
		b.task += "The user asked for it in these words: " + wishes
	}
	return e.askForDraft(ctx, b, Draft{Tree: checked.Tree, Amends: e.question.IsAmending})
}

// askForDraft shows a draft as its words come.
func (e *exchange) askForDraft(ctx context.Context, b briefing, draft Draft) (string, error) {
	slot := e.output.slot()
	show := func(text string) {
		draft.Summary, draft.Description = parseDraft(text)
		slot(Part{Draft: new(draft)})
	}
	said, err := e.askOnce(ctx, b, show)
	if err == nil {
		draft.IsWhole = true
		show(said)
	}
	return said, err
}

// draftSummary writes the message for a plan that commits some of the checked files, or all. It is one
// line, since a small model takes long over more.
func (e *exchange) draftSummary(ctx context.Context, only []git.Path) (string, error) {
	b, _, err := e.briefOnChecked(ctx, only, false)
	if err != nil {
		return "", err
	}
	// A small model would sum up the examples of style too.
	b.sections = slices.DeleteFunc(b.sections, func(s section) bool { return s.title == styleTitle })
	b.task = prompt("summary")
	b.form = llm.FormOf("summary", &jsonschema.Schema{Type: "string"})
	said, err := e.askOnce(ctx, b, nil)
	var reply struct{ Summary string }
	if err == nil && (llm.Decode(said, &reply) != nil || reply.Summary == "") {
		err = guide.ErrOffForm.With().Detailed(said)
	}
	summary, _ := parseDraft(reply.Summary)
	return summary, err
}

// checkedChanges outlive their candidate's objects.
type checkedChanges struct {
	git.Candidate
	files []git.Change
}

// briefOnChecked keeps to some files, if any are given.
func (e *exchange) briefOnChecked(ctx context.Context, only []git.Path, isAmending bool) (b briefing, checked checkedChanges, err error) {
	if checked.Candidate, err = e.host.Checked(ctx); err != nil {
		return b, checked, err
	}
	defer checked.Close()
	parent := checked.Head
	if isAmending {
		amended, err := checked.Repo.Commit(ctx, git.Revision(checked.Head))
		if err != nil {
			return b, checked, err
		}
		parent = amended.FirstParent()
		b.add("The message so far, which covers some of these changes", e.redactor.Redact(amended.Message()))
	}
	checked.files, err = checked.Repo.DifferingFiles(ctx, parent, checked.Tree)
	if err != nil {
		return b, checked, err
	}
	checked.files = slices.DeleteFunc(checked.files, func(file git.Change) bool { return len(only) > 0 && !slices.Contains(only, file.Path) })
	if len(checked.files) == 0 {
		return b, checked, ErrNothingChecked
	}
	if err := e.addStyle(ctx, &b, parent); err != nil {
		return b, checked, err
	}
	err = e.addChanges(ctx, &b, checked.Repo, parent, checked.Tree, checked.files)
	return b, checked, err
}

func (e *exchange) addStyle(ctx context.Context, b *briefing, from git.Hash) error {
	recent, err := e.host.Repository().Log(ctx, git.LogRequest{From: from, Limit: 4 * recentMessages})
	var messages []string
	for _, commit := range recent {
		if len(commit.Parents) < 2 && len(messages) < recentMessages { // git writes a merge's message
			messages = append(messages, cutTo(e.redactor.Redact(commit.Message()), maxRecentTokens))
		}
	}
	b.add(styleTitle, strings.Join(messages, "\n---\n"))
	return err
}

var (
	// Models wrap a message in these, whatever they are told.
	draftFence = regexp.MustCompile("(?s)\\A(?:[^\n]*[:：]\\s*)?```[a-z]*\n(.*?)(?:\n```.*)?\\z")
	draftLabel = regexp.MustCompile(`(?i)\A[#*\s]*(here[^\n]*message[^\n]*|commit message|summary|subject|title|description|提交信息|摘要|描述)\**[:：]\**\s*`)
	draftQuote = regexp.MustCompile("\\A(?:#+ +(.*)|\\*\\*(.*)\\*\\*|\"([^\"]*)\"|`([^`]*)`)\\z")
)

func parseDraft(text string) (summary, description string) {
	text = draftFence.ReplaceAllString(strings.TrimSpace(text), "$1")
	for range 2 { // "Here is the message:" may come before "Summary:"
		text = draftLabel.ReplaceAllString(text, "")
	}
	summary, description, _ = strings.Cut(text, "\n")
	summary = draftQuote.ReplaceAllString(strings.TrimSpace(summary), "$1$2$3$4")
	return summary, strings.TrimSpace(draftLabel.ReplaceAllString(description, ""))
}
