package policy

import (
	"regexp"
	"slices"
	"strings"
)

const (
	// A shorter value turns up in other files by chance.
	minValueLength = 6
	// minPartLength is that of a random part of a value, such as the end of a webhook's address.
	minPartLength = 16
)

var (
	// assignment reads .env, INI, TOML, YAML and JSON alike, and netrcPassword the one format that differs.
	assignment    = regexp.MustCompile(`([\w.-]+)["']?[ \t]*[=:][ \t]*(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|([^\s{\[][^\r\n]*))`)
	netrcPassword = regexp.MustCompile(`(?:^|\s)password[ \t]+([^\s=:]\S*)`)
	comment       = regexp.MustCompile(`\s+#.*`)

	// DB_PASSWORD holds a secret, and DB_PASSWORD_FILE only says where one is.
	secretName      = regexp.MustCompile(`(?i)passw|passphrase|secret|token($|[^is])|credential|(pass|pwd?|key|salt|auth)_?\d*$|_(pass|key)_`)
	descriptiveName = regexp.MustCompile(`(?i)(url|uri|endpoint|host|path|file|dir|name|[_.-]id|type|header|prefix|provider|algorithm|ttl|expiry|expires_in)$`)
	// commonValue is a short word, a small number or a well-known default. Hiding it would garble other files.
	commonValue = regexp.MustCompile(`(?i)^(?:[a-z]{1,7}|\d{1,7}|` + defaults + `)$`)
)

const defaults = "password|changeme|changeit|placeholder|undefined|required|optional|disabled|development|production|" +
	"localhost|database|postgres|postgresql|rabbitmq|minioadmin|keycloak|wordpress"

// secretValues picks, from a secret file, the values to look for in other texts. Such
// a file also holds settings like NODE_ENV=production, which must stay readable.
func secretValues(text string) []string {
	var values []string
	for _, match := range assignment.FindAllStringSubmatch(text, -1) {
		name := match[1]
		quoted := match[2] + match[3]
		bare := match[4]
		value := quoted + strings.TrimSpace(comment.ReplaceAllString(bare, ""))
		values = append(values, randomParts(value)...)

		isNamedSecret := secretName.MatchString(name) && !descriptiveName.MatchString(name)
		isOneToken := len(value) >= minPartLength && !strings.ContainsAny(value, " :.") && looksRandom(value)
		if isLiteral(value) && (isNamedSecret || isOneToken) {
			values = append(values, value)
		}
	}
	for _, match := range urlPassword.FindAllStringSubmatch(text, -1) {
		values = append(values, match[2])
	}
	for _, match := range netrcPassword.FindAllStringSubmatch(text, -1) {
		values = append(values, match[1])
	}
	values = slices.DeleteFunc(values, func(value string) bool {
		return len(value) < minValueLength || commonValue.MatchString(value)
	})
	slices.Sort(values)
	return slices.Compact(values)
}

func randomParts(value string) []string {
	return slices.DeleteFunc(alphanumericRun.FindAllString(value, -1), func(run string) bool {
		return len(run) < minPartLength || !isRandomRun(run)
	})
}
