package assistant

import (
	"context"
	"regexp"
	"strings"
	"sync"

	"belay/backend/agent/arguments"
	"belay/backend/agent/tools"
	"belay/backend/fault"
	"belay/backend/git"
)

// ErrNothingChecked refuses to describe a commit of nothing.
const ErrNothingChecked fault.Code = "nothing_checked"

const (
	draftName      = "draft_commit_message"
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
}

// draftTool is the chat's way to the quick action. It belongs to the window, and
// so is not in the table.
var draftTool = sync.OnceValue(func() tools.Tool {
	return tools.Tool{
		Name:        draftName,
		Schema:      arguments.For[struct{}](nil).Schema,
		Description: "Writes a commit message for the checked changes, and shows it to the user. It does not commit.",
	}
})

// draftMessage takes the user's own wishes for the message, if any.
func (e *exchange) draftMessage(ctx context.Context, wishes string) (string, error) {
	b, checked, err := e.briefOnChecked(ctx)
	if err != nil {
		return "", err
	}
	b.task = prompt("draft")
	if wishes != "" {
		b.task += "The user asked for it in these words: " + wishes
	}
	show := e.output.slot()
	return e.askOnce(ctx, b, func(text string) {
		draft := parseDraft(text)
		draft.Tree = checked.Tree
		show(Part{Draft: &draft})
	})
}

// checkedChanges outlive their candidate's objects.
type checkedChanges struct {
	git.Candidate
	files []git.Change
}

func (e *exchange) briefOnChecked(ctx context.Context) (b briefing, checked checkedChanges, err error) {
	if checked.Candidate, err = e.host.Checked(ctx); err != nil {
		return b, checked, err
	}
	defer checked.Close()
	checked.files, err = checked.Repo.DifferingFiles(ctx, checked.Head, checked.Tree)
	if err != nil {
		return b, checked, err
	}
	if len(checked.files) == 0 {
		return b, checked, ErrNothingChecked
	}
	recent, err := checked.Repo.Log(ctx, git.LogRequest{From: checked.Head, Limit: 4 * recentMessages})
	if err != nil {
		return b, checked, err
	}
	var messages []string
	for _, commit := range recent {
		if len(commit.Parents) < 2 && len(messages) < recentMessages { // git writes a merge's message
			messages = append(messages, cutTo(e.redactor.Redact(commit.Message()), maxRecentTokens))
		}
	}
	b.add("Recent messages, only as examples of style", strings.Join(messages, "\n---\n"))
	err = e.addChanges(ctx, &b, checked.Repo, checked.Head, checked.Tree, checked.files)
	return b, checked, err
}

var (
	// Models wrap a message in these, whatever they are told.
	draftFence = regexp.MustCompile("(?s)\\A(?:[^\n]*[:：]\\s*)?```[a-z]*\n(.*?)(?:\n```.*)?\\z")
	draftLabel = regexp.MustCompile(`(?i)\A[#*\s]*(here[^\n]*message[^\n]*|commit message|summary|subject|title|description|提交信息|摘要|描述)\**[:：]\**\s*`)
	draftQuote = regexp.MustCompile("\\A(?:#+ +(.*)|\\*\\*(.*)\\*\\*|\"([^\"]*)\"|`([^`]*)`)\\z")
)

func parseDraft(text string) Draft {
	text = draftFence.ReplaceAllString(strings.TrimSpace(text), "$1")
	for range 2 { // "Here is the message:" may come before "Summary:"
		text = draftLabel.ReplaceAllString(text, "")
	}
	summary, description, _ := strings.Cut(text, "\n")
	return Draft{
		Summary:     draftQuote.ReplaceAllString(strings.TrimSpace(summary), "$1$2$3$4"),
		Description: strings.TrimSpace(draftLabel.ReplaceAllString(description, "")),
	}
}
