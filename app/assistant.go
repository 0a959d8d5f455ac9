package app

import (
	"context"
	"sync/atomic"
	"time"

	"belay/backend/agent/assistant"
	"belay/backend/git"
)

// answerInterval is how often a growing answer is sent to the frontend. A fast
// model would otherwise cause a repaint for every word.
const answerInterval = 40 * time.Millisecond

// Assistant is the chat.
type Assistant struct {
	window *window
	models *Models
}

// Ask returns the finished answer, and sends events as it grows. Cancelling the
// call stops the answer.
func (a *Assistant) Ask(call Call, question assistant.Question) (assistant.Answer, error) {
	return within(a.window, call, func(ctx context.Context, s *session) (assistant.Answer, error) {
		setup, err := a.models.setup(ctx)
		if err != nil {
			return assistant.Answer{}, err
		}
		conversation := s.conversation.Load()
		if question.Kind.StandsAlone() {
			conversation = assistant.NewConversation(s.AssistantHost())
		}
		var unsent atomic.Pointer[assistant.Answer]
		return conversation.Ask(ctx, question, setup, func(answer assistant.Answer) {
			if unsent.Swap(&answer) == nil {
				time.AfterFunc(answerInterval, func() { a.window.emit(eventAnswer, call.ID, unsent.Swap(nil)) })
			}
		}), nil
	})
}

// NewChat forgets the conversation.
func (a *Assistant) NewChat(call Call) error {
	return doWithin(a.window, call, func(_ context.Context, s *session) error {
		s.newConversation()
		return nil
	})
}

// CheckedTree tells whether a draft still fits what is checked.
func (a *Assistant) CheckedTree(call Call) (git.Hash, error) {
	return within(a.window, call, func(ctx context.Context, s *session) (git.Hash, error) {
		checked, err := s.AssistantHost().Checked(ctx)
		if err == nil {
			checked.Close()
		}
		return checked.Tree, err
	})
}
