package plan

// Origin is the kind of proposer.
type Origin string

// The origins.
const (
	FromUser        Origin = "user"
	FromCommandLine Origin = "cli"
	FromAssistant   Origin = "assistant"
	FromMCP         Origin = "mcp"
	// FromProgram is a governed git command.
	FromProgram Origin = "program"
)

// IsAgent reports whether a model may be asking.
func (o Origin) IsAgent() bool { return o != FromUser && o != FromCommandLine }

// Proposer is who asks.
type Proposer struct {
	Origin Origin `json:"origin"`
	// Client is what an MCP client calls itself. Nothing vouches for it.
	Client string `json:"client,omitempty"`
}
