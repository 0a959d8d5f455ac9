package assistant

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"belay/backend/agent/arguments"
	"belay/backend/agent/llm"
	"belay/backend/agent/tools"
)

// The chat's ways to two quick actions. They belong to the window, and so are not in the table.
const (
	draftName  = "draft_commit_message"
	recentName = "summarise_recent_work"
)

// timeLayout is how a model is told the time, and gives one. It is the user's local time.
const timeLayout = "2006-01-02 15:04"

type recentArgs struct {
	Since string `json:"since"`
}

var ownTools = sync.OnceValue(func() []tools.Tool {
	return []tools.Tool{{
		Name:        draftName,
		Schema:      arguments.For[struct{}](nil).Schema,
		Description: "Writes a commit message for the checked changes, and shows it to the user. It does not commit.",
	}, {
		Name:        recentName,
		Schema:      arguments.For[recentArgs](nil).Schema,
		Description: "Tells the user what agents have edited since a time, as YYYY-MM-DD HH:MM.",
	}}
})

func isOwnTool(name string) bool { return name == draftName || name == recentName }

// callOwnTool returns what the user was told.
func (e *exchange) callOwnTool(ctx context.Context, called llm.Function) (string, error) {
	if called.Name == draftName {
		return e.showDraft(ctx, e.question.Text)
	}
	var args recentArgs
	_ = json.Unmarshal([]byte(called.Arguments), &args) // the time is then missing
	since, err := time.ParseInLocation(timeLayout, args.Since, time.Local)
	if err != nil {
		since = time.Now().AddDate(0, 0, -1) // the answer says which time it goes by
	}
	b := briefing{task: e.taskOfAnswering()}
	if err := e.addRecentWork(ctx, &b, since); err != nil {
		return "", err
	}
	return e.askOnce(ctx, b, e.output.text())
}
