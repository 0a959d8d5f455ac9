package app

import (
	"context"
	"sync/atomic"
	"time"

	"belay/backend/agent/assistant"
)

// answerInterval is how often a growing answer is sent to the frontend. A fast
// model would otherwise cause a repaint for every word.
const answerInterval = 40 * time.Millisecond

// Assistant is the chat.
type Assistant struct {
	desk   *desk
	models *Models
}

// Ask returns the finished answer, and sends events as it grows. Cancelling the
// call stops the answer.
func (a *Assistant) Ask(call Call, text string) (assistant.Answer, error) {
	return within(a.desk, call, func(ctx context.Context, s *session) (assistant.Answer, error) {
		question, err := a.models.question(ctx, text)
		if err != nil {
			return assistant.Answer{}, err
		}
		var unsent atomic.Pointer[assistant.Answer]
		return s.conversation.Load().Ask(ctx, question, func(answer assistant.Answer) {
			if unsent.Swap(&answer) == nil {
				time.AfterFunc(answerInterval, func() { a.desk.emit(eventAnswer, call.ID, unsent.Swap(nil)) })
			}
		}), nil
	})
}

// NewChat forgets the conversation.
func (a *Assistant) NewChat(call Call) error {
	return doWithin(a.desk, call, func(_ context.Context, s *session) error {
		s.newConversation()
		return nil
	})
}
