package assistant

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"belay/backend/agent/llm"
	"belay/backend/message"
	"belay/backend/plan"
)

const (
	// maxRepeats is how often one call may be made for one answer.
	maxRepeats = 3
	// recalledPlans is how many of its plans the model is told the outcome of.
	recalledPlans = 5
)

const (
	noticeTrimmed message.Key = "assistant.trimmed"
	noticeNoTools message.Key = "assistant.no_tools"
)

func (e *exchange) chat(ctx context.Context) error {
	e.messages = []llm.Message{{Role: "user", Content: e.situation() + "\n\n" + e.question.Text}}
	if e.IsGuided {
		return e.chatGuided(ctx)
	}
	err := e.chatWithTools(ctx)
	if errors.Is(err, errNoTools) {
		e.output.notify(noticeNoTools)
		return e.chatGuided(ctx)
	}
	return err
}

// chatWithTools is the loop between the model and the tools.
func (e *exchange) chatWithTools(ctx context.Context) error {
	offered := append(e.table().Tools(), ownTools()...)
	limit := callLimit{left: e.Budget.ToolCalls, repeats: map[string]int{}}
	for range e.Budget.Rounds {
		show := e.output.text()
		showWords := func(text string) { show(withoutCalls(text)) }
		said, err := e.complete(ctx, request{compose: e.composeChat, tools: offered, onText: showWords})
		if err == nil {
			said = withCallsFromText(said, offered)
			showWords(said.Content)
		}
		if refusal := limit.admit(said.ToolCalls); refusal != nil {
			said.ToolCalls = nil
			err = refusal
		}
		if said.Content != "" || len(said.ToolCalls) > 0 {
			e.messages = append(e.messages, said)
		}
		switch {
		case err != nil:
			return err
		case len(said.ToolCalls) > 0:
			if isAnswered, err := e.runCalls(ctx, said.ToolCalls); isAnswered {
				return err
			}
		case withoutCalls(said.Content) == "" && len(e.plans) == 0:
			return ErrNoAnswer
		default:
			return nil
		}
	}
	return ErrTooManyCalls
}

// callLimit bounds the tool calls of one answer.
type callLimit struct {
	left int
	// repeats counts the calls by their name and arguments.
	repeats map[string]int
}

func (l *callLimit) admit(calls []llm.ToolCall) error {
	for _, call := range calls {
		key := call.Function.Name + string(call.Function.Arguments)
		l.repeats[key]++
		if l.repeats[key] > maxRepeats {
			return llm.ErrLooping
		}
		l.left--
		if l.left < 0 {
			return ErrTooManyCalls
		}
	}
	return nil
}

// runCalls gives every call its result, even after a stop, or the next request
// would be refused. What one of the assistant's own tools says is an answer in itself.
func (e *exchange) runCalls(ctx context.Context, calls []llm.ToolCall) (isAnswered bool, err error) {
	var answer string
	for _, call := range calls {
		result := `{"status":"not_run"}`
		switch {
		case ctx.Err() != nil || isAnswered:
		case isOwnTool(call.Function.Name):
			answer, err = e.callOwnTool(ctx, call.Function)
			isAnswered = true
			result = `{"status":"done"}`
		default:
			result = e.callTool(ctx, call.Function.Name, string(call.Function.Arguments)).JSON()
		}
		e.messages = append(e.messages, llm.Message{
			Role:         "tool",
			ToolCallID:   call.ID,
			Content:      result,
			ShortContent: trimmedResult,
		})
	}
	if answer != "" {
		e.messages = append(e.messages, llm.Message{Role: "assistant", Content: answer})
	}
	return isAnswered || ctx.Err() != nil, cmp.Or(err, ctx.Err())
}

func (e *exchange) composeChat(room int) ([]llm.Message, error) {
	system := llm.Message{Role: "system", Content: prompt("chat")}
	messages, isTrimmed, err := fit(e.turns, e.messages, room-tokensIn(system))
	if isTrimmed {
		e.output.notify(noticeTrimmed)
	}
	return append([]llm.Message{system}, messages...), err
}

// situation goes with the question, and not in the system's message, so that a
// local server can reuse its work on all that comes before.
func (e *exchange) situation() string {
	facts := []string{
		fmt.Sprintf("It is %s.", time.Now().Format(timeLayout)),
		fmt.Sprintf("The current branch is %q.", cmp.Or(e.branch.Load().Short(), "HEAD")),
	}
	if e.question.Commit != "" {
		facts = append(facts, fmt.Sprintf("The selected commit is %q.", e.question.Commit))
	}
	if e.question.Path != "" {
		facts = append(facts, fmt.Sprintf("The selected file is %q.", e.question.Path))
	}
	plans := e.allPlans()
	for _, id := range plans[max(0, len(plans)-recalledPlans):] {
		if outcome := e.outcomeOf(id); outcome != "" {
			facts = append(facts, outcome)
		}
	}
	return "[" + strings.Join(facts, " ") + "]"
}

func (e *exchange) outcomeOf(id plan.ID) string {
	current, err := latest(e.host, id)
	if err != nil {
		return ""
	}
	outcome := fmt.Sprintf("Your %s plan %s is now: %s.", current.Preview.Action, id, current.Status)
	if e.host.IsUndone(current) {
		outcome = fmt.Sprintf("Your %s plan %s ran, but the user has undone it.", current.Preview.Action, id)
	}
	if current.Result.Error != nil {
		outcome += " " + e.redactor.Redact(current.Result.Error.Error())
	}
	if current.Note != "" {
		outcome += fmt.Sprintf(" The user wrote: %q", current.Note)
	}
	return outcome
}
