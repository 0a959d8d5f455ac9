package assistant

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"belay/backend/message"
	"belay/backend/plan"
)

const (
	// maxRepeats is how often one call may be made for one answer.
	maxRepeats = 3
	// recalledPlans is how many of its plans the model is told the outcome of.
	recalledPlans = 5
)

const noticeTrimmed message.Key = "assistant.trimmed"

// chat is the loop between the model and the tools.
func (e *exchange) chat(ctx context.Context) error {
	e.messages = []chatMessage{{Role: "user", Content: e.situation(ctx) + "\n\n" + e.question.Text}}
	offered := append(e.table().Tools(), draftTool())
	limit := callLimit{left: e.Budget.ToolCalls, repeats: map[string]int{}}
	for range e.Budget.Rounds {
		show := e.output.text()
		message, err := e.complete(ctx, e.composeChat, offered, func(text string) { show(withoutCalls(text)) })
		if err == nil {
			message = withCallsFromText(message, offered)
			show(message.Content)
		}
		if refusal := limit.admit(message.ToolCalls); refusal != nil {
			message.ToolCalls = nil
			err = refusal
		}
		if message.Content != "" || len(message.ToolCalls) > 0 {
			e.messages = append(e.messages, message.withValidArguments())
		}
		switch {
		case err != nil:
			return err
		case len(message.ToolCalls) > 0:
			if isAnswered, err := e.runCalls(ctx, message.ToolCalls); isAnswered {
				return err
			}
		case message.Content == "" && !e.hasShownPlan():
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

func (l *callLimit) admit(calls []toolCall) error {
	for _, call := range calls {
		key := call.Function.Name + string(call.Function.Arguments)
		l.repeats[key]++
		if l.repeats[key] > maxRepeats {
			return ErrLooping
		}
		l.left--
		if l.left < 0 {
			return ErrTooManyCalls
		}
	}
	return nil
}

func (e *exchange) hasShownPlan() bool {
	return slices.ContainsFunc(e.output.answer.Parts, func(part Part) bool { return part.PlanID != "" })
}

// runCalls gives every call its result, even after a stop, or the next request
// would be refused. A draft is an answer in itself.
func (e *exchange) runCalls(ctx context.Context, calls []toolCall) (isAnswered bool, err error) {
	var draft string
	for _, call := range calls {
		result := `{"status":"not_run"}`
		switch {
		case ctx.Err() != nil || isAnswered:
		case call.Function.Name == draftName:
			draft, err = e.draftMessage(ctx, e.question.Text)
			isAnswered = true
			result = `{"status":"done"}`
		default:
			result = e.callTool(ctx, call.Function.Name, string(call.Function.Arguments)).JSON()
		}
		e.messages = append(e.messages, chatMessage{
			Role:         "tool",
			ToolCallID:   call.ID,
			Content:      result,
			shortContent: trimmedResult,
		})
	}
	if draft != "" {
		e.messages = append(e.messages, chatMessage{Role: "assistant", Content: draft})
	}
	return isAnswered || ctx.Err() != nil, cmp.Or(err, ctx.Err())
}

func (e *exchange) composeChat(room int) ([]chatMessage, error) {
	system := chatMessage{Role: "system", Content: prompt("chat")}
	messages, isTrimmed, err := fit(e.turns, e.messages, room-tokensIn(system))
	if isTrimmed {
		e.output.notify(noticeTrimmed)
	}
	return append([]chatMessage{system}, messages...), err
}

// situation goes with the question, and not in the system's message, so that a
// local server can reuse its work on all that comes before.
func (e *exchange) situation(ctx context.Context) string {
	facts := []string{fmt.Sprintf("The current branch is %q.", cmp.Or(e.branch.Load().Short(), "HEAD"))}
	if e.question.Commit != "" {
		facts = append(facts, fmt.Sprintf("The selected commit is %q.", e.question.Commit))
	}
	if e.question.Path != "" {
		facts = append(facts, fmt.Sprintf("The selected file is %q.", e.question.Path))
	}
	for _, id := range e.plans[max(0, len(e.plans)-recalledPlans):] {
		if outcome := e.outcomeOf(ctx, id); outcome != "" {
			facts = append(facts, outcome)
		}
	}
	return "[" + strings.Join(facts, " ") + "]"
}

// outcomeOf follows a plan to the fresh preview that replaced it, if any.
func (e *exchange) outcomeOf(ctx context.Context, id plan.ID) string {
	ctx, cancel := context.WithCancel(ctx)
	cancel() // ask how it stands, without waiting
	current, err := e.host.AwaitPlan(ctx, id)
	for err == nil && current.ReplacedBy != "" {
		current, err = e.host.AwaitPlan(ctx, current.ReplacedBy)
	}
	if err != nil {
		return ""
	}
	outcome := fmt.Sprintf("Your %s plan %s is now: %s.", current.Preview.Action, id, current.Status)
	if current.Result.Error != nil {
		outcome += " " + e.redactor.Redact(current.Result.Error.Error())
	}
	if current.Note != "" {
		outcome += fmt.Sprintf(" The user wrote: %q", current.Note)
	}
	return outcome
}
