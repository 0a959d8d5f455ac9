package assistant

import "strings"

// Preset is a well-known server.
type Preset struct {
	Name    string `json:"name"`
	BaseURL string `json:"baseUrl"`
	// contextTokens is set for a server that starts with a small context, and may
	// drop what does not fit without saying so.
	contextTokens int
}

// Presets lists them, those in the cloud first.
func Presets() []Preset {
	return []Preset{
		{Name: "OpenAI", BaseURL: "https://api.openai.com/v1"},
		{Name: "DeepSeek", BaseURL: "https://api.deepseek.com/v1"},
		{Name: "Qwen", BaseURL: "https://dashscope.aliyuncs.com/compatible-mode/v1"},
		{Name: "Gemini", BaseURL: "https://generativelanguage.googleapis.com/v1beta/openai"},
		{Name: "OpenRouter", BaseURL: "https://openrouter.ai/api/v1"},
		{Name: "Ollama", BaseURL: "http://localhost:11434/v1", contextTokens: 4096},
		{Name: "LM Studio", BaseURL: "http://localhost:1234/v1", contextTokens: 4096},
		{Name: "llama.cpp", BaseURL: "http://localhost:8080/v1"},
	}
}

// presetAt knows a server by its port, on whichever computer it runs.
func presetAt(address Address) Preset {
	port := address.url.Port()
	for _, preset := range Presets() {
		if port != "" && strings.Contains(preset.BaseURL, ":"+port+"/") {
			return preset
		}
	}
	return Preset{}
}
