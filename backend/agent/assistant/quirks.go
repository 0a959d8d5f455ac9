package assistant

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"belay/backend/fault"
)

// quirks are what one server has said, by refusing a request, that it wants.
type quirks struct {
	of Model
	// noReasoning is for OpenAI's models that take tools only with reasoning off.
	noReasoning bool
	// alwaysReasoning is for DeepSeek, which wants the field on every tool turn.
	alwaysReasoning bool
	noTools         bool
	contextTokens   int
}

var (
	overflow     = regexp.MustCompile(`(?i)exceed_context_size|context.(length|window|size)|too many tokens|maximum number of tokens`)
	statedSize   = regexp.MustCompile(`(?i)(?:"n_ctx":|context length (?:is|of only))\s*(\d+)`)
	toolsRefused = regexp.MustCompile(`(?i)(not support|unsupported).{0,30}(tool|function)|(tool|function).{0,40}(not supported|requires --)|no endpoints.{0,30}tool`)
)

// learn reports whether a refusal has taught it something new. size is the context
// that the request was made to fit.
func (q *quirks) learn(err error, req request, size int) bool {
	refusal := fault.From(err)
	before := *q
	if !slices.Contains([]fault.Code{ErrRefused, ErrOverflow, ErrNotFound, ErrServerFailed}, refusal.Code) {
		return false
	}
	text := refusal.Detail
	switch {
	case refusal.Code == ErrOverflow:
		// If the size was right, then this model's tokens are shorter than was thought.
		refused := min(size, tokensIn(req)*6/5)
		q.contextTokens = refused * 3 / 4
		if stated := statedSize.FindStringSubmatch(text); stated != nil {
			if tokens, _ := strconv.Atoi(stated[1]); tokens < refused {
				q.contextTokens = tokens
			}
		}
	case strings.Contains(text, "reasoning_effort"):
		q.noReasoning = true
	case strings.Contains(text, "reasoning_content"):
		q.alwaysReasoning = true
	case len(req.Tools) > 0 && toolsRefused.MatchString(text):
		q.noTools = true
	}
	return *q != before
}

func (q *quirks) apply(req request) request {
	if q.noReasoning && len(req.Tools) > 0 {
		req.ReasoningEffort = "none"
	}
	for i, message := range req.Messages {
		if q.alwaysReasoning && message.Role == "assistant" && message.ReasoningContent == nil {
			req.Messages[i].ReasoningContent = new("")
		}
	}
	return req
}
