package llm_test

import (
	"errors"
	"testing"

	"belay/backend/agent/llm"
)

func TestAnAddressHasOneFormHoweverItIsTyped(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		"HTTPS://Models.Example.com:443/v1/":             "https://models.example.com/v1",
		"models.example.com/v1":                          "https://models.example.com/v1",
		"https://models.example.com/v1/chat/completions": "https://models.example.com/v1",
		"localhost:11434/v1":                             "http://localhost:11434/v1",
		"a.example.com/openai/deployments/b/chat/completions?api-version=2024-10-21": "https://a.example.com/openai/deployments/b?api-version=2024-10-21",
		"[::1]:8080": "http://[::1]:8080",
	} {
		if got, err := llm.ParseAddress(" " + typed + "\n"); err != nil || got.String() != want || got.IsExposed() {
			t.Errorf("%q: got %v and %v", typed, got, err)
		}
	}
	for _, typed := range []string{"", "file:///v1", "https://user:key@example.com", "https://example.com?key=1", "two words", "https://example.com?api-version=1&key=1", "https://{resource}.openai.azure.com"} {
		if _, err := llm.ParseAddress(typed); !errors.Is(err, llm.ErrBadAddress) {
			t.Errorf("%q: got %v", typed, err)
		}
	}
	if address, _ := llm.ParseAddress("http://localhost.example.com"); !address.IsExposed() {
		t.Error("plain HTTP to another computer was taken for local")
	}
}
