package assistant

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"time"

	"belay/backend/agent/arguments"
	"belay/backend/agent/tools"
)

// Test shows that the address, the key and the name all work, and reports whether
// the model can call tools. It sends nothing of a repository.
func (m Model) Test(ctx context.Context) (callsTools bool, err error) {
	e := exchange{
		Conversation: new(Conversation),
		Setup:        Setup{Model: m, Budget: BudgetFor(m.Address, 0)},
		output:       &answerBuilder{publish: func(Answer) {}},
	}
	offered := []tools.Tool{{
		Name:        "get_time",
		Description: "Tells the time.",
		Schema:      arguments.For[struct{}](nil).Schema,
	}}
	compose := func(int) ([]chatMessage, error) {
		return []chatMessage{{Role: "user", Content: "What time is it? Use the get_time tool."}}, nil
	}
	said, err := e.complete(ctx, compose, offered, func(string) {})
	if errors.Is(err, ErrLooping) {
		err = nil // it did answer
	}
	return len(withCallsFromText(said, offered).ToolCalls) > 0, err
}

const listTimeout = 20 * time.Second

// ListModels lists the names of the models on its server.
func (m Model) ListModels(ctx context.Context) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	response, err := m.send(ctx, http.MethodGet, "/models", nil)
	if errors.Is(err, ErrNotFound) {
		return nil, ErrNotAModel.With("address", m.Address)
	}
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var list struct{ Data *[]struct{ ID string } }
	if json.NewDecoder(response.Body).Decode(&list) != nil || list.Data == nil {
		return nil, ErrNotAModel.With("address", m.Address)
	}
	names := []string{}
	for _, model := range *list.Data {
		names = append(names, model.ID)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}
