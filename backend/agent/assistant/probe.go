package assistant

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/openai/openai-go/v3"

	"belay/backend/agent/arguments"
	"belay/backend/agent/tools"
)

// Test shows that the address, the key and the name all work, and reports whether
// the model can call tools. It sends nothing of a repository.
func (m Model) Test(ctx context.Context) (callsTools bool, err error) {
	e := exchange{Conversation: new(Conversation), Setup: Setup{Model: m, Budget: BudgetFor(m.Address, 0)}, story: &narrator{publish: func(Answer) {}}}
	offered := []tools.Tool{{Name: "get_time", Description: "Tells the time.", Schema: arguments.For[struct{}](nil).Schema}}
	said, err := e.complete(ctx, func(int) ([]chatMessage, error) {
		return []chatMessage{{Role: "user", Content: "What time is it? Use the get_time tool."}}, nil
	}, offered, func(string) {})
	if errors.Is(err, ErrLooping) {
		err = nil // it did answer
	}
	return len(withCallsFromText(said, offered).ToolCalls) > 0, err
}

const listTimeout = 20 * time.Second

// Others lists the names of the models on its server.
func (m Model) Others(ctx context.Context) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	var response *http.Response
	service := openai.NewModelService(m.options(&response)...)
	if _, err := service.List(ctx); err != nil {
		if response != nil && response.StatusCode == http.StatusNotFound {
			return nil, ErrNotAModel.With("address", m.Address)
		}
		return nil, m.explain(err, response)
	}
	defer response.Body.Close()
	var list struct{ Data *[]struct{ ID string } }
	if json.NewDecoder(io.LimitReader(response.Body, maxResponseBytes)).Decode(&list) != nil || list.Data == nil {
		return nil, ErrNotAModel.With("address", m.Address)
	}
	names := []string{}
	for _, model := range *list.Data {
		names = append(names, model.ID)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}
