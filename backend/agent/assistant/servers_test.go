package assistant_test

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"belay/backend/agent/assistant"
	"belay/backend/agent/llm"
	"belay/backend/fault"
	"belay/backend/git/gittest"
)

// server calls a tool twice in its own manner, and refuses what the real one would.
type server struct {
	call    reply
	refusal func(request) string
}

func (s server) serve(w http.ResponseWriter, r request) {
	switch {
	case s.refusal != nil && s.refusal(r) != "":
		answers(http.StatusBadRequest, s.refusal(r))(w, r)
	case r.Messages[len(r.Messages)-1]["role"] == "tool":
		says("Done.")(w, r)
	default:
		s.call(w, r)
	}
}

func refusesIf(pattern, reason string) func(request) string {
	return func(r request) string {
		if regexp.MustCompile(pattern).MatchString(r.body) {
			return reason
		}
		return ""
	}
}

// wantsBack refuses a tool turn that has lost some text.
func wantsBack(text, reason string) func(request) string {
	return func(r request) string {
		if strings.Contains(r.body, `"tool_calls"`) && !strings.Contains(r.body, text) {
			return reason
		}
		return ""
	}
}

func TestEachServersManner(t *testing.T) {
	t.Parallel()
	const name, start, end = `"name":"get_commit_details"`, `"arguments":"{\"commitId\":"`, `"arguments":"\"HEAD\"}"`
	const function = `{` + name + `,"arguments":{"commitId":"HEAD"}}`
	const whole = `"function":{` + name + `,"arguments":"{\"commitId\":\"HEAD\"}"}`
	call := func(fields string) string { return `{"tool_calls":[{` + fields + `}]}` }
	first, second := call(`"index":0,"id":"a",`+whole), call(`"index":1,"id":"b",`+whole)
	usual := streams("tool_calls", first, second)
	const noReasoning = "The reasoning_content in the thinking mode must be passed back"
	for manner, s := range map[string]server{
		"OpenAI refuses a limit and a temperature": {usual, refusesIf(`"(max_tokens|temperature)"`, "Unsupported parameter")},
		"OpenAI takes tools only without reasoning": {usual, func(r request) string {
			if strings.Contains(r.body, `"reasoning_effort":"none"`) {
				return ""
			}
			return "Function tools with reasoning_effort are not supported. Set reasoning_effort to 'none'."
		}},
		"DeepSeek wants its reasoning back": {
			streams("tool_calls", `{"reasoning_content":"Let "}`, `{"reasoning_content":"me"}`, first, second), wantsBack(`"reasoning_content":"Let me"`, "Lost"),
		},
		"DeepSeek wants it even when empty":   {streams("tool_calls", `{"reasoning_content":""}`, first, second), wantsBack(`"reasoning_content":""`, "Lost")},
		"DeepSeek wants it when it sent none": {usual, wantsBack(`"reasoning_content":""`, noReasoning)},
		"Qwen interleaves, with empty ids and a usage chunk": {call: events(
			delta(call(`"index":0,"id":"a","function":{`+name+`,`+start+`}`)), delta(call(`"index":1,"id":"b","function":{`+name+`,`+start+`}`)),
			delta(call(`"index":0,"id":"","function":{`+end+`}`)), delta(call(`"index":1,"id":"","function":{`+end+`}`)),
			finish("tool_calls"), `data: {"choices":[],"usage":{}}`, "data: [DONE]")},
		"Gemini has no index, and wants its signature back": {
			streams("stop", call(`"id":"a","extra_content":{"google":{"thought_signature":"s"}},`+whole), call(`"id":"b",`+whole)),
			wantsBack(`"extra_content":{"google":{"thought_signature":"s"}}`, "Missing a thought signature"),
		},
		"Gemini refuses a rich schema":   {usual, refusesIf(`"type":\[|additionalProperties|\$ref`, "Invalid JSON payload")},
		"Ollama gives each call index 0": {call: streams("stop", `{"reasoning":"Hmm"}`, first, call(`"index":0,"id":"b",`+whole))},
		"Ollama gives no id":             {streams("stop", call(`"function":`+function), call(`"function":`+function)), refusesIf(`"id":""`, "No id")},
		"LM Studio wants properties": {usual, func(r request) string {
			if strings.Count(r.body, `"type":"object"`) == strings.Count(r.body, `"properties":`) {
				return ""
			}
			return "properties: Required"
		}},
		"llama.cpp returns calls as tagged text": {call: says("<tool_call>" + function + "</tool_call>\n<tool_call>" + function + "</tool_call>")},
		"llama.cpp returns calls as fenced text": {call: says("```json\n[" + function + "," + function + "]\n```")},
		"OpenRouter sends comments, and wants its details back": {
			events(": OPENROUTER PROCESSING", delta(`{"reasoning_details":[{"data":"d"}]}`), delta(first), ": again", delta(second), "data: [DONE]"),
			wantsBack(`"reasoning_details":[{"data":"d"}]`, "Lost"),
		},
		"a plain answer to a request for a stream": {call: answers(http.StatusOK, `{"choices":[{"message":{"content":null,"tool_calls":[{"id":"a",`+whole+`},{"id":"b",`+whole+`}]}}]}`)},
	} {
		t.Run(manner, func(t *testing.T) {
			t.Parallel()
			c := startChat(t, s.serve)
			if answer := c.ask("look twice"); len(answer.Parts) != 3 || lastPart(answer).Text != "Done." || strings.Count(c.last().text(), `"subject":"Commit 3"`) != 2 {
				t.Errorf("got %+v after %s", answer.Parts, c.last().text())
			}
		})
	}
}

