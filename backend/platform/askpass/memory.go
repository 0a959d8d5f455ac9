package askpass

import (
	"context"
	"sync"
)

// Memory lets a second command of one job sign in without asking the user again.
// The zero value is empty, and it is safe for concurrent use.
type Memory struct {
	// answers maps a prompt to its latest answer.
	answers sync.Map
}

// Recording returns ask, with each answer remembered. It is nil if ask is.
func (m *Memory) Recording(ask Ask) Ask {
	if ask == nil {
		return nil
	}
	return func(ctx context.Context, question Question) (string, bool) {
		answer, ok := ask(ctx, question)
		if ok {
			m.answers.Store(question.Prompt, answer)
		}
		return answer, ok
	}
}

// Recalling returns an [Ask] that repeats each answer once, and refuses all else. It
// is nil if nothing was answered.
func (m *Memory) Recalling() Ask {
	for range m.answers.Range {
		return m.recall
	}
	return nil
}

func (m *Memory) recall(_ context.Context, question Question) (string, bool) {
	answer, known := m.answers.Load(question.Prompt)
	if !known || question.Again {
		return "", false
	}
	return answer.(string), true
}
