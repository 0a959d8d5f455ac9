package tools

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"belay/backend/agent/feedback"
	"belay/backend/agent/policy"
	"belay/backend/fault"
)

// ErrLongLabel refuses a label that no list could show.
const ErrLongLabel fault.Code = "label_too_long"

const maxLabelLength = 200

// reviewTools are for the agent whose work is reviewed.
func reviewTools() []Tool {
	recording := []Tool{
		define("reply_to_review", "Answers one of the user's threads. Only they can resolve it.", replyToReview),
		define("request_review", "Tells the user that your work is ready for them to review.", requestReview),
		define("save_checkpoint", "Saves a recovery point of this worktree, as before a risky step.", saveCheckpoint),
	}
	for i := range recording {
		recording[i].Records = true
	}
	reading := define("get_review", "The user's comments on your work that are not resolved.", getReview)
	return append(recording, reading)
}

type reviewArgs struct {
	WaitSeconds uint `json:"waitSeconds,omitempty" jsonschema:"how long to wait for one to answer, at most 50"`
	skipArg
}

type reviewResult struct {
	Threads   []feedback.Thread `json:"threads"`
	Truncated bool              `json:"truncated"`
}

func getReview(ctx context.Context, t Table, args reviewArgs) (result reviewResult, _ error) {
	threads, err := t.Host.OpenThreads(ctx)
	needsAnswer := func(thread feedback.Thread) bool { return !thread.IsAnswered() }
	if err == nil && args.WaitSeconds > 0 && !slices.ContainsFunc(threads, needsAnswer) {
		waiting, cancel := context.WithTimeout(ctx, time.Duration(min(args.WaitSeconds, maxWaitSeconds))*time.Second)
		defer cancel()
		t.Host.AwaitComment(waiting)
		threads, err = t.Host.OpenThreads(ctx)
	}
	if err != nil {
		return result, err
	}
	result.Threads = page(threads, args.Skip, maxListed, &result.Truncated)
	feedback.Quote(ctx, result.Threads, func(ctx context.Context) (*policy.Reader, error) { return t.reader(ctx) })
	// A client that has given up never gets this answer.
	if err := ctx.Err(); err != nil {
		return result, err
	}
	return result, t.Host.Delivered(ctx, result.Threads)
}

type recorded struct {
	Status          string `json:"status"`
	RecoveryPointID string `json:"recoveryPointId,omitempty"`
}

func replyToReview(ctx context.Context, t Table, answer feedback.Answer) (recorded, error) {
	return recorded{Status: "answered"}, t.Host.Answer(ctx, answer)
}

type requestArgs struct {
	Summary string `json:"summary,omitempty" jsonschema:"what you did, in a few sentences"`
}

func requestReview(ctx context.Context, t Table, args requestArgs) (recorded, error) {
	return recorded{Status: "requested"}, t.Host.AskForReview(ctx, args.Summary)
}

type checkpointArgs struct {
	Label string `json:"label,omitempty"`
}

func saveCheckpoint(ctx context.Context, t Table, args checkpointArgs) (recorded, error) {
	if utf8.RuneCountInString(args.Label) > maxLabelLength {
		return recorded{}, ErrLongLabel.With("limit", maxLabelLength)
	}
	id, err := t.Host.SaveCheckpoint(ctx, strings.Join(strings.Fields(args.Label), " "))
	return recorded{Status: "saved", RecoveryPointID: id}, err
}
