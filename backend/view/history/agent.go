package history

import (
	"regexp"
	"strings"

	"belay/backend/git"
)

// agents are known by the addresses that they sign with. A name would match people too.
var agents = []struct {
	name    string
	address *regexp.Regexp
}{
	{"Claude", regexp.MustCompile(`^noreply@anthropic\.com$|\bclaude\[bot\]@`)},
	{"Codex", regexp.MustCompile(`^(noreply|codex)@openai\.com$|\bchatgpt-codex-connector\[bot\]@`)},
	{"Cursor", regexp.MustCompile(`^cursoragent@cursor\.com$`)},
	{"Copilot", regexp.MustCompile(`\bcopilot(-swe-agent\[bot\])?@(users\.noreply\.)?github\.com$`)},
	{"Gemini", regexp.MustCompile(`\bgemini-(cli|code-assist)(\[bot\])?@`)},
	{"OpenCode", regexp.MustCompile(`^noreply@opencode\.ai$|\bopencode-agent\[bot\]@`)},
	{"Aider", regexp.MustCompile(`^(noreply|aider)@aider\.chat$`)},
}

var coAuthor = regexp.MustCompile(`(?im)^co-authored-by:.*<(.+)>`)

func agentOf(commit git.Commit) string {
	addresses := []string{commit.Email}
	for _, trailer := range coAuthor.FindAllStringSubmatch(commit.Body, -1) {
		addresses = append(addresses, trailer[1])
	}
	for _, address := range addresses {
		for _, agent := range agents {
			if agent.address.MatchString(strings.ToLower(address)) {
				return agent.name
			}
		}
	}
	return ""
}
