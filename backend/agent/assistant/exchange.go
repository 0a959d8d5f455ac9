package assistant

import (
	"cmp"
	"context"
	"math"
	"slices"

	"belay/backend/agent/policy"
	"belay/backend/agent/tools"
	"belay/backend/message"
	"belay/backend/plan"
)

const noticeNoTools message.Key = "assistant.no_tools"

// maxAdaptations bounds how often one request is changed and sent again.
const maxAdaptations = 4

// exchange is one question, while it is being answered.
type exchange struct {
	*Conversation
	Setup
	question Question
	output   *answerBuilder
	redactor policy.Redactor
	// messages are this turn's.
	messages []chatMessage
	sent     []string
}

// composer writes messages that take up no more than room tokens.
type composer func(room int) ([]chatMessage, error)

// complete asks for the next message. If the server refuses in a way that says what
// it wants, it asks again in that way.
func (e *exchange) complete(ctx context.Context, compose composer, offered []tools.Tool, onText func(string)) (chatMessage, error) {
	for adapted := 0; ; adapted++ {
		if e.quirks.noTools && len(offered) > 0 {
			offered = nil
			e.output.notify(noticeNoTools)
		}
		size := min(e.Budget.ContextTokens, cmp.Or(e.quirks.contextTokens, math.MaxInt))
		req := request{Tools: declare(offered, size < roomyContext)}
		var err error
		if req.Messages, err = compose(roomForPrompt(size) - tokensIn(req.Tools)); err != nil {
			return chatMessage{}, err
		}
		req = e.quirks.apply(req)
		e.sent = append(e.sent, string(e.Model.body(req)))
		message, err := e.Model.complete(ctx, req, e.Budget, onText)
		if err == nil || adapted == maxAdaptations || !e.quirks.learn(err, req, size) {
			return message, err
		}
	}
}

// callTool runs one tool, and shows its use and any plan that it makes.
func (e *exchange) callTool(ctx context.Context, name, arguments string) tools.Reply {
	show := e.output.slot()
	started := toolUseFor(name, arguments)
	show(Part{ToolUse: &started})
	reply := e.table().Call(ctx, name, []byte(arguments))
	finished := started
	finished.Done = true
	finished.Error = reply.Err
	show(Part{ToolUse: &finished})
	e.showPlan(reply.PlanID())
	return reply
}

func (e *exchange) showPlan(id plan.ID) {
	if id != "" && !slices.Contains(e.plans, id) {
		e.plans = append(e.plans, id)
		e.output.add(Part{PlanID: id})
	}
}

func (e *exchange) table() tools.Table { return tools.Table{Host: e.host, Rules: e.Rules} }
