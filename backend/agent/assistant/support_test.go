package assistant_test

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"belay/backend/agent/assistant"
	"belay/backend/agent/llm"
	"belay/backend/fault"
	"belay/backend/forge/forgetest"
	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/message"
	"belay/backend/plan"
	"belay/backend/platform/settings"
	"belay/backend/recovery"
	"belay/backend/recovery/author"
	"belay/backend/workspace"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// chat is a conversation with a scripted server, which repeats its last reply.
type chat struct {
	*assistant.Conversation
	gittest.Repo
	space *workspace.Workspace
	setup assistant.Setup

	mu       sync.Mutex
	replies  []reply
	requests []request
}

// request is what the server received.
type request struct {
	*http.Request `json:"-"`
	body          string
	Messages      []map[string]any
	Tools         []struct{ Function struct{ Name string } }
}

func (r request) text() string {
	var all strings.Builder
	for _, message := range r.Messages {
		fmt.Fprintln(&all, message["content"])
	}
	return all.String()
}

type reply func(http.ResponseWriter, request)

func startChat(t *testing.T, replies ...reply) *chat {
	t.Helper()
	repo := gittest.WithCommits(t, 3)
	repo.Write("count.txt", "an uncommitted line\n")
	return chatIn(repo, replies...)
}

func chatIn(repo gittest.Repo, replies ...reply) *chat {
	return chatWith(repo, workspace.Options{}, replies...)
}

func chatWith(repo gittest.Repo, options workspace.Options, replies ...reply) *chat {
	c := &chat{Repo: repo, replies: replies, space: gittest.Must(workspace.Open(repo.T.Context(), repo.Dir, options))}
	repo.T.Cleanup(c.space.Close)
	c.Conversation = assistant.NewConversation(c.space.AssistantHost())
	server := httptest.NewServer(c)
	repo.T.Cleanup(server.Close)
	address := gittest.Must(llm.ParseAddress(server.URL))
	c.setup = assistant.Setup{
		Model: llm.Model{Address: address, Name: "scripted", Key: "the-key", Stream: true},
		Rules: gittest.Must(workspace.AgentRules(settings.Defaults(), nil)), Budget: assistant.BudgetFor(address, 0),
	}
	return c
}

func (c *chat) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	received := request{Request: r, body: string(gittest.Must(io.ReadAll(r.Body)))}
	_ = json.Unmarshal([]byte(received.body), &received)
	c.mu.Lock()
	answer := c.replies[min(len(c.requests), len(c.replies)-1)]
	c.requests = append(c.requests, received)
	c.mu.Unlock()
	answer(w, received)
}

func (c *chat) received() []request {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.requests
}

func (c *chat) last() request { return c.received()[len(c.received())-1] }

func (c *chat) try(q assistant.Question) assistant.Answer {
	q.ID = cmp.Or(q.ID, rand.Text())
	return c.Ask(c.T.Context(), q, c.setup, func(assistant.Answer) {})
}

func (c *chat) do(q assistant.Question) assistant.Answer {
	c.T.Helper()
	answer := c.try(q)
	if answer.Error != nil {
		c.T.Fatalf("%v\n%s", answer.Error, answer.Error.Detail)
	}
	return answer
}

func said(text string) assistant.Question {
	return assistant.Question{Kind: assistant.Chat, Text: text}
}

func (c *chat) ask(text string) assistant.Answer {
	c.T.Helper()
	return c.do(said(text))
}

func (c *chat) expectError(q assistant.Question, want fault.Code) assistant.Answer {
	c.T.Helper()
	answer := c.try(q)
	if answer.Error == nil || answer.Error.Code != want {
		c.T.Errorf("got %v, want %s", answer.Error, string(want))
	}
	return answer
}

// expectSent checks the last request. A part that starts with ! must be absent.
func (c *chat) expectSent(parts ...string) {
	c.T.Helper()
	for _, part := range parts {
		if text, isBanned := strings.CutPrefix(part, "!"); strings.Contains(c.last().text(), text) == isBanned {
			c.T.Errorf("want %s in:\n%s", part, c.last().text())
		}
	}
}

func lastPart(answer assistant.Answer) assistant.Part { return answer.Parts[len(answer.Parts)-1] }

func hasNotice(answer assistant.Answer, key string) bool {
	return slices.ContainsFunc(answer.Notices, func(notice message.Message) bool { return string(notice.Key) == "assistant."+key })
}

func events(lines ...string) reply {
	return func(w http.ResponseWriter, _ request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for _, line := range lines {
			fmt.Fprintf(w, "%s\n\n", line)
		}
	}
}

func delta(fields string) string { return `data: {"choices":[{"delta":` + fields + `}]}` }

func finish(reason string) string { return `data: {"choices":[{"finish_reason":"` + reason + `"}]}` }

func streams(finishReason string, deltas ...string) reply {
	var lines []string
	for _, fields := range deltas {
		lines = append(lines, delta(fields))
	}
	return events(append(lines, finish(finishReason))...)
}

func says(text string) reply { return streams("stop", fmt.Sprintf(`{"content":%q}`, text)) }

func calls(name, arguments string) reply {
	return streams("tool_calls", fmt.Sprintf(`{"tool_calls":[{"id":"1","function":{"name":%q,"arguments":%q}}]}`, name, arguments))
}

func answers(status int, body string) reply {
	return func(w http.ResponseWriter, _ request) {
		w.Header().Set("Location", "/elsewhere")
		w.Header().Set("Retry-After-Ms", "1")
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// stalls sends some text, and then nothing more.
func stalls(w http.ResponseWriter, r request) {
	events(delta(`{"content":"So far"}`))(w, r)
	_ = http.NewResponseController(w).Flush()
	<-r.Context().Done()
}

// agentWrites saves points around a script, as an agent's hooks do.
func (c *chat) agentWrites(prompt, script string) {
	ctx, points := c.T.Context(), c.space.Points
	before := gittest.Must(points.SaveAutomatically(ctx))
	c.Sh(script)
	gittest.Must(points.SaveAutomatically(ctx))
	call := recovery.Call{Agent: author.Agent{Name: "codex", Prompt: prompt}, After: before.ID, IsOthers: func(git.Path) bool { return false }}
	if err := points.Credit(ctx, call); err != nil {
		c.T.Fatal(err)
	}
}

func wordsOf(answer assistant.Answer) string {
	var words strings.Builder
	for _, part := range answer.Parts {
		words.WriteString(part.Text)
	}
	return words.String()
}

func (c *chat) waiting() []plan.Plan {
	return slices.DeleteFunc(c.space.Plans.List(), func(p plan.Plan) bool { return p.Status != plan.AwaitingApproval })
}

// shop is a clone from a stand-in forge, in one scene of testdata/shop.sh.
func shop(t *testing.T, scene string) (gittest.Repo, forgetest.Site) {
	site := forgetest.GitLab(t, func(forgetest.Exchange) {})
	repo := site.Clone(t, forgetest.Author)
	repo.Sh("SCENE=" + scene + "\n" + string(gittest.Must(os.ReadFile("testdata/shop.sh"))))
	return repo, site
}
