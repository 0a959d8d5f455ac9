package assistant

import (
	"io"
	"net/http"
	"strings"

	"belay/backend/fault"
)

// Ways in which asking a model fails.
const (
	ErrNotConnected fault.Code = "model_not_connected"
	ErrUnreachable  fault.Code = "model_unreachable"
	ErrKeyRefused   fault.Code = "model_key_refused"
	ErrNotFound     fault.Code = "model_not_found"
	ErrRateLimited  fault.Code = "model_rate_limited"
	ErrRefused      fault.Code = "model_refused"
	ErrServerFailed fault.Code = "model_server_failed"
	ErrNotAModel    fault.Code = "model_not_a_model"
	ErrCutOff       fault.Code = "model_cut_off"
	ErrMidStream    fault.Code = "model_failed_mid_stream"
	ErrOverflow     fault.Code = "model_overflow"
	ErrNoRoom       fault.Code = "model_no_room"
	ErrOutOfRoom    fault.Code = "model_out_of_room"
	ErrOutOfTime    fault.Code = "model_out_of_time"
	ErrLooping      fault.Code = "model_looping"
	ErrStalled      fault.Code = "model_stalled"
	ErrNoAnswer     fault.Code = "model_no_answer"
	ErrTooManyCalls fault.Code = "model_too_many_steps"
	ErrBusy         fault.Code = "assistant_busy"
	ErrTooLong      fault.Code = "question_too_long"
)

const maxDetailBytes = 4000

// explain turns a refusal into a cause.
func (m Model) explain(refusal *http.Response) error {
	body, _ := io.ReadAll(refusal.Body) // the status says enough without it
	code := ErrRefused
	status := refusal.StatusCode
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		code = ErrKeyRefused
	case status == http.StatusNotFound:
		code = ErrNotFound
	case status == http.StatusTooManyRequests:
		code = ErrRateLimited
	case overflow.Match(body):
		code = ErrOverflow
	case status >= http.StatusInternalServerError:
		code = ErrServerFailed
	}
	cause := code.With("host", m.Address.Host(), "model", m.Name, "status", status)
	return cause.Detailed(m.withoutKey(string(body)))
}

// withoutKey prepares a server's words for the screen. Some repeat the key.
func (m Model) withoutKey(text string) string {
	if m.Key != "" {
		text = strings.ReplaceAll(text, m.Key, "[key]")
	}
	return text[:min(len(text), maxDetailBytes)]
}
