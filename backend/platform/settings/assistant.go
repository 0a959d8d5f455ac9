package settings

import "path/filepath"

// Assistant says which model answers. Its key is in the keyring, never here.
type Assistant struct {
	BaseURL string `json:"baseUrl"`
	Model   string `json:"model"`
	// ShareContent lets the model read diffs, and not only names and messages.
	ShareContent  bool   `json:"shareContent"`
	Stream        bool   `json:"stream"`
	ContextTokens Tokens `json:"contextTokens"`
	// AllowPlainHTTP accepts an unencrypted address on another computer.
	AllowPlainHTTP bool   `json:"allowPlainHttp"`
	Method         Method `json:"method"`
}

// Method is how the chat asks its model.
type Method string

// Automatic goes by the connection test.
const (
	Automatic Method = "automatic"
	WithTools Method = "tools"
	Guided    Method = "guided"
)

// UnmarshalText accepts any case, and takes an empty value for [Automatic].
func (m *Method) UnmarshalText(text []byte) error {
	return parseWord(m, text, "assistant.method", Automatic, WithTools, Guided)
}

// TestedModels has the method that the connection test chose for each model, by base URL and name.
type TestedModels struct {
	Methods map[string]Method `json:"methods"`
}

// TestedModels returns models.json. It is a cache, since the test can be run again.
func (h Home) TestedModels() File[TestedModels] {
	return File[TestedModels]{
		path:     filepath.Join(h.CacheDir(), "models.json"),
		version:  1,
		defaults: func() TestedModels { return TestedModels{Methods: map[string]Method{}} },
	}
}
