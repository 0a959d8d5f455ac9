package app

import (
	"context"
	"crypto/rand"
	"sync"

	"belay/backend/platform/askpass"
)

// Prompts shows the questions of git and ssh, and takes the user's answers.
type Prompts struct {
	window *window
	// waiting maps a prompt's id to the channel for its answer.
	waiting sync.Map
}

// Prompt is a question that waits for its answer.
type Prompt struct {
	ID       string           `json:"id"`
	Question askpass.Question `json:"question"`
}

// Answer replies to a prompt, or with no text refuses it.
func (p *Prompts) Answer(prompt Prompt, text *string) {
	if answers, isWaiting := p.waiting.LoadAndDelete(prompt.ID); isWaiting {
		answers.(chan *string) <- text
	}
}

func (p *Prompts) ask(ctx context.Context, question askpass.Question) (string, bool) {
	prompt := Prompt{ID: rand.Text(), Question: question}
	answers := make(chan *string, 1)
	p.waiting.Store(prompt.ID, answers)
	defer p.waiting.Delete(prompt.ID)
	p.window.emit(eventPrompt, prompt)
	defer p.window.emit(eventPromptEnded, prompt.ID)
	select {
	case text := <-answers:
		if text != nil {
			return *text, true
		}
	case <-ctx.Done():
	}
	return "", false
}
