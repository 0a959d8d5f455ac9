package assistant

import "belay/backend/fault"

// Ways in which an answer fails, besides those of its server.
const (
	ErrNotConnected fault.Code = "model_not_connected"
	ErrNoRoom       fault.Code = "model_no_room"
	ErrOutOfTime    fault.Code = "model_out_of_time"
	ErrNoAnswer     fault.Code = "model_no_answer"
	ErrTooManyCalls fault.Code = "model_too_many_steps"
	ErrBusy         fault.Code = "assistant_busy"
	ErrTooLong      fault.Code = "question_too_long"
)
