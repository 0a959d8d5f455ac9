package assistant

import (
	"cmp"
	"encoding/json"
	"slices"

	"belay/backend/fault"
	"belay/backend/message"
	"belay/backend/plan"
)

// Answer is all that the assistant has said and done for one question so far.
type Answer struct {
	// Revision rises with each change, so that a late event can be told from a
	// new one.
	Revision int    `json:"revision"`
	Parts    []Part `json:"parts"`
	// Notices say what the program did on its own, such as trim the conversation.
	Notices []message.Message `json:"notices,omitempty"`
	// LeftOut names each file that the model did not see whole.
	LeftOut []Omission   `json:"leftOut,omitempty"`
	Done    bool         `json:"done"`
	Error   *fault.Error `json:"error,omitempty"`

	// Links and Sent come with the finished answer. Links are the words of its
	// text that name something real, and Sent is the body of each request.
	Links []Link   `json:"links,omitempty"`
	Sent  []string `json:"sent,omitempty"`
}

// Part has one of its fields set.
type Part struct {
	// Text is Markdown.
	Text       string      `json:"text,omitempty"`
	ToolUse    *ToolUse    `json:"toolUse,omitempty"`
	PlanID     plan.ID     `json:"planId,omitempty"`
	Draft      *Draft      `json:"draft,omitempty"`
	Resolution *Resolution `json:"resolution,omitempty"`
}

// ToolUse is one call of a tool.
type ToolUse struct {
	Tool string `json:"tool"`
	// Subject is what it is about, if anything.
	Subject string       `json:"subject"`
	Done    bool         `json:"done"`
	Error   *fault.Error `json:"error,omitempty"`
}

func toolUseFor(tool, arguments string) ToolUse {
	var about struct{ Query, FilePath, CommitID, Command string }
	_ = json.Unmarshal([]byte(arguments), &about) // the tool reports bad arguments
	return ToolUse{Tool: tool, Subject: cmp.Or(about.Query, about.FilePath, about.CommitID, about.Command)}
}

// answerBuilder builds an answer, and publishes a copy after each change.
type answerBuilder struct {
	answer  Answer
	publish func(Answer)
}

// slot returns what sets, again and again, the part that comes next. An empty part
// leaves it out.
func (b *answerBuilder) slot() func(Part) {
	position := len(b.answer.Parts)
	return func(part Part) {
		b.answer.Parts = slices.Clip(b.answer.Parts[:position]) // never into a published array
		if part != (Part{}) {
			b.answer.Parts = append(b.answer.Parts, part)
		}
		b.changed()
	}
}

func (b *answerBuilder) add(part Part) { b.slot()(part) }

// text returns what shows a text as it grows.
func (b *answerBuilder) text() func(string) {
	set := b.slot()
	return func(text string) { set(Part{Text: text}) }
}

func (b *answerBuilder) notify(key message.Key) {
	if !slices.ContainsFunc(b.answer.Notices, func(notice message.Message) bool { return notice.Key == key }) {
		b.answer.Notices = append(b.answer.Notices, key.With())
		b.changed()
	}
}

func (b *answerBuilder) changed() {
	b.answer.Revision++
	b.publish(b.answer)
}
