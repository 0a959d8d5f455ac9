package policy

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"belay/backend/git"
)

// The marks that stand where something was taken out.
const (
	Mark      = "[REDACTED]"
	emailMark = "[email]"
)

const keyLabel = `[A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----`

var (
	// A text that was cut may lack the key's last line.
	privateKey  = regexp.MustCompile(`-----BEGIN ` + keyLabel + `(?:(?s:.*?)-----END ` + keyLabel + `|(?:\s+[\w+/=]{20,})+)`)
	keyFile     = regexp.MustCompile(`\A\s*-----BEGIN ` + keyLabel)
	urlPassword = regexp.MustCompile(`(://[^\s/:@]*:)([^\s/@$%{<][^\s/]*)@`)
	email       = regexp.MustCompile(`<[^<>\s@]+@[^<>\s@]+>|[\pL\d._%+-]+@[\pL\d-]+(\.[\pL\d-]+)*\.\pL{2,}`)
)

// Redactor passes a repository's messages, labels and names to a model, during one
// call. The zero value knows no secret file's values.
type Redactor struct {
	values func() []string
}

// Redactor also takes out the values of the secret files in the worktree's top
// folder. Finding those further down would take longer than reading history does.
func (p Policy) Redactor(repo *git.Repository) Redactor {
	return Redactor{values: sync.OnceValue(func() []string {
		secrets := secretsAtTop(repo.Root(), p.Secrets)
		return valuesOf(append(secrets, secretsOfMainWorktree(repo, p.Secrets)...))
	})}
}

// Redact takes tokens and email addresses out of a text.
func (r Redactor) Redact(text string) string {
	var values []string
	if r.values != nil {
		values = r.values()
	}
	text, _ = withoutTokens(context.Background(), text, values, "") // it fails only when cancelled
	if !strings.Contains(text, "@") {
		return text
	}
	return email.ReplaceAllString(text, emailMark)
}

// Redact is for a text that is not from a repository's history, such as an error.
func Redact(text string) string { return Redactor{}.Redact(text) }

// withoutTokens keeps every line in its place. values are known to be secret. paths
// are the names that the text goes by, since some rules hold for one type of file.
func withoutTokens(ctx context.Context, text string, values []string, paths ...git.Path) (string, error) {
	text = withoutBlobs(text)
	text = privateKey.ReplaceAllStringFunc(text, hide)
	text = withoutKubernetesData(text)

	var tokens []string
	for _, path := range paths {
		found, err := findTokens(ctx, path, text)
		if err != nil {
			return "", err
		}
		tokens = append(tokens, found...)
	}
	for _, value := range values {
		if strings.Contains(text, value) {
			tokens = append(tokens, value)
		}
	}
	return urlPassword.ReplaceAllString(hideEach(text, tokens), "${1}"+Mark+"@"), nil
}

// hide puts a mark in place of each line of a secret.
func hide(secret string) string {
	lines := strings.Split(secret, "\n")
	for i, line := range lines {
		if content := strings.TrimSuffix(line, "\r"); content != "" {
			lines[i] = Mark + line[len(content):]
		}
	}
	return strings.Join(lines, "\n")
}

func hideEach(text string, tokens []string) string {
	if len(tokens) == 0 {
		return text
	}
	// One token may begin with another.
	slices.SortFunc(tokens, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var replacements []string
	for _, token := range tokens {
		replacements = append(replacements, token, hide(token))
	}
	return strings.NewReplacer(replacements...).Replace(text)
}

var address = regexp.MustCompile(`[\pL\d._%+-]+@[\pL\d-]+(\.[\pL\d-]+)*`)

// withoutAuthors leaves other addresses in a file alone: code needs them.
func withoutAuthors(text string, isAuthor map[string]bool) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if strings.Contains(line, "@") { // the pattern is slow
			line = address.ReplaceAllStringFunc(line, func(found string) string {
				if isAuthor[strings.ToLower(found)] {
					return emailMark
				}
				return found
			})
		}
		kept.WriteString(line)
	}
	return kept.String()
}

// IsRedacted reports whether something was taken out of text.
func IsRedacted(text string) bool {
	return strings.Contains(text, Mark) || strings.Contains(text, emailMark)
}
