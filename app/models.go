package app

import (
	"cmp"
	"context"
	"strings"

	"belay/backend/agent/assistant"
	"belay/backend/agent/llm"
	"belay/backend/platform/secrets"
	"belay/backend/platform/settings"
	"belay/backend/workspace"
)

// Models sets up the assistant's connection. A key goes in, and never comes out.
type Models struct {
	window   *window
	settings settings.File[settings.Settings]
	tested   settings.File[settings.TestedModels]
	keys     *secrets.Store
}

// Connection is what the settings form holds.
type Connection struct {
	Settings settings.Assistant `json:"settings"`
	// Context is the context size as it was typed. It takes the place of the one in Settings.
	Context string `json:"context"`
	// Key is blank to keep the one saved for the address.
	Key string `json:"key"`
}

// Server describes a base URL.
type Server struct {
	Host    string `json:"host"`
	IsLocal bool   `json:"isLocal"`
	// IsExposed is set for plain HTTP to another computer.
	IsExposed bool `json:"isExposed"`
}

// KeyStatus is all that the frontend may know of a key.
type KeyStatus struct {
	Saved      bool `json:"saved"`
	MemoryOnly bool `json:"memoryOnly"`
}

// Describe parses a base URL, and does not contact it.
func (*Models) Describe(baseURL string) (Server, error) {
	address, err := llm.ParseAddress(baseURL)
	return Server{Host: address.Host(), IsLocal: address.IsLocal(), IsExposed: address.IsExposed()}, err
}

// KeyStatus may make a locked keyring ask for its password.
func (m *Models) KeyStatus(call Call, baseURL string) (KeyStatus, error) {
	ctx, done := m.window.calls.start(call.ID)
	defer done()
	address, err := llm.ParseAddress(baseURL)
	if err != nil {
		return KeyStatus{}, err
	}
	key, err := m.keys.Get(ctx, address.String())
	return KeyStatus{Saved: key.Secret != "", MemoryOnly: key.MemoryOnly}, err
}

// Presets lists the well-known servers.
func (*Models) Presets() []llm.Preset { return llm.Presets() }

// Find looks for servers on this computer's usual ports.
func (m *Models) Find(call Call) []llm.Server {
	ctx, done := m.window.calls.start(call.ID)
	defer done()
	return llm.Find(ctx, llm.Presets())
}

// List asks a server for the names of its models.
func (m *Models) List(call Call, connection Connection) ([]string, error) {
	ctx, done := m.window.calls.start(call.ID)
	defer done()
	connection.Settings.Model = "any"
	model, err := m.connect(ctx, connection)
	if err != nil {
		return nil, err
	}
	return model.ListModels(ctx)
}

// Test tries a connection without saving it. It returns the method that suits the model, and remembers that.
func (m *Models) Test(call Call, connection Connection) (settings.Method, error) {
	ctx, done := m.window.calls.start(call.ID)
	defer done()
	model, err := m.connect(ctx, connection)
	if err != nil {
		return "", err
	}
	usesTools, err := assistant.Test(ctx, model)
	if err != nil {
		return "", err
	}
	method := settings.Guided
	if usesTools {
		method = settings.WithTools
	}
	_, err = m.tested.Update(func(tested *settings.TestedModels) { tested.Methods[keyOf(model)] = method })
	return method, err
}

// Method returns the one that the chat goes by. It is [settings.Automatic] while there has been no test
// to choose, and the model is then offered tools.
func (m *Models) Method(s settings.Assistant) settings.Method {
	if s.Method != settings.Automatic {
		return s.Method
	}
	model, _ := modelOf(s)       // one that is not valid has not been tested
	tested, _ := m.tested.Load() // a damaged cache has no tests
	return cmp.Or(tested.Methods[keyOf(model)], settings.Automatic)
}

func keyOf(model llm.Model) string { return model.Address.String() + " " + model.Name }

// Save stores a connection. With no base URL and no model, it disconnects.
func (m *Models) Save(call Call, connection Connection) (KeyStatus, error) {
	ctx, done := m.window.calls.start(call.ID)
	defer done()
	saved := connection.Settings
	saved.BaseURL = strings.TrimSpace(saved.BaseURL)
	saved.Model = strings.TrimSpace(saved.Model)
	var err error
	if saved.ContextTokens, err = settings.ParseTokens(connection.Context); err != nil {
		return KeyStatus{}, err
	}
	var key secrets.Key
	secret := strings.TrimSpace(connection.Key)
	if saved.BaseURL != "" || saved.Model != "" || secret != "" {
		model, err := modelOf(saved)
		if err != nil {
			return KeyStatus{}, err
		}
		saved.BaseURL = model.Address.String()
		if secret != "" {
			key = m.keys.Set(ctx, saved.BaseURL, secret)
		}
	}
	_, err = m.settings.Update(func(all *settings.Settings) {
		saved.ShareContent = all.Assistant.ShareContent // only SetShareContent changes it
		all.Assistant = saved
	})
	return KeyStatus{Saved: key.Secret != "", MemoryOnly: key.MemoryOnly}, err
}

// RemoveKey deletes the key that is saved for a base URL.
func (m *Models) RemoveKey(call Call, baseURL string) error {
	ctx, done := m.window.calls.start(call.ID)
	defer done()
	address, err := llm.ParseAddress(baseURL)
	if err != nil {
		return err
	}
	return m.keys.Remove(ctx, address.String())
}

// SetShareContent says whether the assistant may read the content of files.
func (m *Models) SetShareContent(on bool) error {
	_, err := m.settings.Update(func(all *settings.Settings) { all.Assistant.ShareContent = on })
	return err
}

// setup reads the settings afresh.
func (m *Models) setup(ctx context.Context) (assistant.Setup, error) {
	saved, err := m.settings.Load()
	if err != nil {
		return assistant.Setup{}, err
	}
	rules, _ := workspace.AgentRules(saved, nil) // it fails only with the settings
	rules.Policy.ShareContent = saved.Assistant.ShareContent
	model, err := m.connect(ctx, Connection{Settings: saved.Assistant})
	budget := assistant.BudgetFor(model.Address, int(saved.Assistant.ContextTokens))
	return assistant.Setup{Model: model, IsGuided: m.Method(saved.Assistant) == settings.Guided, Rules: rules, Budget: budget}, err
}

func (m *Models) connect(ctx context.Context, connection Connection) (llm.Model, error) {
	model, err := modelOf(connection.Settings)
	if err != nil {
		return model, err
	}
	model.Key = strings.TrimSpace(connection.Key)
	if model.Key != "" {
		return model, nil
	}
	key, err := m.keys.Get(ctx, model.Address.String())
	model.Key = key.Secret
	return model, err
}

func modelOf(s settings.Assistant) (llm.Model, error) {
	name := strings.TrimSpace(s.Model)
	if strings.TrimSpace(s.BaseURL) == "" || name == "" {
		return llm.Model{}, assistant.ErrNotConnected
	}
	address, err := llm.ParseAddress(s.BaseURL)
	if err == nil && address.IsExposed() && !s.AllowPlainHTTP {
		err = llm.ErrPlainHTTP.With("host", address.Host())
	}
	return llm.Model{Address: address, Name: name, Stream: s.Stream}, err
}
