package policy

import (
	"cmp"
	"context"
	"crypto/sha256"
	"regexp"
	"slices"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/zricethezav/gitleaks/v8/detect"
)

// The marks that stand where something was taken out.
const (
	Mark      = "[REDACTED]"
	emailMark = "[email]"
)

var detector = sync.OnceValue(func() *detect.Detector {
	d, err := detect.NewDetectorDefaultConfig()
	if err != nil {
		panic(err) // the rules are compiled in
	}
	// A comment that quiets a scanner does not make a token safe to hand out.
	d.IgnoreGitleaksAllow = true
	return d
})

const keyLabel = `[A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----`

var (
	// A text that was cut may lack the key's last line.
	privateKey  = regexp.MustCompile(`-----BEGIN ` + keyLabel + `(?:(?s:.*?)-----END ` + keyLabel + `|(?:\s+[\w+/=]{20,})+)`)
	keyFile     = regexp.MustCompile(`\A\s*-----BEGIN ` + keyLabel)
	urlPassword = regexp.MustCompile(`(://[^\s/:@]*:)[^\s/@$%{<][^\s/]*@`)
	lineContent = regexp.MustCompile(`[^\r\n]+`)
	email       = regexp.MustCompile(`<[^<>\s@]+@[^<>\s@]+>|[\pL\d._%+-]+@[\pL\d-]+(\.[\pL\d-]+)*\.\pL{2,}`)
)

// Redact takes tokens and email addresses out of a message, a label or a name.
func Redact(text string) string {
	text, _ = withoutTokens(context.Background(), text) // it fails only when cancelled
	if !strings.Contains(text, "@") {
		return text
	}
	return email.ReplaceAllString(text, emailMark)
}

// clean remembers the digests of the latest texts that had no token. The search is
// slow, and an agent reads the same files and messages again and again.
var clean, _ = lru.New[[sha256.Size]byte, struct{}](4096) // the size is valid

// withoutTokens keeps every line in its place.
func withoutTokens(ctx context.Context, text string) (string, error) {
	digest := sha256.Sum256([]byte(text))
	if _, isClean := clean.Get(digest); isClean {
		return text, nil
	}
	redacted, err := hideTokens(ctx, text)
	if err == nil && redacted == text {
		clean.Add(digest, struct{}{})
	}
	return redacted, err
}

func hideTokens(ctx context.Context, text string) (string, error) {
	hide := func(secret string) string { return lineContent.ReplaceAllString(secret, Mark) }
	text = privateKey.ReplaceAllStringFunc(text, hide)
	var tokens []string
	for _, finding := range detector().DetectContext(ctx, detect.Fragment{Raw: text}) { //nolint:staticcheck // its successor is not accepted here yet
		tokens = append(tokens, finding.Secret)
	}
	if err := ctx.Err(); err != nil {
		return "", err // the search stopped short
	}
	// One token may begin with another.
	slices.SortFunc(tokens, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var replacements []string
	for _, token := range tokens {
		replacements = append(replacements, token, hide(token))
	}
	return urlPassword.ReplaceAllString(strings.NewReplacer(replacements...).Replace(text), "${1}"+Mark+"@"), nil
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
