package assistant

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"belay/backend/agent/llm"
	"belay/backend/agent/policy"
	"belay/backend/agent/tools"
	"belay/backend/message"
	"belay/backend/plan"
)

const noticeBusy message.Key = "assistant.busy"

// maxAdaptations bounds how often one request is changed and sent again.
const maxAdaptations = 4

// errNoTools means that the server has refused to take any.
var errNoTools = errors.New("assistant: the server takes no tools")

// exchange is one question, while it is being answered.
type exchange struct {
	*Conversation
	Setup
	turn
	question Question
	// left is done once the turn has left the screen.
	left     context.Context
	output   *answerBuilder
	redactor policy.Redactor
	sent     []string
}

// request is one for the model, before it is fitted to the context.
type request struct {
	// compose writes messages that take up no more than room tokens.
	compose func(room int) ([]llm.Message, error)
	tools   []tools.Tool
	form    *jsonschema.Schema
	// onText, if set, gets the answer's text as it grows.
	onText func(string)
}

// complete asks for the next message. If the server refuses in a way that says what
// it wants, it asks again in that way.
func (e *exchange) complete(ctx context.Context, asked request) (llm.Message, error) {
	listener := llm.Listener{
		OnSend: func(body string) { e.sent = append(e.sent, body) },
		OnText: asked.onText,
		OnBusy: func() { e.output.wait(noticeBusy) },
	}
	defer e.output.wait("")
	for adapted := 0; ; adapted++ {
		if e.quirks.NoTools && len(asked.tools) > 0 {
			return llm.Message{}, errNoTools
		}
		size := min(e.Budget.ContextTokens, cmp.Or(e.quirks.ContextTokens, math.MaxInt))
		req, err := e.fitted(asked, size)
		if err != nil {
			return llm.Message{}, err
		}
		said, err := e.Model.Complete(ctx, req, listener)
		if err == nil || adapted == maxAdaptations {
			return said, err
		}
		needed := min(size, (tokensIn(req.Messages)+tokensIn(req.Tools))*6/5)
		if !e.quirks.Learn(err, req, needed) {
			return said, err
		}
	}
}

func (e *exchange) fitted(asked request, size int) (req llm.Request, err error) {
	req = llm.Request{
		Tools:     declare(asked.tools, size < roomyContext),
		Form:      asked.form,
		Quirks:    e.quirks,
		FirstWord: e.Budget.FirstWord,
		NextWord:  e.Budget.NextWord,
	}
	if !e.Model.Stream {
		req.FirstWord = e.Budget.Time // all of it comes at once
	}
	req.Messages, err = asked.compose(roomForPrompt(size) - tokensIn(req.Tools))
	return req, err
}

// callTool runs one tool, and shows its use and any plan that it makes.
func (e *exchange) callTool(ctx context.Context, name, arguments string) tools.Reply {
	show := e.output.slot()
	started := toolUseFor(name, arguments)
	show(Part{ToolUse: &started})
	reply := e.table().Call(ctx, name, []byte(arguments))
	show(Part{ToolUse: new(started.ended(reply.Err))})
	e.showPlan(reply.PlanID())
	return reply
}

func (e *exchange) showPlan(id plan.ID) {
	if id == "" || slices.Contains(e.allPlans(), id) {
		return
	}
	e.plans = append(e.plans, id)
	e.output.add(Part{PlanID: id})
	host := e.host
	context.AfterFunc(e.left, func() {
		if current, err := latest(host, id); err == nil {
			host.Withdraw(current.ID)
		}
	})
}

// allPlans lists the conversation's, the oldest first.
func (e *exchange) allPlans() (ids []plan.ID) {
	for _, past := range e.turns {
		ids = append(ids, past.plans...)
	}
	return append(ids, e.plans...)
}

// latest follows a plan to the fresh preview that replaced it, if any.
func latest(host Host, id plan.ID) (plan.Plan, error) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel() // ask how it stands, without waiting
	current, err := host.AwaitPlan(ctx, id)
	for err == nil && current.ReplacedBy != "" {
		current, err = host.AwaitPlan(ctx, current.ReplacedBy)
	}
	return current, err
}

func (e *exchange) table() tools.Table { return tools.Table{Host: e.host, Rules: e.Rules} }
