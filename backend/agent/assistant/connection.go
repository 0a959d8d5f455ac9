package assistant

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"belay/backend/agent/llm"
	"belay/backend/agent/tools"
)

// Test shows that the address, the key and the name all work, and reports whether the model uses
// tools well: it must turn one everyday request into the right plan. It sends nothing of a repository.
func Test(ctx context.Context, model llm.Model) (usesTools bool, err error) {
	e := exchange{
		Conversation: new(Conversation),
		Setup:        Setup{Model: model, Budget: BudgetFor(model.Address, roomyContext-1)},
		output:       &answerBuilder{publish: func(Answer) {}},
	}
	offered := slices.DeleteFunc(e.table().Tools(), func(tool tools.Tool) bool { return tool.Name != tools.CreatePlanName })
	compose := func(int) ([]llm.Message, error) {
		return []llm.Message{
			{Role: "system", Content: prompt("test")},
			{Role: "user", Content: "Take back my last two commits, but keep what they changed."},
		}, nil
	}
	said, err := e.complete(ctx, request{compose: compose, tools: offered})
	if errors.Is(err, errNoTools) {
		_, err = e.complete(ctx, request{compose: compose})
	}
	if errors.Is(err, llm.ErrLooping) {
		err = nil // it did answer
	}
	return slices.ContainsFunc(withCallsFromText(said, offered).ToolCalls, takesBackTwo), err
}

func takesBackTwo(call llm.ToolCall) bool {
	var args struct{ Action, Target string }
	_ = json.Unmarshal([]byte(call.Function.Arguments), &args) // it is then wrong
	keepsChanges := args.Action == "reset_soft" || args.Action == "reset_mixed"
	return keepsChanges && (args.Target == "HEAD~2" || args.Target == "HEAD^^")
}
