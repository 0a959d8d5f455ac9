package assistant_test

import (
	"errors"
	"testing"

	"belay/backend/agent/assistant"
)

func TestAnAddressHasOneFormHoweverItIsTyped(t *testing.T) {
	t.Parallel()
	for typed, want := range map[string]string{
		"HTTPS://Models.Example.com:443/v1/":             "https://models.example.com/v1",
		"models.example.com/v1":                          "https://models.example.com/v1",
		"https://models.example.com/v1/chat/completions": "https://models.example.com/v1",
		"localhost:11434/v1":                             "http://localhost:11434/v1",
		"[::1]:8080":                                     "http://[::1]:8080",
	} {
		if got, err := assistant.ParseAddress(" " + typed + "\n"); err != nil || got.String() != want || got.IsExposed() {
			t.Errorf("%q: got %v and %v", typed, got, err)
		}
	}
	for _, typed := range []string{"", "file:///v1", "https://user:key@example.com", "https://example.com?key=1", "two words"} {
		if _, err := assistant.ParseAddress(typed); !errors.Is(err, assistant.ErrBadAddress) {
			t.Errorf("%q: got %v", typed, err)
		}
	}
	if address, _ := assistant.ParseAddress("http://localhost.example.com"); !address.IsExposed() {
		t.Error("plain HTTP to another computer was taken for local")
	}
}
