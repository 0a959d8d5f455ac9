package llm_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"belay/backend/agent/llm"
)

func TestFindOffersOnlyModelServersAndSendsNoKey(t *testing.T) {
	t.Parallel()
	serve := func(contentType, body string) *httptest.Server {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/v1/models" || r.Header.Get("Authorization") != "" {
				t.Errorf("got %s with %v", r.URL, r.Header)
			}
			w.Header().Set("Content-Type", contentType)
			fmt.Fprint(w, body)
		}))
		t.Cleanup(server.Close)
		return server
	}
	models := serve("text/plain", `{"data":[{"id":"small"},{"id":"large"}]}`)
	empty := serve("application/json", `{"object":"list","data":null}`) // as Ollama with no model
	var presets []llm.Preset
	for _, server := range []*httptest.Server{serve("text/html", "<html>"), models, serve("application/json", "{}"), empty} {
		presets = append(presets, llm.Preset{BaseURL: server.URL + "/v1"})
	}
	want := fmt.Sprintf("[{%s/v1 [large small]} {%s/v1 []}]", models.URL, empty.URL)
	if got := fmt.Sprint(llm.Find(t.Context(), presets)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEachPresetIsAnAddressInItsNormalForm(t *testing.T) {
	t.Parallel()
	for _, preset := range llm.Presets() {
		typed := strings.ReplaceAll(preset.BaseURL, "{resource}", "mine")
		if address, err := llm.ParseAddress(typed); err != nil || address.String() != typed || address.IsExposed() {
			t.Errorf("%s: got %v and %v", preset.Name, address, err)
		}
	}
}
