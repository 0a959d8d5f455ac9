package llm

import (
	"io"
	"net/http"
	"regexp"
	"strings"

	"belay/backend/fault"
)

// Ways in which asking a model fails.
const (
	ErrUnreachable  fault.Code = "model_unreachable"
	ErrKeyRefused   fault.Code = "model_key_refused"
	ErrNoCredit     fault.Code = "model_no_credit"
	ErrNotFound     fault.Code = "model_not_found"
	ErrRateLimited  fault.Code = "model_rate_limited"
	ErrRefused      fault.Code = "model_refused"
	ErrServerFailed fault.Code = "model_server_failed"
	ErrNotAModel    fault.Code = "model_not_a_model"
	ErrCutOff       fault.Code = "model_cut_off"
	ErrMidStream    fault.Code = "model_failed_mid_stream"
	ErrOverflow     fault.Code = "model_overflow"
	ErrOutOfRoom    fault.Code = "model_out_of_room"
	ErrLooping      fault.Code = "model_looping"
	ErrStalled      fault.Code = "model_stalled"
)

const maxDetailBytes = 4000

// Servers give these causes under statuses that also mean other things.
var (
	badKey   = regexp.MustCompile(`(?i)API_KEY_INVALID|(invalid|incorrect|valid) api.key|api.key (is )?(not valid|invalid|expired)`)
	noCredit = regexp.MustCompile(`(?i)insufficient.(quota|balance|credit)|credit balance|arrearage`)
	overflow = regexp.MustCompile(`(?i)exceed_context_size|context.(length|window|size)|too many tokens|maximum number of tokens|prompt is too long`)
)

// explain finds the cause of the library's error, which itself has only the status.
func (m Model) explain(last attempt, err error) error {
	if last.response == nil {
		return ErrUnreachable.With("host", m.Address.Host()).Detailed(m.withoutKey(err.Error()))
	}
	body, _ := io.ReadAll(last.response.Body) // the status says enough without it
	status := last.response.StatusCode
	cause := causeOf(status, body).With("host", m.Address.Host(), "model", m.Name, "status", status)
	return cause.Detailed(m.withoutKey(string(body)))
}

func causeOf(status int, body []byte) fault.Code {
	switch {
	case status == http.StatusPaymentRequired, noCredit.Match(body):
		return ErrNoCredit
	case status == http.StatusUnauthorized, status == http.StatusForbidden, badKey.Match(body):
		return ErrKeyRefused
	case status == http.StatusNotFound:
		return ErrNotFound
	case status == http.StatusTooManyRequests:
		return ErrRateLimited
	case overflow.Match(body):
		return ErrOverflow
	case status >= http.StatusInternalServerError:
		return ErrServerFailed
	}
	return ErrRefused
}

// withoutKey prepares a server's words for the screen. Some repeat the key.
func (m Model) withoutKey(text string) string {
	if m.Key != "" {
		text = strings.ReplaceAll(text, m.Key, "[key]")
	}
	return text[:min(len(text), maxDetailBytes)]
}
