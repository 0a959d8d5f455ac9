package llm

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"belay/backend/fault"
)

// Quirks are what one server has said, by refusing a request, that it wants.
type Quirks struct {
	// NoTools is set if it must be offered none.
	NoTools bool
	// ContextTokens is how much fits, if a request has not.
	ContextTokens int

	// needsResponses and noReasoning are for OpenAI's models that take no tools in a chat
	// completion, or only with reasoning off.
	needsResponses, noReasoning bool
	// alwaysReasoning is for DeepSeek, which wants the field on every tool turn.
	alwaysReasoning bool
	// noSettings is set if a form must come with no settings, such as a temperature, and
	// noForms if it must be left to the prompt.
	noSettings, noForms bool
}

var (
	statedSize   = regexp.MustCompile(`(?i)(?:"n_ctx":|context length (?:is|of only))\s*(\d+)`)
	toolsRefused = regexp.MustCompile(`(?i)(not support|unsupported).{0,30}(tool|function)|(tool|function).{0,40}(not supported|requires --)|no endpoints.{0,30}tool`)
)

// Learn reports whether the refusal of a request has taught it something new. needed is the
// context that the request was thought to need.
func (q *Quirks) Learn(err error, req Request, needed int) bool {
	refusal := fault.From(err)
	if !slices.Contains([]fault.Code{ErrRefused, ErrOverflow, ErrNotFound, ErrServerFailed}, refusal.Code) {
		return false
	}
	before := *q
	text := refusal.Detail
	switch {
	case refusal.Code == ErrOverflow:
		q.ContextTokens = sizeAfterOverflow(text, needed)
	case strings.Contains(text, "v1/responses"):
		q.needsResponses = true
	case strings.Contains(text, "reasoning_content"):
		q.alwaysReasoning = true
	case req.Form != nil && refusal.Code == ErrRefused:
		// Servers word this in too many ways, so one thing is given up after the other.
		q.noForms = q.noSettings
		q.noSettings = true
	case strings.Contains(text, "reasoning_effort"):
		q.needsResponses = q.needsResponses || q.noReasoning
		q.noReasoning = true
	case len(req.Tools) > 0 && toolsRefused.MatchString(text):
		q.NoTools = true
	}
	return *q != before
}

func sizeAfterOverflow(refusal string, needed int) int {
	if stated := statedSize.FindStringSubmatch(refusal); stated != nil {
		if tokens, _ := strconv.Atoi(stated[1]); tokens < needed {
			return tokens
		}
	}
	// The size was right, so this model's tokens are shorter than was thought.
	return needed * 3 / 4
}
