// Package assistant is the built-in chat: a loop between a model and the tools.
package assistant

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"belay/backend/agent/tools"
	"belay/backend/plan"
)

const (
	maxRounds         = 12
	maxToolCalls      = 40
	maxQuestionLength = 50_000
)

//go:embed prompt.txt
var instructions string

// Question is one message from the user, and who is to answer it.
type Question struct {
	Text  string
	Model Model
	Rules tools.Rules
}

// Conversation is one chat about one worktree. It lives in memory only.
type Conversation struct {
	host tools.Host

	// answering is held for a whole answer. It guards the fields below, and
	// nothing else waits for it.
	answering sync.Mutex
	messages  []chatMessage
	plans     []plan.ID
	// sharedContent is set once messages may hold the content of a file.
	sharedContent bool
}

// NewConversation starts with nothing said.
func NewConversation(host tools.Host) *Conversation { return &Conversation{host: host} }

// Ask returns the finished answer, and passes each earlier form of it to
// publish. Cancelling ctx stops it, and keeps what was said.
func (c *Conversation) Ask(ctx context.Context, q Question, publish func(Answer)) Answer {
	story := &narrator{answer: Answer{Parts: []Part{}}, publish: publish}
	if utf8.RuneCountInString(q.Text) > maxQuestionLength {
		return story.finish(ErrTooLong.With("limit", maxQuestionLength))
	}
	if !c.answering.TryLock() {
		return story.finish(ErrBusy)
	}
	defer c.answering.Unlock()

	if c.sharedContent && !q.Rules.Policy.ShareContent {
		c.messages = nil // sharing was switched off since, and every request repeats the past
	}
	c.sharedContent = q.Rules.Policy.ShareContent
	asked := len(c.messages)
	c.messages = append(c.messages, chatMessage{Role: "user", Content: q.Text})
	err := c.answer(ctx, q.Model, tools.Table{Host: c.host, Rules: q.Rules}, story)
	if len(c.messages) == asked+1 {
		c.messages = c.messages[:asked] // some servers refuse two questions in a row
	}
	return story.finish(err)
}

func (c *Conversation) answer(ctx context.Context, model Model, table tools.Table, story *narrator) error {
	system := chatMessage{Role: "system", Content: instructions + c.planOutcomes(ctx)}
	calls := 0
	for range maxRounds {
		message, err := model.complete(ctx, slices.Concat([]chatMessage{system}, c.messages), table.Tools(), story.say)
		if calls += len(message.ToolCalls); calls > maxToolCalls {
			message.ToolCalls, err = nil, ErrTooManySteps
		}
		if message.Content != "" || len(message.ToolCalls) > 0 {
			c.messages = append(c.messages, message)
		}
		switch {
		case err != nil:
			return err
		case len(message.ToolCalls) == 0 && len(story.answer.Parts) == 0:
			return ErrNoAnswer
		case len(message.ToolCalls) == 0:
			return nil
		}
		// Every call gets its result, even after a stop, or the next request is refused.
		for _, call := range message.ToolCalls {
			c.messages = append(c.messages, chatMessage{Role: "tool", ToolCallID: call.ID, Content: c.call(ctx, table, call, story)})
		}
	}
	return ErrTooManySteps
}

// call runs one tool, and returns what the model is told.
func (c *Conversation) call(ctx context.Context, table tools.Table, call toolCall, story *narrator) string {
	started := stepFor(call)
	story.add(Part{Step: &started})
	reply := table.Call(ctx, call.Function.Name, []byte(call.Function.Arguments))
	finished := started
	finished.Done, finished.Error = true, reply.Err
	story.replaceLast(Part{Step: &finished})
	if id := reply.PlanID(); id != "" && !slices.Contains(c.plans, id) {
		c.plans = append(c.plans, id)
		story.add(Part{PlanID: id})
	}
	return reply.JSON()
}

// planOutcomes tells the model what has become of its plans between questions.
func (c *Conversation) planOutcomes(ctx context.Context) string {
	ctx, cancel := context.WithCancel(ctx)
	cancel() // ask how each stands, without waiting
	var outcomes strings.Builder
	for _, id := range c.plans {
		if current, err := c.host.AwaitPlan(ctx, id); err == nil {
			fmt.Fprintf(&outcomes, "\nYour plan %s is now: %s.", id, current.Status)
			if current.Note != "" {
				fmt.Fprintf(&outcomes, " The user wrote: %q", current.Note)
			}
		}
	}
	return outcomes.String()
}