func TestRequestsFitASmallContext(t *testing.T) {
	t.Parallel()
	// A token is never shorter than this server's, in English.
	tokens := func(r request) int { return len(r.body) / 4 }
	for name, test := range map[string]struct {
		budget   assistant.Budget
		overflow reply
	}{
		"Ollama would drop the start in silence": {assistant.BudgetFor(gittest.Must(llm.ParseAddress("localhost:11434")), 0), says("Forgot.")},
		"llama.cpp names its size": {
			assistant.BudgetFor(llm.Address{}, 0), answers(http.StatusBadRequest, `{"error":{"type":"exceed_context_size_error","n_ctx":4096}}`),
		},
	} {
		c := startChat(t, calls("read_file", `{"filePath":"count.txt"}`), func(w http.ResponseWriter, r request) {
			if tokens(r) > 4096 {
				test.overflow(w, r)
			} else {
				says("Fits.")(w, r)
			}
		})
		c.setup.Budget = test.budget
		c.Write("count.txt", strings.Repeat("a line of some length\n", 2000))
		if answer := c.ask("read it"); lastPart(answer).Text != "Fits." || !hasNotice(answer, "trimmed") {
			t.Errorf("%s: got %+v", name, answer.Parts)
		}
		if answer := c.do(assistant.Question{Kind: assistant.CommitMessage}); lastPart(answer).Draft.Summary != "Fits." || fmt.Sprint(answer.LeftOut) != "[{count.txt cut}]" {
			t.Errorf("%s: got %+v", name, answer)
		}
	}
}

func TestLMStudioWithoutV1IsToldOfTheURL(t *testing.T) {
	t.Parallel()
	c := startChat(t, answers(http.StatusOK, `{"error":"Unexpected endpoint or method."}`))
	c.expectError(said("hello"), llm.ErrNotAModel)
	if _, err := c.setup.Model.ListModels(t.Context()); !errors.Is(err, llm.ErrNotAModel) {
		t.Errorf("got %v", err)
	}
}

func TestStreamingCanBeSwitchedOff(t *testing.T) {
	t.Parallel()
	c := startChat(t, server{answers(http.StatusOK, `{"choices":[{"message":{"content":"Whole."}}]}`), refusesIf(`"stream":true`, "No streams")}.serve)
	if c.setup.Model.Stream = false; lastPart(c.ask("hello")).Text != "Whole." {
		t.Error("no answer")
	}
}

func TestTheTestReportsWhetherToolsAreUsedWell(t *testing.T) {
	t.Parallel()
	noTools := server{says("I have none."), refusesIf(`"tools"`, `{"error":{"message":"tiny does not support tools"}}`)}.serve
	for i, reply := range []reply{
		calls("create_operation_plan", `{"action":"reset_soft","target":"HEAD~2"}`),
		calls("create_operation_plan", `{"action":"reset_hard","target":"HEAD~2"}`),
		says("I have taken them back."),
		noTools,
	} {
		if usesTools := gittest.Must(assistant.Test(t.Context(), startChat(t, reply).setup.Model)); usesTools != (i == 0) {
			t.Errorf("server %d: got %t", i, usesTools)
		}
	}
}

