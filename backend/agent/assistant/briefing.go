package assistant

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"belay/backend/agent/llm"
	"belay/backend/agent/policy"
	"belay/backend/git"
	"belay/backend/message"
)

const (
	// maxDiffs is how many files' patches a quick action sends. It names the rest.
	maxDiffs = 12
	// maxSectionTokens keeps one generated file from costing more than all the others.
	maxSectionTokens = 6000
	// minPatchTokens is the size below which the start of a patch says nothing.
	minPatchTokens = 100
)

const noticeCut message.Key = "assistant.cut"

// Omission is a file that the model did not see whole.
type Omission struct {
	Path git.Path `json:"path"`
	// Why is "cut", "skipped" or "withheld".
	Why string `json:"why"`
}

// briefing is the one message of a quick action: data, and then a task.
type briefing struct {
	sections []section
	task     string
	leftOut  []Omission
	// form, if set, is the JSON that the answer is to be.
	form *jsonschema.Schema
}

type section struct {
	title, text string
	// file is set if text is its patch.
	file git.Path
	// isWhole is set if an answer from part of it would lose the rest.
	isWhole bool
}

func (b *briefing) add(title, text string) {
	if text != "" {
		b.sections = append(b.sections, section{title: title, text: text})
	}
}

var backticks = regexp.MustCompile("`{3,}")

// String fences the text, so that nothing in it can pass for the task.
func (s section) String() string {
	fence := "```"
	for _, run := range backticks.FindAllString(s.text, -1) {
		fence = max(fence, run+"`")
	}
	return fmt.Sprintf("%s:\n%s\n%s\n%[2]s\n\n", s.title, fence, strings.TrimSuffix(s.text, "\n"))
}

// write shares room among the sections, and says which files lost by it.
func (b *briefing) write(room int) (text string, leftOut []Omission, isCut bool) {
	sections := b.sections
	leftOut = slices.Clone(b.leftOut)
	room -= tokensOf(b.task)
	wants, shares := allot(sections, room)
	for len(sections) > 0 {
		last := len(sections) - 1
		if sections[last].file == "" || shares[last] >= min(wants[last], minPatchTokens) {
			break
		}
		leftOut = append(leftOut, Omission{Path: sections[last].file, Why: "skipped"})
		sections = sections[:last]
		wants, shares = allot(sections, room)
	}

	var message strings.Builder
	for i, s := range sections {
		kept := cutTo(s.text, shares[i])
		if kept != s.text && !s.isWhole {
			s.text = kept + cutMark
			if s.file != "" {
				leftOut = append(leftOut, Omission{Path: s.file, Why: "cut"})
			} else {
				isCut = true
			}
		}
		message.WriteString(s.String())
	}
	return message.String() + b.task, leftOut, isCut
}

// allot returns how many tokens each section wants of room, and how many it gets. One
// that must stay whole takes its part first, and has none of either.
func allot(sections []section, room int) (wants, shares []int) {
	wants = make([]int, len(sections))
	for i, s := range sections {
		if s.isWhole {
			room -= tokensOf(s.text)
		} else {
			wants[i] = min(tokensOf(s.text), maxSectionTokens)
		}
		room -= tokensOf(section{title: s.title, text: cutMark}.String())
	}
	return wants, share(room, wants)
}

// addChanges lists files, and adds the patches of the first that may be shown.
// commits are any that no ref may reach.
func (e *exchange) addChanges(ctx context.Context, b *briefing, repo *git.Repository, from, to git.Hash, files []git.Change, commits ...git.Hash) error {
	var list strings.Builder
	for _, file := range files {
		fmt.Fprintf(&list, "%s %q", file.Kind, file.Path)
		if file.OriginalPath != "" {
			fmt.Fprintf(&list, " from %q", file.OriginalPath)
		}
		list.WriteByte('\n')
	}
	b.add(fmt.Sprintf("All %d changed files", len(files)), list.String())

	reader, err := e.Rules.Policy.Reader(ctx, repo, e.host.Past(), commits...)
	if errors.Is(err, policy.ErrNotSharing) {
		for _, file := range files {
			b.leftOut = append(b.leftOut, Omission{Path: file.Path, Why: "withheld"})
		}
		return nil
	}
	if err != nil {
		return err
	}
	patchOf, err := reader.Compare(ctx, policy.Comparison{From: from, To: to, Files: files})
	if err != nil {
		return err
	}
	shown := 0
	for _, file := range files {
		if shown == maxDiffs {
			b.leftOut = append(b.leftOut, Omission{Path: file.Path, Why: "skipped"})
			continue
		}
		patch, err := patchOf(ctx, file)
		switch why := whyLeftOut(patch, err); {
		case why != "":
			b.leftOut = append(b.leftOut, Omission{Path: file.Path, Why: why})
		case err != nil:
			return err
		default:
			shown++
			b.sections = append(b.sections, section{title: "Patch", text: patch, file: file.Path})
		}
	}
	return nil
}

// whyLeftOut takes what a patcher returned. It is empty for a patch that can be sent, and for a failure.
func whyLeftOut(patch string, err error) string {
	switch {
	case errors.Is(err, policy.ErrSecret):
		return "withheld"
	case errors.Is(err, policy.ErrTooLarge), errors.Is(err, policy.ErrBinary), strings.Contains(patch, "\nBinary files "):
		return "skipped"
	}
	return ""
}

// askOnce asks the model once, with no tool on offer, and returns what it says. A
// quick action of its own becomes a turn, so that the user can ask about it.
func (e *exchange) askOnce(ctx context.Context, b briefing, onText func(string)) (string, error) {
	system := llm.Message{Role: "system", Content: prompt("action")}
	asked := llm.Message{Role: "user", ShortContent: b.task}
	compose := func(room int) ([]llm.Message, error) {
		room -= tokensIn([]llm.Message{system, {Role: "user"}})
		text, leftOut, isCut := b.write(room)
		asked.Content = text
		e.output.leaveOut(leftOut)
		if tokensOf(text) > room {
			return nil, ErrNoRoom
		}
		if isCut {
			e.output.notify(noticeCut)
		}
		return []llm.Message{system, asked}, nil
	}
	said, err := e.complete(ctx, request{compose: compose, form: b.form, onText: onText})
	if e.question.Kind != Chat && asked.Content != "" {
		e.messages = []llm.Message{asked}
		e.remember(said.Content)
	}
	if said.Content == "" && err == nil {
		return "", ErrNoAnswer
	}
	return said.Content, err
}

// remember ends the turn with what the user was told, if anything.
func (e *exchange) remember(said string) {
	if said != "" {
		e.messages = append(e.messages, llm.Message{Role: "assistant", Content: said})
	}
}
