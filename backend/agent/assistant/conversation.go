// Package assistant is the built-in chat and its quick actions.
package assistant

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"belay/backend/agent/llm"
	"belay/backend/agent/policy"
	"belay/backend/agent/tools"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/plan"
)

const maxQuestionLength = 50_000

const (
	noticeForgot    message.Key = "assistant.forgot"
	noticeNewServer message.Key = "assistant.new_server"
)

// Host is all that the assistant can reach. Like an outside agent's, it cannot run a plan.
type Host interface {
	tools.Host
	Preview(context.Context, plan.Request) (plan.Preview, error)
	Withdraw(plan.ID)
	RepositoryOf(context.Context, tools.Work) (*git.Repository, error)
	WorkSince(context.Context, time.Time) ([]tools.Work, error)
}

// Conversation is one chat about one branch of one worktree. It lives in memory only.
type Conversation struct {
	host Host
	// ended is done once End has been called.
	ended context.Context
	// End stops any answer, and withdraws the plans that still wait.
	End context.CancelFunc
	// branch is nil until the first question.
	branch atomic.Pointer[git.RefName]

	// answering is held for a whole answer. It guards the fields below, and
	// nothing else waits for it.
	answering sync.Mutex
	turns     []turn
	// readings are the requests that have been offered as buttons, by id.
	readings map[string]plan.Request
	// policy is the one under which the turns were read, and model whom they were sent to.
	policy policy.Policy
	model  llm.Model
	quirks llm.Quirks
}

// turn is a question, and all that followed from it.
type turn struct {
	id string
	// asked is what the user typed, if anything.
	asked    string
	messages []llm.Message
	plans    []plan.ID
	// leave withdraws its plans, once it is no longer on the screen.
	leave context.CancelFunc
}

// NewConversation starts with nothing said.
func NewConversation(host Host) *Conversation {
	c := &Conversation{host: host, readings: map[string]plan.Request{}}
	c.ended, c.End = context.WithCancel(context.Background())
	return c
}

// HasMoved reports whether the worktree has left the branch that this is about.
func (c *Conversation) HasMoved(ctx context.Context) bool {
	was := c.branch.Load()
	if was == nil {
		return false
	}
	now, err := c.host.Repository().CurrentBranch(ctx)
	return err == nil && now != *was
}

// Ask returns the finished answer, and passes each earlier form of it to
// publish. Cancelling ctx stops it, and keeps what was said.
func (c *Conversation) Ask(ctx context.Context, q Question, setup Setup, publish func(Answer)) Answer {
	e := &exchange{
		Conversation: c,
		Setup:        setup,
		turn:         turn{id: q.ID, asked: q.Text},
		question:     q,
		output:       &answerBuilder{answer: Answer{Parts: []Part{}}, publish: publish},
	}
	e.redactor = setup.Rules.Policy.Redactor(c.host.Repository())
	err := e.run(ctx)
	answer := e.output.answer
	answer.Revision++
	answer.Done = true
	answer.Error = fault.From(err)
	answer.Sent = e.sent
	answer.Links = findLinks(ctx, c.host.Repository(), answer.Parts)
	return answer
}

func (e *exchange) run(ctx context.Context) error {
	if utf8.RuneCountInString(e.question.Text) > maxQuestionLength {
		return ErrTooLong.With("limit", maxQuestionLength)
	}
	if !e.answering.TryLock() {
		return ErrBusy
	}
	defer e.answering.Unlock()
	ctx, cancel := context.WithTimeoutCause(ctx, e.Budget.Time, ErrOutOfTime.With("minutes", e.Budget.Time.Minutes()))
	defer cancel()
	defer context.AfterFunc(e.ended, cancel)()

	branch, err := e.host.Repository().CurrentBranch(ctx)
	if err != nil {
		return err
	}
	e.branch.CompareAndSwap(nil, &branch)
	e.forgetWhatNoLongerHolds()
	e.left, e.leave = context.WithCancel(e.ended)
	err = e.answer(ctx)
	e.messages = closed(e.messages)
	e.turns = append(e.turns, e.turn)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func (e *exchange) forgetWhatNoLongerHolds() {
	last := len(e.turns) - 1
	if last >= 0 && e.turns[last].id == e.question.ID {
		e.turns[last].leave()
		e.turns = e.turns[:last]
	}
	// Every request repeats the past, which may hold what must now be withheld.
	now := e.Rules.Policy
	switch {
	case e.model.Address != e.Model.Address:
		e.forget(noticeNewServer)
	case e.policy.ShareContent && !now.ShareContent, !slices.Equal(e.policy.Secrets, now.Secrets):
		e.forget(noticeForgot)
	}
	if e.model != e.Model {
		e.quirks = llm.Quirks{}
	}
	e.policy = now
	e.model = e.Model
}

func (e *exchange) forget(why message.Key) {
	if len(e.turns) > 0 {
		e.output.notify(why)
	}
	e.turns = nil
}

// closed ends a turn with the model's word, which some servers insist on. So a question that
// failed can be sent with the next, as the screen shows it.
func closed(messages []llm.Message) []llm.Message {
	if len(messages) > 0 && messages[len(messages)-1].Role != "assistant" {
		return append(messages, llm.Message{Role: "assistant", Content: "(stopped)"})
	}
	return messages
}

func (e *exchange) answer(ctx context.Context) error {
	switch e.question.Kind {
	case Chat:
		return e.chat(ctx)
	case TakeReading:
		return e.takeReading(ctx)
	case CommitMessage:
		_, err := e.showDraft(ctx, "")
		return err
	case SplitCommits:
		return e.split(ctx)
	case ExplainCommit, ExplainDiff:
		return e.explainChange(ctx)
	case AnalyseSync:
		return e.analyseSync(ctx)
	case DescribePullRequest:
		return e.describePullRequest(ctx)
	case Suggest:
		return e.suggest(ctx)
	case SummariseWork:
		return e.summariseWork(ctx)
	case SuggestComments:
		return e.suggestComments(ctx)
	}
	return fmt.Errorf("assistant: no question of kind %q", e.question.Kind)
}
