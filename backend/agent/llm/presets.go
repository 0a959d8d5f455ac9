package llm

import "strings"

// Preset is a well-known server.
type Preset struct {
	Name string `json:"name"`
	// BaseURL may have a part in braces, which the user must replace.
	BaseURL string `json:"baseUrl"`
	// contextTokens is set for a server that starts with a small context, and may
	// drop what does not fit without saying so.
	contextTokens int
}

const anthropicHost = "api.anthropic.com"

// Presets lists them, those in the cloud first.
func Presets() []Preset {
	return []Preset{
		{Name: "OpenAI", BaseURL: "https://api.openai.com/v1"},
		{Name: "Anthropic", BaseURL: "https://" + anthropicHost + "/v1"},
		{Name: "Azure", BaseURL: "https://{resource}.openai.azure.com/openai/v1"},
		{Name: "DeepSeek", BaseURL: "https://api.deepseek.com/v1"},
		{Name: "Qwen", BaseURL: "https://dashscope.aliyuncs.com/compatible-mode/v1"},
		{Name: "Qwen International", BaseURL: "https://dashscope-intl.aliyuncs.com/compatible-mode/v1"},
		{Name: "Gemini", BaseURL: "https://generativelanguage.googleapis.com/v1beta/openai"},
		{Name: "OpenRouter", BaseURL: "https://openrouter.ai/api/v1"},
		{Name: "Ollama", BaseURL: "http://localhost:11434/v1", contextTokens: 4096},
		{Name: "LM Studio", BaseURL: "http://localhost:1234/v1", contextTokens: 4096},
		{Name: "llama.cpp", BaseURL: "http://localhost:8080/v1"},
		{Name: "vLLM", BaseURL: "http://localhost:8000/v1"},
	}
}

// UsualContext is the size in tokens that the server starts with, or zero if that is not known to
// be small. It knows a server by its port, on whichever computer that runs.
func (a Address) UsualContext() int {
	port := a.url.Port()
	for _, preset := range Presets() {
		if port != "" && strings.Contains(preset.BaseURL, ":"+port+"/") {
			return preset.contextTokens
		}
	}
	return 0
}

// keyHeaders are those that a server wants besides the usual one.
func (a Address) keyHeaders(key string) map[string]string {
	switch {
	case key == "":
		return nil
	case a.url.Host == anthropicHost: // for its list of models
		return map[string]string{"X-Api-Key": key, "Anthropic-Version": "2023-06-01"}
	case a.url.RawQuery != "": // Azure's older addresses
		return map[string]string{"Api-Key": key}
	}
	return nil
}
