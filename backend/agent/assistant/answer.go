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
	Step       *Step       `json:"step,omitempty"`
	PlanID     plan.ID     `json:"planId,omitempty"`
	Draft      *Draft      `json:"draft,omitempty"`
	Resolution *Resolution `json:"resolution,omitempty"`
}

// Step is one call of a tool.
type Step struct {
	Tool string `json:"tool"`
	// Subject is what it is about, if anything.
	Subject string       `json:"subject"`
	Done    bool         `json:"done"`
	Error   *fault.Error `json:"error,omitempty"`
}

func stepFor(tool, arguments string) Step {
	var about struct{ Query, FilePath, CommitID, Command string }
	_ = json.Unmarshal([]byte(arguments), &about) // the tool reports bad arguments
	return Step{Tool: tool, Subject: cmp.Or(about.Query, about.FilePath, about.CommitID, about.Command)}
}

// narrator builds an answer, and publishes a copy after each change.
type narrator struct {
	answer  Answer
	publish func(Answer)
}

// slot returns what sets, again and again, the part that comes next. An empty part
// leaves it out.
func (n *narrator) slot() func(Part) {
	position := len(n.answer.Parts)
	return func(part Part) {
		n.answer.Parts = slices.Clip(n.answer.Parts[:position]) // never into a published array
		if part != (Part{}) {
			n.answer.Parts = append(n.answer.Parts, part)
		}
		n.changed()
	}
}

func (n *narrator) add(part Part) { n.slot()(part) }

// text returns what shows a text as it grows.
func (n *narrator) text() func(string) {
	set := n.slot()
	return func(text string) { set(Part{Text: text}) }
}

func (n *narrator) notify(key message.Key) {
	if !slices.ContainsFunc(n.answer.Notices, func(notice message.Message) bool { return notice.Key == key }) {
		n.answer.Notices = append(n.answer.Notices, key.With())
		n.changed()
	}
}

func (n *narrator) changed() {
	n.answer.Revision++
	n.publish(n.answer)
}
