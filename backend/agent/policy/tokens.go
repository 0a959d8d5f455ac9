package policy

import (
	"context"
	"crypto/sha256"
	"regexp"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"belay/backend/git"
)

// rule finds a kind of token that gitleaks does not.
type rule struct {
	// keyword, in lower case, is in every text that has a match. It spares most texts the pattern.
	keyword string
	// path, if set, limits the rule to some files.
	path *regexp.Regexp
	// pattern has the token as its first group.
	pattern *regexp.Regexp
	// isSecret tells a real token from a placeholder.
	isSecret func(token string) bool
}

var terraformFile = regexp.MustCompile(`(?i)\.(tf|hcl)$`)

var rules = []rule{
	{
		keyword:  "bearer",
		pattern:  regexp.MustCompile(`(?i)bearer[ \t]+([\w.~+/|-]{16,}=*)`),
		isSecret: looksRandom,
	},
	{
		keyword:  "authorization",
		pattern:  regexp.MustCompile(`(?i)authorization[\\"'\]]*[ \t]*[:=,][ \t\\"'\x60]*(?:basic|token)[ \t]+([\w.~+/-]{11,}=*)`),
		isSecret: looksRandom,
	},
	{
		keyword:  "sk-",
		pattern:  regexp.MustCompile(`(?:\b|\\[nrt])(sk-[\w-]{20,})`),
		isSecret: looksRandom,
	},
	{
		keyword:  "password",
		path:     terraformFile,
		pattern:  regexp.MustCompile(`(?i)password"?[ \t]*=[ \t]*("(?:[^"\\\n]|\\.)+")`),
		isSecret: isLiteral,
	},
	{
		keyword:  "password",
		path:     terraformFile,
		pattern:  regexp.MustCompile(`(?i)variable\s+"[\w-]*password"\s*\{[^{}]*?\bdefault\s*=\s*("(?:[^"\\\n]|\\.)+")`),
		isSecret: isLiteral,
	},
}

// clean remembers the digests of the latest texts that had no token. The search is
// slow, and an agent reads the same files and messages again and again.
var clean, _ = lru.New[[sha256.Size]byte, struct{}](4096) // the size is valid

// findTokens takes an empty path for a text that is not a file.
func findTokens(ctx context.Context, path git.Path, text string) ([]string, error) {
	digest := sha256.Sum256([]byte(string(path) + "\x00" + text))
	if _, isClean := clean.Get(digest); isClean {
		return nil, nil
	}
	tokens := append(matchRules(path, text), leaks().find(ctx, path, text)...)
	if err := ctx.Err(); err != nil {
		return nil, err // the search stopped short
	}
	if len(tokens) == 0 {
		clean.Add(digest, struct{}{})
	}
	return tokens, nil
}

func matchRules(path git.Path, text string) (tokens []string) {
	lower := strings.ToLower(text)
	for _, rule := range rules {
		if !strings.Contains(lower, rule.keyword) {
			continue
		}
		if rule.path != nil && !rule.path.MatchString(string(path)) {
			continue
		}
		for _, match := range rule.pattern.FindAllStringSubmatch(text, -1) {
			if rule.isSecret(match[1]) {
				tokens = append(tokens, match[1])
			}
		}
	}
	return tokens
}

// reference is a value that a shell or a template fills in, such as ${NAME} or {{ .name }}.
var reference = regexp.MustCompile(`\$\{|\{\{|^["']?\$[A-Z_]+["']?$`)

func isLiteral(value string) bool { return !reference.MatchString(value) }
