package hook

import (
	"encoding/json"
	"io"
	"strings"

	"belay/backend/review/record"
)

// MaxReply is how many characters of added text every agent takes.
const MaxReply = 10_000

// Listens reports whether the agent would read a reply to the event.
func (e Event) Listens() bool { return e.reply("") != nil }

// Reply gives the agent some text. At the end of a turn, that makes it go on.
func (e Event) Reply(output io.Writer, text string) error {
	return json.NewEncoder(output).Encode(e.reply(text))
}

func (e Event) reply(text string) object {
	switch {
	case e.isDeaf:
		return nil
	case e.Agent == "cursor" && e.Moment == TurnEnded:
		return object{"followup_message": text}
	case e.Agent == "cursor" && strings.EqualFold(e.Name, "postToolUse"):
		return object{"additional_context": text}
	case e.Agent == "cursor":
		return nil
	case e.Agent == "gemini" && e.Moment == TurnEnded:
		return object{"decision": "deny", "reason": text}
	case e.Moment == TurnEnded:
		return object{"decision": "block", "reason": text}
	case e.Moment == AfterTool, e.Moment == Prompted:
		return object{"hookSpecificOutput": object{"hookEventName": e.Name, "additionalContext": text}}
	}
	return nil
}

// Activity is what the agent is doing after the event. It is empty if that cannot be told.
func (e Event) Activity() record.Activity {
	switch e.Moment {
	case Prompted, BeforeTool, AfterTool:
		return record.Working
	case Asking:
		return record.Waiting
	case TurnEnded:
		return record.Done
	}
	return ""
}
