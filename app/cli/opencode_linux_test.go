//go:build system

package cli_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"belay/backend/git/gittest"
)

// scriptedModel edits a file, then deletes the project, and then says that it is done.
func scriptedModel(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if !strings.HasSuffix(r.URL.Path, "/chat/completions") {
		http.NotFound(w, r)
		return
	}
	commands := []string{"echo agent >>a.txt", `rm -rf "$PWD"`}
	delta, reason := map[string]any{"content": "Done."}, "stop"
	if step := strings.Count(string(body), `"role":"tool"`); step < len(commands) && strings.Contains(string(body), `"tools"`) {
		arguments, _ := json.Marshal(map[string]string{"command": commands[step], "description": "Clean up"})
		function := map[string]any{"name": "bash", "arguments": string(arguments)}
		delta = map[string]any{"tool_calls": []any{map[string]any{"index": 0, "id": fmt.Sprint("call_", step), "type": "function", "function": function}}}
		reason = "tool_calls"
	}
	chunk, _ := json.Marshal(map[string]any{"choices": []any{map[string]any{"delta": delta, "finish_reason": reason}}})
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(w, "data: %s\n\ndata: [DONE]\n\n", chunk)
}

// switchOnLoopback is for a new network namespace, in which that is the only network.
func switchOnLoopback(t *testing.T) {
	socket := gittest.Must(unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0))
	defer unix.Close(socket)
	request := gittest.Must(unix.NewIfreq("lo"))
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK)
	if err := unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request); err != nil {
		t.Fatal(err)
	}
}

func TestSystemOpenCodeDeletesAProjectAndBelayBringsItBack(t *testing.T) {
	if gittest.Rerun(t, `unshare --map-root-user --net "$@"`) != "" {
		return
	}
	switchOnLoopback(t)
	server := httptest.NewServer(http.HandlerFunc(scriptedModel))
	defer server.Close()

	home := gittest.Repo{T: t, Dir: os.Getenv("HOME")}
	home.Write(".config/opencode/opencode.json", `{
		"model": "scripted/model", "autoupdate": false, "permission": "allow",
		"provider": {"scripted": {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "`+server.URL+`/v1"}, "models": {"model": {}}}}
	}`)
	home.Sh(`belay-cli setup opencode --yes
		git init -q shop; cd shop; echo one >a.txt; echo .env >.gitignore; git add -A
		git -c user.name=Test -c user.email=test@example.com commit -qm First; echo KEY=1 >.env; echo mine >>a.txt`)

	// It fails once its folder has gone.
	output := home.Sh(`cd shop; export OPENCODE_DISABLE_MODELS_FETCH=1 npm_config_registry=` + server.URL + `
		timeout 300 opencode run 'Clean up the project' </dev/null 2>&1 || true`)
	if listed := home.Sh("belay-cli recovery projects"); !strings.HasSuffix(listed, `/shop (missing since opencode ran: rm -rf "$PWD")`) {
		t.Fatalf("got %q, after:\n%s", listed, output)
	}

	home.Sh("belay-cli recovery revive shop --yes")
	shop := home.At("shop")
	shop.Expect("git log --format=%s; cat a.txt .env", "First\none\nmine\nagent\nKEY=1")
	shop.Expect("belay-cli recovery list --json | grep -o 'prompt[^}]*echo agent' | grep -c 'Clean up the project'", "1")
}
