// Package sensitive tells from its name whether a file holds credentials.
package sensitive

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"belay/backend/git"
)

// secretNames match a file's name, in lower case.
var secretNames = []string{
	".env*", "*.env", ".dev.vars",
	"id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", "*.key", "*.ppk", "*.p8", "*.gpg", "*.kdbx",
	"*.pem", "*.crt", "*.cer", "*.der", "*.csr", "*.p12", "*.pfx", "*.jks", "*.keystore",
	".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials", ".dockercfg", "kubeconfig",
	"credentials", "credentials.json", "credentials.toml", "credentials.y*ml", "secrets.json", "secrets.toml", "secrets.y*ml",
	"client_secret*.json", "service?account*.json", "*.tfvars", "*.tfstate", "*.tfstate.backup",
}

// secretFolders hold nothing but secrets.
var secretFolders = []string{".ssh", ".gnupg", ".aws", ".kube", ".env"}

// publicName matches a template, or the public half of a key. Only for an env file
// may the word stand anywhere: example.com.key is a real key.
var publicName = regexp.MustCompile(`(?i)\.(example|sample|template|dist|pub)$|(^|/)(\.env[^/]*[._-](example|sample|template)\.\w+|\.env[_-](example|sample|template)|(example|sample|template)\.env)$`)

// recoveredSuffix ends the name of a lost file that came back beside a later version.
var recoveredSuffix = regexp.MustCompile(`\.recovered(-\d+)?$`)

func originalName(file git.Path) string {
	name := strings.ToLower(string(file))
	if strings.Contains(name, ".recovered") {
		return recoveredSuffix.ReplaceAllString(name, "")
	}
	return name
}

// IsPublic reports whether a file's name says that it stands in for a secret one.
func IsPublic(file git.Path) bool { return publicName.MatchString(string(file)) }

// IsSecret reports whether a file's name says that it holds credentials.
func IsSecret(file git.Path) bool {
	parts := strings.Split(originalName(file), "/")
	folders := parts[:len(parts)-1]
	name := parts[len(parts)-1]
	isSecretFolder := func(folder string) bool { return slices.Contains(secretFolders, folder) }
	matchesName := func(pattern string) bool { return matches(pattern, name) }
	isMatched := slices.ContainsFunc(folders, isSecretFolder) || slices.ContainsFunc(secretNames, matchesName)
	return isMatched && !IsPublic(file)
}

// matches looks at the pattern's ends first, since each call of a tool asks about
// every file.
func matches(pattern, name string) bool {
	first := pattern[:1]
	last := pattern[len(pattern)-1:]
	if first != "*" && !strings.HasPrefix(name, first) || last != "*" && !strings.HasSuffix(name, last) {
		return false
	}
	matched, _ := path.Match(pattern, name) // the patterns are well formed
	return matched
}
