package tools

import (
	"encoding/json"
	"strings"

	"belay/backend/agent/gitcall"
	"belay/backend/agent/policy"
	"belay/backend/fault"
	"belay/backend/plan"
)

// Reply is how a call ended.
type Reply struct {
	// Value is what the model is told, whether or not the call failed.
	Value any
	// Err is for the user's eyes: its detail may quote a file.
	Err *fault.Error
}

// Failure is the value of a call that failed. Its message says how to recover.
type Failure struct {
	Status  string     `json:"status"`
	Code    fault.Code `json:"code"`
	Message string     `json:"message"`
}

// gitFailure also has the fields that every result of the git tool has.
type gitFailure struct {
	Failure
	Output   string `json:"output"`
	ExitCode int    `json:"exitCode"`
}

// maxEchoed is how much of a bad argument a failure repeats, in characters.
const maxEchoed = 600

// Refuse is the reply of a tool that failed.
func Refuse(tool string, err error) Reply {
	cause := fault.From(err)
	sentence := cause.Message
	sentence.Values = map[string]string{}
	for name, value := range cause.Message.Values {
		sentence.Values[name] = cut(policy.Redact(cut(value, maxTextLength)), maxEchoed)
	}
	failure := Failure{Status: "error", Code: cause.Code, Message: sentence.String()}
	if tool != gitName {
		return Reply{Value: failure, Err: cause}
	}
	return Reply{Value: gitFailure{Failure: failure, Output: failure.Message, ExitCode: 1}, Err: cause}
}

// JSON writes the value as one object.
func (r Reply) JSON() string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // a patch should read as it is written
	if err := encoder.Encode(r.Value); err != nil {
		return Refuse("", err).JSON()
	}
	return strings.TrimSpace(text.String())
}

// PlanID is that of the plan that the reply is about, if any.
func (r Reply) PlanID() plan.ID {
	switch value := r.Value.(type) {
	case planResult:
		return value.PlanID
	case gitcall.Result:
		return plan.ID(value.PlanID)
	}
	return ""
}