func TestABusyServerIsTriedAgainWhenItSays(t *testing.T) {
	t.Parallel()
	c := startChat(t, answers(http.StatusTooManyRequests, "{}"), answers(http.StatusServiceUnavailable, "<html>"), says("Hello."))
	var wasTold bool
	answer := c.Ask(t.Context(), said("hello"), c.setup, func(answer assistant.Answer) { wasTold = wasTold || answer.Waiting != nil })
	if answer.Error != nil || lastPart(answer).Text != "Hello." || !wasTold || answer.Waiting != nil {
		t.Errorf("told: %t, got %+v", wasTold, answer)
	}

	c = startChat(t, func(w http.ResponseWriter, _ request) {
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	if c.expectError(said("hello"), llm.ErrRateLimited); len(c.received()) != 1 {
		t.Error("it did not wait as long as it was told to")
	}
}

func TestABadKeyAndNoCreditAreKnownUnderAnyStatus(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		status int
		body   string
		want   fault.Code
	}{
		{http.StatusBadRequest, `[{"error":{"message":"API key not valid. Please pass a valid API key."}}]`, llm.ErrKeyRefused},
		{http.StatusPaymentRequired, `{"error":{"message":"Pay"}}`, llm.ErrNoCredit},
		{http.StatusBadRequest, `{"error":{"message":"Your credit balance is too low"}}`, llm.ErrNoCredit},
		{http.StatusTooManyRequests, `{"error":{"code":"insufficient_quota"}}`, llm.ErrNoCredit},
	} {
		startChat(t, answers(test.status, test.body)).expectError(said("hello"), test.want)
	}
}

func TestAModelThatTakesToolsOnlyInTheResponsesAPI(t *testing.T) {
	t.Parallel()
	const reasoning = `{"type":"reasoning","id":"r","summary":[],"encrypted_content":"sealed"}`
	const call = `{"type":"function_call","call_id":"a","name":"get_commit_details","arguments":"{\"commitId\":\"HEAD\"}"}`
	const completed = `data: {"type":"response.completed","response":{"status":"completed"}}`
	item := func(item string) string { return `data: {"type":"response.output_item.done","item":` + item + `}` }
	words := func(text string) string { return `data: {"type":"response.output_text.delta","delta":"` + text + `"}` }
	for _, test := range []struct {
		stream     bool
		call, done reply
	}{
		{true, events(item(reasoning), item(call), completed), events(words("Do"), words("ne."), completed)},
		{
			false,
			answers(http.StatusOK, `{"status":"completed","output":[`+reasoning+`,`+call+`]}`),
			answers(http.StatusOK, `{"status":"completed","output":[{"type":"message","content":[{"type":"output_text","text":"Done."}]}]}`),
		},
	} {
		refusal := answers(http.StatusBadRequest, `{"error":{"message":"Function tools with reasoning_effort are not supported. Use /v1/responses."}}`)
		c := startChat(t, refusal, test.call, test.done, events(words("So far")))
		c.setup.Model.Stream = test.stream
		if answer := c.ask("look"); lastPart(answer).Text != "Done." || c.last().URL.Path != "/responses" || answer.Sent[2] != c.last().body {
			t.Errorf("got %+v from %s", answer.Parts, c.last().URL)
		}
		for _, want := range []string{reasoning, `"store":false`, `"call_id":"a"`, `"function_call_output"`, "Commit 3", `"strict":false`, `"commitId":{`} {
			if !strings.Contains(c.last().body, want) {
				t.Errorf("%s is not in %s", want, c.last().body)
			}
		}
		if c.expectError(said("more"), llm.ErrCutOff); strings.Contains(c.last().body, "sealed") {
			t.Error("the reasoning for an earlier question was sent")
		}
	}
}

func TestAnOlderAddressOfAzureGetsItsVersionAndItsKey(t *testing.T) {
	t.Parallel()
	c := startChat(t, says("Hello."))
	c.setup.Model.Address = gittest.Must(llm.ParseAddress(c.setup.Model.Address.String() + "/deployments/a/chat/completions?api-version=2024-10-21"))
	c.ask("hello")
	if got := c.last(); got.URL.String() != "/deployments/a/chat/completions?api-version=2024-10-21" || got.Header.Get("Api-Key") != "the-key" {
		t.Errorf("got %s with %v", got.URL, got.Header)
	}
}
