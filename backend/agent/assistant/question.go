package assistant

import (
	"embed"
	"strings"

	"belay/backend/agent/llm"
	"belay/backend/agent/tools"
	"belay/backend/git"
)

// Kind is what is asked. For every kind but Chat, the program gathers the data, and the
// model is offered no tool.
type Kind string

// The kinds.
const (
	Chat          Kind = "chat"
	CommitMessage Kind = "commit_message"
	SplitCommits  Kind = "split_commits"
	ExplainCommit Kind = "explain_commit"
	ExplainDiff   Kind = "explain_diff"
	AnalyseSync   Kind = "analyse_sync"
	Suggest       Kind = "suggest"
	// DescribePullRequest takes the work as a range in Commit, and what is written so far in Text.
	DescribePullRequest Kind = "describe_pull_request"
	SummariseWork       Kind = "summarise_work"
	SuggestComments     Kind = "suggest_comments"
	// TakeReading proposes the one whose id is in Reading. It asks no model.
	TakeReading Kind = "take_reading"
)

// StandsAlone reports whether the answer shows elsewhere than in the chat.
func (k Kind) StandsAlone() bool { return k == Suggest || k == DescribePullRequest }

// Question is one request from the user.
type Question struct {
	// ID is chosen by the asker. Asking under the last one again replaces that turn.
	ID   string `json:"id"`
	Kind Kind   `json:"kind"`
	Text string `json:"text"`
	// Commit and Path are what is selected, if anything. A path with no commit is
	// an uncommitted change.
	Commit git.Revision `json:"commit,omitempty"`
	Path   git.Path     `json:"path,omitempty"`
	// Block is the part of Path to suggest a resolution for.
	Block *Block `json:"block,omitempty"`
	// Work is what is under review, and Skip are its files that nobody need read.
	Work    *tools.Work `json:"work,omitempty"`
	Skip    []git.Path  `json:"skip,omitempty"`
	Reading string      `json:"reading,omitempty"`
	// IsAmending is set while the next commit is to replace the last.
	IsAmending bool `json:"isAmending,omitempty"`
	// Language is the interface's, as a tag such as "zh-CN".
	Language string `json:"language"`
}

// Block is one place where two sides conflict, with the lines around it.
type Block struct {
	Before string `json:"before"`
	After  string `json:"after"`
	Ours   Side   `json:"ours"`
	Theirs Side   `json:"theirs"`
	// Base is the whole file, as it was before either side changed it.
	Base string `json:"base"`
}

// Side is one version of a block.
type Side struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Setup is who answers, and on what terms.
type Setup struct {
	Model llm.Model
	// IsGuided is set for a model that cannot use tools well.
	IsGuided bool
	Rules    tools.Rules
	Budget   Budget
}

func (q Question) inLanguage(task string) string {
	if strings.HasPrefix(q.Language, "zh") {
		return task + "请用简体中文回答。"
	}
	return task + "Answer in English."
}

//go:embed prompts
var prompts embed.FS

func prompt(name string) string {
	text, _ := prompts.ReadFile("prompts/" + name + ".txt") // they are compiled in
	return string(text)
}
