package plan

import (
	"encoding/json"
	"maps"

	"belay/backend/git"
)

// Action names an operation. The names are public: agents and scripts send them.
type Action string

// Args are an action's arguments, by their names in JSON. A value has the type that
// the action declares, or is anything whose JSON fits that type.
type Args map[string]any

// Request asks for one action, or for several steps. In JSON, the arguments stand
// beside its own fields.
type Request struct {
	// Action is empty if there are Steps.
	Action Action    `json:"action,omitempty"`
	Args   Args      `json:"-"`
	Steps  []Request `json:"-"`
	// Branch, if set, is the one that was checked out when the request was made, or
	// "HEAD" if none was. The request is refused on any other.
	Branch string `json:"branch,omitempty"`
	// Reason is the proposer's own words. It decides nothing.
	Reason string `json:"reason,omitempty"`
}

// NewRequest asks for an action with these arguments.
func NewRequest(action Action, args Args) Request { return Request{Action: action, Args: args} }

// With returns the request with one argument replaced. It leaves the request itself as it is.
func (r Request) With(name string, value any) Request {
	args := Args{}
	maps.Copy(args, r.Args)
	args[name] = value
	r.Args = args
	return r
}

// MarshalJSON implements [json.Marshaler].
func (r Request) MarshalJSON() ([]byte, error) {
	fields := map[string]any{}
	maps.Copy(fields, r.Args)
	if len(r.Steps) > 0 {
		fields["steps"] = r.Steps
	}
	for name, value := range map[string]string{"action": string(r.Action), "branch": r.Branch, "reason": r.Reason} {
		if value != "" {
			fields[name] = value
		}
	}
	return json.Marshal(fields)
}

// UnmarshalJSON implements [json.Unmarshaler]. Beside an action, "steps" is an
// argument like any other.
func (r *Request) UnmarshalJSON(text []byte) error {
	var own struct {
		Action         Action
		Branch, Reason string
		Steps          json.RawMessage
	}
	if err := json.Unmarshal(text, &own); err != nil {
		return err
	}
	*r = Request{Action: own.Action, Branch: own.Branch, Reason: own.Reason}
	if err := json.Unmarshal(text, &r.Args); err != nil {
		return err
	}
	delete(r.Args, "action")
	delete(r.Args, "branch")
	delete(r.Args, "reason")
	if own.Action != "" || own.Steps == nil {
		return nil
	}
	delete(r.Args, "steps")
	return json.Unmarshal(own.Steps, &r.Steps)
}

// Edits are what the user can change in a preview. What is absent stays.
type Edits struct {
	// Choices ticks or unticks [Preview.Options], by key.
	Choices map[git.Path]bool `json:"choices,omitempty"`
	// Messages replace [Preview.Messages], in order.
	Messages []string `json:"messages,omitempty"`
}

// IfUncommitted makes an operation treat uncommitted work as git does, without
// and with --force.
type IfUncommitted string

// With neither, the preview says what becomes of the work.
const (
	Refuse    IfUncommitted = "refuse"
	Overwrite IfUncommitted = "overwrite"
)

// CommitPart is one commit of a series.
type CommitPart struct {
	Message string     `json:"message"`
	Paths   []git.Path `json:"paths"`
}
