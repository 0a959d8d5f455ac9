package llm

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/pagination"
)

const (
	listTimeout = 20 * time.Second
	// findTimeout is enough for a server on this computer.
	findTimeout = 2 * time.Second
)

// ListModels lists the names of the models on its server.
func (m Model) ListModels(ctx context.Context) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	return m.list(ctx)
}

func (m Model) list(ctx context.Context, options ...option.RequestOption) ([]string, error) {
	var last attempt
	var body []byte // the library would decode it only if it were labelled as JSON
	service := openai.NewModelService(m.options(&last, func() {})...)
	_, err := service.List(ctx, append(options, option.WithResponseBodyInto(&body))...)
	if err != nil && !last.wasAccepted() {
		if err = m.explain(last, err); !errors.Is(err, ErrNotFound) {
			return nil, err
		}
	}
	var page pagination.Page[openai.Model]
	if err != nil || json.Unmarshal(body, &page) != nil || page.JSON.Data.Raw() == "" {
		return nil, ErrNotAModel.With("address", m.Address)
	}
	names := []string{}
	for _, model := range page.Data {
		names = append(names, model.ID)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// Server is one that was found on this computer.
type Server struct {
	BaseURL string   `json:"baseUrl"`
	Models  []string `json:"models"`
}

// Find asks those of some presets that are on this computer for their models. It sends no key.
func Find(ctx context.Context, among []Preset) []Server {
	ctx, cancel := context.WithTimeout(ctx, findTimeout)
	defer cancel()
	servers := make([]Server, len(among))
	var asking sync.WaitGroup
	for i, preset := range among {
		address, err := ParseAddress(preset.BaseURL)
		if err != nil || !address.IsLocal() {
			continue
		}
		asking.Go(func() {
			if names, err := (Model{Address: address}).list(ctx, option.WithMaxRetries(0)); err == nil {
				servers[i] = Server{BaseURL: address.String(), Models: names}
			}
		})
	}
	asking.Wait()
	return slices.DeleteFunc(servers, func(server Server) bool { return server.BaseURL == "" })
}
