package mcp_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"regexp"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"belay/backend/agent/mcp"
	"belay/backend/agent/tools"
	"belay/backend/git/gittest"
	"belay/backend/plan"
	"belay/backend/platform/socket"
)

func TestReadProposeAskAndLearnTheOutcome(t *testing.T) {
	t.Parallel()
	for _, revision := range []string{"2026-07-28", "2025-06-18", "2024-11-05"} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			w := newWindow(gittest.WithCommits(t, 2))
			w.start()
			c := w.connect("Test\nAgent", revision).begin()
			if got := c.InitializeResult().ProtocolVersion; got != revision {
				t.Fatalf("spoke %s", got)
			}
			c.expect("read_file", object{"filePath": "count.txt"}, "content", "2\n")
			id := c.expect("create_operation_plan", object{"action": "reset_hard", "target": "HEAD~"}, "status", "preview")["planId"].(string)
			if _, err := w.space.Pipeline.Approve(t.Context(), plan.ID(id), true); !errors.Is(err, plan.ErrNotWaiting) {
				t.Errorf("a plan that was never shown: %v", err)
			}
			c.expect("apply_operation_plan", object{"planId": id}, "status", "awaiting_approval")
			c.expect("get_operation_status", object{"planId": id}, "status", "awaiting_approval")
			w.Expect("git log -1 --format=%s", "Commit 2")

			var user sync.WaitGroup
			defer user.Wait()
			user.Go(func() {
				if ran := gittest.Must(w.space.Pipeline.Approve(t.Context(), plan.ID(id), true)); ran.Client != "Test Agent" {
					t.Errorf("proposed by %q", ran.Client)
				}
			})
			c.expect("get_operation_status", object{"planId": id, "waitSeconds": 50}, "status", "completed")
			w.Expect("git log -1 --format=%s", "Commit 1")
		})
	}
}

func TestTheListIsSmallFlatAndAnnotated(t *testing.T) {
	t.Parallel()
	list := gittest.Must(newWindow(gittest.New(t)).connect("Agent", "").ListTools(t.Context(), nil))
	text := gittest.Must(json.Marshal(list))
	if t.Logf("%d tools in %d bytes", len(list.Tools), len(text)); len(text) > 18_000 || len(list.Tools) != len(tools.Listed(false)) {
		t.Error("the list is too large, or is not whole")
	}
	if nested := regexp.MustCompile(`"\$ref"|"anyOf"|"type":\[`).Find(text); nested != nil {
		t.Errorf("a schema has %s", nested)
	}
	for _, tool := range list.Tools {
		if hints := tool.Annotations; *hints.DestructiveHint || hints.OpenWorldHint == nil || tool.InputSchema.(object)["properties"] == nil {
			t.Errorf("got %+v", tool)
		}
	}
}

func TestTheBridgeOutlivesTheWindow(t *testing.T) {
	t.Parallel()
	w := newWindow(gittest.WithCommits(t, 1))
	c := w.connect("Agent", "")
	c.expectRefusal("get_active_repository", nil, socket.ErrNotRunning)
	w.isOff.Store(true)
	quit := w.start()
	c.expectRefusal("get_active_repository", nil, mcp.ErrOff)
	w.isOff.Store(false)
	if clients := w.awaitClients(1); clients[0].Name != "Agent" { // with no call
		t.Errorf("got %+v", clients)
	}
	c.begin()

	quit()
	c.expectRefusal("list_files", nil, socket.ErrNotRunning)
	w.start()
	c.expectRefusal("list_files", nil, tools.ErrDeadID)
	c.begin().expect("list_files", nil, "totalFiles", 2)
}

func TestSwitchingOffEndsACallThatIsWaiting(t *testing.T) {
	t.Parallel()
	w := newWindow(gittest.WithCommits(t, 1))
	w.start()
	c := w.connect("Agent", "").begin()
	id := c.call("git", object{"command": "branch", "name": "new"})["planId"]
	var waiting sync.WaitGroup
	waiting.Go(func() { c.expectRefusal("get_operation_status", object{"planId": id, "waitSeconds": 50}, mcp.ErrOff) })
	c.call("list_files", nil)

	w.isOff.Store(true)
	w.listener.Recheck()
	w.awaitClients(0)
	waiting.Wait()
}

func TestBadFramesAreAnsweredAndTheSessionGoesOn(t *testing.T) {
	t.Parallel()
	w := newWindow(gittest.WithCommits(t, 1))
	w.start()
	for _, conn := range []net.Conn{w.bridge(), gittest.Must(w.dial(t.Context()))} {
		answers := bufio.NewReader(conn)
		const call = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"%s","arguments":%s}}`
		for _, exchange := range [][2]string{
			{`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}` + "\r", `"name":"belay"`},
			{"{not json", "The line is not JSON"},
			{`{"id":7}`, `"id":7`},
			{`[{"jsonrpc":"2.0","id":1,"method":"ping"}]`, "no batch"},
			{`{"jsonrpc":"2.0","id":1,"method":"plans/approve"}`, `"code":-32601`},
			{fmt.Sprintf(call, "approve", "{}"), "unknown tool"},
			{fmt.Sprintf(call, "git", "[]"), "bad_arguments"},
			{fmt.Sprintf(call, "git", `{"command":"`+strings.Repeat("x", 10<<20)+`"}`), "arguments_too_large"},
			{strings.Repeat("x", 33<<20), "larger than 32 MiB"},
			{fmt.Sprintf(call, "git", `{"command":"branch"}`), `* main`},
		} {
			gittest.Must(io.WriteString(conn, exchange[0]+"\n"))
			if answer := gittest.Must(answers.ReadString('\n')); !json.Valid([]byte(answer)) || !strings.Contains(answer, exchange[1]) {
				t.Errorf("%.80s: got %.300s", exchange[0], answer)
			}
		}
	}
}

func TestAClientThatVanishesStopsItsFetch(t *testing.T) {
	t.Parallel()
	w := newWindow(gittest.Awkward(t, "stale-remote"))
	w.slowFetches()
	w.start()
	conn := gittest.Must(w.dial(t.Context()))
	gone := &client{t: t, ClientSession: gittest.Must(sdk.NewClient(&sdk.Implementation{Name: "Gone"}, nil).
		Connect(t.Context(), &sdk.IOTransport{Reader: conn, Writer: conn}, nil))}
	params := &sdk.CallToolParams{Name: "get_sync_analysis", Arguments: object{"repositoryId": gone.begin().id, "refreshRemote": true}}
	go func() { _, _ = gone.CallTool(t.Context(), params) }()
	w.AwaitFile(".git/fetching")
	_ = conn.Close()
	w.awaitClients(0)

	w.Sh("git config --unset remote.origin.uploadpack")
	w.connect("Agent", "").begin().expect("get_sync_analysis", object{"refreshRemote": true}, "behind", 1)
}
