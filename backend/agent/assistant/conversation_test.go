package assistant_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"belay/backend/agent/assistant"
	"belay/backend/agent/policy"
	"belay/backend/agent/tools"
	"belay/backend/fault"
	"belay/backend/gittest"
	"belay/backend/plan"
	"belay/backend/workspace"
)

func TestMain(m *testing.M) { gittest.Main(m) }

// chat is a conversation with a scripted server, which repeats its last reply.
type chat struct {
	*assistant.Conversation
	t        *testing.T
	space    *workspace.Workspace
	server   *httptest.Server
	question assistant.Question
	requests chan string
}

func startChat(t *testing.T, replies ...http.HandlerFunc) *chat {
	t.Helper()
	repo := gittest.WithCommits(t, 3)
	repo.Write("count.txt", "an uncommitted line\n")
	c := &chat{t: t, requests: make(chan string, 100)}
	c.space = gittest.Must(workspace.Open(t.Context(), repo.Dir, workspace.Options{}))
	t.Cleanup(c.space.Close)
	c.Conversation = assistant.NewConversation(c.space.Host(plan.Proposer{Origin: plan.FromAssistant}))
	c.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply := replies[min(len(c.requests), len(replies)-1)]
		c.requests <- fmt.Sprint(r.Header, string(gittest.Must(io.ReadAll(r.Body))))
		reply(w, r)
	}))
	t.Cleanup(c.server.Close)
	c.question = assistant.Question{
		Model: assistant.Model{Address: gittest.Must(assistant.ParseAddress(c.server.URL)), Name: "scripted", Key: "the-key"},
		Rules: tools.Rules{Policy: policy.Policy{ShareContent: true}},
	}
	return c
}

func (c *chat) ask(text string) assistant.Answer {
	c.question.Text = text
	return c.Ask(c.t.Context(), c.question, func(assistant.Answer) {})
}

func (c *chat) lastRequest() (request string) {
	for len(c.requests) > 0 {
		request = <-c.requests
	}
	return request
}

func streams(finishReason string, deltas ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for _, delta := range deltas {
			fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":%s}]}\n\n", delta)
		}
		fmt.Fprintf(w, "data: {\"choices\":[{\"finish_reason\":%q}]}\n\n", finishReason)
	}
}

func says(text string) http.HandlerFunc { return streams("stop", fmt.Sprintf(`{"content":%q}`, text)) }

func calls(name, arguments string) http.HandlerFunc {
	return streams("tool_calls", fmt.Sprintf(`{"tool_calls":[{"id":"1","function":{"name":%q,"arguments":%q}}]}`, name, arguments))
}

func answers(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After-Ms", "1")
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func TestAPlanBecomesACardAndTheModelLearnsHowItEnded(t *testing.T) {
	t.Parallel()
	c := startChat(t, calls("create_operation_plan", `{"action":"reset_hard","target":"HEAD~2"}`), says("Here it is."))
	answer := c.ask("throw away my last two commits")
	if len(answer.Parts) != 3 || !answer.Parts[0].Step.Done || answer.Parts[2].Text != "Here it is." || answer.Error != nil {
		t.Fatalf("got %+v", answer)
	}
	gittest.Must(c.space.Plans.Decline(answer.Parts[1].PlanID, ""))
	c.ask("and now?")
	if request := c.lastRequest(); !strings.Contains(request, "is now: declined") || !strings.Contains(request, "last two commits") {
		t.Errorf("got %s", request)
	}
}

func TestToolCallsAreAssembledHoweverAServerSplitsThem(t *testing.T) {
	t.Parallel()
	const name, start, end = `"name":"get_commit_details"`, `"arguments":"{\"commitId\":`, `"arguments":"\"HEAD\"}"`
	const whole = name + `,"arguments":"{\"commitId\":\"HEAD\"}"`
	for server, parts := range map[string][]string{
		"interleaved by index": {
			`"index":0,"id":"a","function":{` + name + "," + start + `"}`, `"index":1,"id":"b","function":{` + name + "," + start + `"}`,
			`"index":0,"function":{` + end + `}`, `"index":1,"function":{` + end + `}`,
		},
		"one index for all": {`"index":0,"id":"a","function":{` + whole + `}`, `"index":0,"id":"b","function":{` + whole + `}`},
		"no index or id":    {`"function":{` + whole + `}`, `"function":{` + whole + `}`},
	} {
		var deltas []string
		for _, part := range parts {
			deltas = append(deltas, `{"reasoning_content":"r","tool_calls":[{`+part+`}]}`)
		}
		c := startChat(t, streams("stop", deltas...), says("Done."))
		c.ask("look twice")
		if request := c.lastRequest(); strings.Count(request, "Commit 3") != 4 || !strings.Contains(request, `"reasoning_content":"rr`) {
			t.Errorf("%s: got %s", server, request)
		}
	}
}

func TestEachFailureHasItsOwnSentence(t *testing.T) {
	t.Parallel()
	for want, reply := range map[fault.Code]http.HandlerFunc{
		assistant.ErrKeyRefused:   answers(http.StatusUnauthorized, `{"error":{"message":"Bad key the-key"}}`),
		assistant.ErrNotFound:     answers(http.StatusNotFound, "404 page not found"),
		assistant.ErrRateLimited:  answers(http.StatusTooManyRequests, "{}"),
		assistant.ErrRefused:      answers(http.StatusBadRequest, `{"error":"context too long"}`),
		assistant.ErrServerFailed: answers(http.StatusBadGateway, "<html>"),
		assistant.ErrNotAModel:    answers(http.StatusTemporaryRedirect, "<html>Sign in</html>"),
		assistant.ErrCutOff:       streams("", `{"content":"Half"}`),
		assistant.ErrNoAnswer:     says(""),
		assistant.ErrTooManySteps: calls("get_repository_status", ""),
	} {
		if got := startChat(t, reply).ask("hello").Error; got == nil || got.Code != want || strings.Contains(got.Detail, "the-key") {
			t.Errorf("got %#v, want %#v", got, want)
		}
	}
}

func TestAServerThatIsDownIsNamed(t *testing.T) {
	t.Parallel()
	c := startChat(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	if err := c.question.Model.Test(t.Context()); !errors.Is(err, assistant.ErrUnreachable) {
		t.Errorf("got %v", err)
	}
}

func TestStopKeepsWhatWasSaid(t *testing.T) {
	t.Parallel()
	c := startChat(t, func(w http.ResponseWriter, r *http.Request) {
		streams("", `{"content":"So far"}`)(w, r)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	ctx, stop := context.WithCancel(t.Context())
	answer := c.Ask(ctx, c.question, func(assistant.Answer) { stop() })
	if answer.Parts[0].Text != "So far" || answer.Error.Code != fault.Cancelled {
		t.Errorf("got %+v", answer)
	}
}

func TestSwitchingSharingOffForgetsWhatWasRead(t *testing.T) {
	t.Parallel()
	c := startChat(t, calls("get_diff", `{"filePath":"count.txt"}`), says("Read."))
	c.ask("read it")
	c.question.Rules.Policy.ShareContent = false
	c.ask("again")
	if request := c.lastRequest(); strings.Contains(request, "an uncommitted line") {
		t.Errorf("got %s", request)
	}
}

func TestTheEnvironmentsKeyIsNeverSent(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "for-another-server")
	c := startChat(t, says("Hello."))
	c.question.Model.Key = ""
	c.ask("hello")
	if request := c.lastRequest(); request == "" || strings.Contains(request, "Authorization") {
		t.Errorf("got %q", request)
	}
}
