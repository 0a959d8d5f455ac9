package assistant

import (
	"cmp"
	"context"
	"crypto/rand"

	"github.com/google/jsonschema-go/jsonschema"

	"belay/backend/agent/guide"
	"belay/backend/agent/llm"
	"belay/backend/fault"
	"belay/backend/message"
	"belay/backend/plan"
)

// ErrNoReading refuses a button of a chat that has ended.
const ErrNoReading fault.Code = "unknown_reading"

const noticeUnusedBranch message.Key = "assistant.unused_branch"

// maxEarlierTokens is how much of the last exchange a small question may carry.
const maxEarlierTokens = 150

// Reading is one thing that the user may have meant. It is a button, and no plan until that is pressed.
type Reading struct {
	ID    string          `json:"id"`
	Title message.Message `json:"title"`
}

// chatGuided has the model answer small questions, in place of calling tools.
func (e *exchange) chatGuided(ctx context.Context) error {
	g := guide.Guide{Host: e.host, Ask: e.askInForm, Redact: e.redactor.Redact, DraftMessage: e.draftSummary}
	wish := guide.Wish{Text: e.question.Text, Earlier: e.lastExchange(), Commit: e.question.Commit, Path: e.question.Path}
	readings, err := g.Read(ctx, wish)
	if err != nil {
		return err
	}
	if unused := readings[0].UnusedBranch; unused != "" {
		e.output.tell(noticeUnusedBranch.With("name", unused))
	} else if len(readings) == 1 && readings[0].Request != nil {
		return e.propose(ctx, *readings[0].Request)
	}
	// What only tells does no harm, so the likelier such reading is answered without asking.
	var requests []plan.Request
	var isAnswered bool
	for _, reading := range readings {
		if reading.Request != nil {
			requests = append(requests, *reading.Request)
		} else if !isAnswered {
			isAnswered = true
			err = e.tell(ctx, reading)
		}
	}
	if refusal := e.offer(ctx, requests); !isAnswered {
		return refusal
	}
	return err
}

func (e *exchange) askInForm(ctx context.Context, messages []llm.Message, form *jsonschema.Schema) (llm.Message, error) {
	compose := func(room int) ([]llm.Message, error) {
		var tokens int
		for _, m := range messages {
			tokens += tokensOf(m.Content) + tokensOfRole
		}
		if tokens > room {
			return nil, ErrNoRoom
		}
		return messages, nil
	}
	return e.complete(ctx, request{compose: compose, form: form})
}

// lastExchange is the start of what was last asked, and of its answer.
func (e *exchange) lastExchange() string {
	if len(e.turns) == 0 {
		return ""
	}
	last := e.turns[len(e.turns)-1]
	if len(last.messages) == 0 {
		return ""
	}
	answer := last.messages[len(last.messages)-1].Content
	return cutTo(last.asked, maxEarlierTokens/2) + "\n" + cutTo(answer, maxEarlierTokens/2)
}

func (e *exchange) tell(ctx context.Context, reading guide.Reading) (err error) {
	var said string
	if reading.WantsDraft {
		said, err = e.showDraft(ctx, e.question.Text)
	} else {
		said, err = e.answerInquiry(ctx, *reading.Inquiry)
	}
	e.remember(said)
	return err
}

func (e *exchange) propose(ctx context.Context, request plan.Request) error {
	proposed, err := e.host.Propose(ctx, request)
	if err != nil {
		return err
	}
	e.showPlan(proposed.ID)
	e.remember("I proposed: " + e.redactor.Redact(proposed.Preview.Title.String()))
	return nil
}

// offer shows a button for each request that can be previewed. If none can, it returns why the first cannot.
func (e *exchange) offer(ctx context.Context, requests []plan.Request) (refusal error) {
	var isOffered bool
	for _, request := range requests {
		preview, err := e.host.Preview(ctx, request)
		if err != nil {
			refusal = cmp.Or(refusal, err)
			continue
		}
		reading := Reading{ID: rand.Text(), Title: preview.Title}
		e.readings[reading.ID] = request
		e.output.add(Part{Reading: &reading})
		isOffered = true
	}
	if isOffered {
		return nil
	}
	return refusal
}

func (e *exchange) takeReading(ctx context.Context) error {
	request, isKnown := e.readings[e.question.Reading]
	if !isKnown {
		return ErrNoReading
	}
	e.messages = []llm.Message{{Role: "user", Content: e.redactor.Redact(e.question.Text)}}
	return e.propose(ctx, request)
}
