package policy

import (
	"context"
	"crypto/sha256"
	"os"
	"path/filepath"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"belay/backend/git"
	"belay/backend/platform/sensitive"
)

// maxSecretBytes bounds the secret files that others are compared with.
const maxSecretBytes = 256 << 10

// secretFile is what other texts are compared with. The zero value matches none, and
// stands for a file that cannot be read.
type secretFile struct {
	lineSet
	values []string
}

// parsed has the latest secret files by their digests, since every call reads them all.
var parsed, _ = lru.New[[sha256.Size]byte, secretFile](256) // the size is valid

func parseSecret(content []byte) secretFile {
	digest := sha256.Sum256(content)
	file, isKnown := parsed.Get(digest)
	if isKnown {
		return file
	}
	if text := asText(content); !strings.Contains(text, "\x00") {
		file = secretFile{lineSet: lineSetOf(text), values: secretValues(text)}
	}
	parsed.Add(digest, file)
	return file
}

// secretOnDisk follows a link, as .env often is one. Nothing that it reads is shown.
func secretOnDisk(root string, path git.Path) secretFile {
	name := filepath.Join(root, string(path))
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxSecretBytes {
		return secretFile{}
	}
	content, err := os.ReadFile(name)
	if err != nil {
		return secretFile{}
	}
	return parseSecret(content)
}

func secretInBlob(ctx context.Context, repo *git.Repository, blob git.Hash) secretFile {
	content, err := repo.ReadBlob(ctx, blob, maxSecretBytes)
	if err != nil {
		return secretFile{}
	}
	return parseSecret(content)
}

func secretsAtTop(root string, patterns sensitive.Patterns) (secrets []secretFile) {
	entries, _ := os.ReadDir(root) // git reports a folder that is gone
	for _, entry := range entries {
		if path := git.Path(entry.Name()); patterns.IsSecret(path) {
			secrets = append(secrets, secretOnDisk(root, path))
		}
	}
	return secrets
}

// secretsOfMainWorktree is for a linked one, which has the same code but seldom a .env of its own.
func secretsOfMainWorktree(repo *git.Repository, patterns sensitive.Patterns) []secretFile {
	isLinked := repo.GitDir() != repo.CommonDir()
	if !isLinked || filepath.Base(repo.CommonDir()) != ".git" {
		return nil
	}
	return secretsAtTop(filepath.Dir(repo.CommonDir()), patterns)
}

func valuesOf(secrets []secretFile) (values []string) {
	for _, secret := range secrets {
		values = append(values, secret.values...)
	}
	slices.Sort(values)
	return slices.Compact(values)
}
