package assistant

import (
	"cmp"
	"encoding/json"
	"slices"

	"belay/backend/fault"
	"belay/backend/plan"
)

// Answer is all that the assistant has said and done for one question so far.
type Answer struct {
	// Revision rises with each change, so that a late event can be told from a
	// new one.
	Revision int          `json:"revision"`
	Parts    []Part       `json:"parts"`
	Done     bool         `json:"done"`
	Error    *fault.Error `json:"error,omitempty"`
}

// Part has one of its fields set.
type Part struct {
	// Text is Markdown.
	Text   string  `json:"text,omitempty"`
	Step   *Step   `json:"step,omitempty"`
	PlanID plan.ID `json:"planId,omitempty"`
}

// Step is one call of a tool.
type Step struct {
	Tool string `json:"tool"`
	// Subject is the file or commit that it is about, if any.
	Subject string       `json:"subject"`
	Done    bool         `json:"done"`
	Error   *fault.Error `json:"error,omitempty"`
}

func stepFor(call toolCall) Step {
	var about struct{ Query, FilePath, CommitID, Command string }
	_ = json.Unmarshal([]byte(call.Function.Arguments), &about) // the tool reports bad arguments
	return Step{Tool: call.Function.Name, Subject: cmp.Or(about.Query, about.FilePath, about.CommitID, about.Command)}
}

// narrator builds an answer, and publishes a copy after each change.
type narrator struct {
	answer  Answer
	publish func(Answer)
}

func (n *narrator) say(text string) {
	if last := len(n.answer.Parts) - 1; last >= 0 && n.answer.Parts[last].Text != "" {
		n.replaceLast(Part{Text: n.answer.Parts[last].Text + text})
		return
	}
	n.add(Part{Text: text})
}

func (n *narrator) replaceLast(part Part) {
	n.answer.Parts = n.answer.Parts[:len(n.answer.Parts)-1]
	n.add(part)
}

func (n *narrator) add(part Part) {
	n.answer.Parts = append(slices.Clip(n.answer.Parts), part) // never into a published array
	n.answer.Revision++
	n.publish(n.answer)
}

func (n *narrator) finish(err error) Answer {
	n.answer.Done, n.answer.Error = true, fault.From(err)
	n.answer.Revision++
	return n.answer
}
