// Package author remembers what outside agents are doing, so that a point can say who
// made its edits.
package author

// Agent is a tool call of an outside agent, as far as it is known.
type Agent struct {
	Name    string `json:"name"`
	Session string `json:"session,omitempty"`
	// Prompt is what the person had asked for.
	Prompt string `json:"prompt,omitempty"`
	// Command is what it ran, if the tool was a shell.
	Command string `json:"command,omitempty"`
	Tool    string `json:"tool,omitempty"`
	// Turn is the same for all the calls that answer one prompt.
	Turn string `json:"turn,omitempty"`
}

// TurnOf is empty for no agent.
func TurnOf(agent *Agent) string {
	if agent == nil {
		return ""
	}
	return agent.Turn
}
