package assistant

import (
	"cmp"
	"encoding/json"
	"slices"

	"belay/backend/agent/arguments"
	"belay/backend/agent/tools"
	"belay/backend/fault"
	"belay/backend/git"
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
	LeftOut []Omission `json:"leftOut,omitempty"`
	// Waiting says why nothing comes just now, if that is known.
	Waiting *message.Message `json:"waiting,omitempty"`
	Done    bool             `json:"done"`
	Error   *fault.Error     `json:"error,omitempty"`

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
	Reading    *Reading    `json:"reading,omitempty"`
	Comment    *Comment    `json:"comment,omitempty"`
}

// ToolUse is one call of a tool.
type ToolUse struct {
	Tool string `json:"tool"`
	// Subject is what it is about, if anything.
	Subject string `json:"subject"`
	Done    bool   `json:"done"`
	Failed  bool   `json:"failed,omitempty"`
	// Error says why it failed, unless that is a matter between the model and the tool.
	Error *fault.Error `json:"error,omitempty"`
}

// misuses are the failures whose sentences tell a model how to call a tool. The pipeline's own are
// spelt out, since an agent's code may not link it.
var misuses = []fault.Code{
	arguments.ErrInvalid, arguments.ErrTooLarge,
	"unknown_action", "unknown_argument", "argument_type", "cannot_limit",
}

// ended keeps the cause of a refused plan, which is about the repository. That of a failed read
// tells the model what to try next.
func (u ToolUse) ended(cause *fault.Error) ToolUse {
	u.Done = true
	u.Failed = cause != nil
	if u.Failed && u.Tool == tools.CreatePlanName && !slices.Contains(misuses, cause.Code) {
		u.Error = cause
	}
	return u
}

func toolUseFor(tool, given string) ToolUse {
	var about struct{ Query, FilePath, CommitID, Command string }
	_ = json.Unmarshal([]byte(given), &about) // the tool reports bad arguments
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
		b.answer.Waiting = nil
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

func (b *answerBuilder) notify(key message.Key) { b.tell(key.With()) }

// tell adds a notice, unless there is one of its kind.
func (b *answerBuilder) tell(notice message.Message) {
	if !slices.ContainsFunc(b.answer.Notices, func(other message.Message) bool { return other.Key == notice.Key }) {
		b.answer.Notices = append(b.answer.Notices, notice)
		b.changed()
	}
}

// leaveOut adds to the files that the model did not see whole. A later word on a file replaces an earlier.
func (b *answerBuilder) leaveOut(files []Omission) {
	isNamed := map[git.Path]bool{}
	for _, file := range files {
		isNamed[file.Path] = true
	}
	earlier := slices.DeleteFunc(slices.Clone(b.answer.LeftOut), func(file Omission) bool { return isNamed[file.Path] })
	b.answer.LeftOut = slices.Concat(earlier, files)
}

// wait says why nothing comes, or with no key, that this is over.
func (b *answerBuilder) wait(why message.Key) {
	if why == "" {
		b.answer.Waiting = nil
		return
	}
	b.answer.Waiting = new(why.With())
	b.changed()
}

func (b *answerBuilder) changed() {
	b.answer.Revision++
	b.publish(b.answer)
}
