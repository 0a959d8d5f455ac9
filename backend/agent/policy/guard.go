package policy

import (
	"context"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"belay/backend/git"
	"belay/backend/platform/sensitive"
)

const maxFileBytes = 4 << 20

// Guard reads content for a model, during one call. A file is withheld if its name
// is secret, if it was renamed from such a name, if git ignores or encrypts it, or if
// it resembles a secret file. Any other is redacted whole, before it is cut or searched.
type Guard struct {
	repo     *git.Repository
	patterns sensitive.Patterns
	lesson
	inventory git.Inventory
	stashes   []stash
	// moved are the uncommitted renames, from the new path to the old.
	moved map[git.Path]git.Path

	mayEncrypt bool
	encrypted  git.PathSet

	// secrets are the secret files that are on disk or in a stash, and values are theirs.
	secrets []secretFile
	values  []string
}

// Guard surveys a worktree. commits are those that patches will be asked of.
func (p Policy) Guard(ctx context.Context, repo *git.Repository, past *Past, commits ...git.Hash) (*Guard, error) {
	if !p.ShareContent {
		return nil, ErrNotSharing
	}
	g := &Guard{repo: repo, patterns: p.Secrets, moved: map[git.Path]git.Path{}, encrypted: git.PathSet{}}
	var reads errgroup.Group
	reads.Go(func() (err error) { g.lesson, err = past.recall(ctx, repo, p.Secrets, commits); return err })
	reads.Go(func() (err error) { g.inventory, err = repo.Inventory(ctx); return err })
	reads.Go(func() (err error) { g.stashes, err = readStashes(ctx, repo, p.Secrets); return err })
	if err := reads.Wait(); err != nil {
		return nil, err
	}

	for _, entry := range g.inventory.Status.Entries {
		if entry.OriginalPath != "" {
			g.moved[entry.Path] = entry.OriginalPath
		}
	}
	paths := slices.Concat(g.inventory.Files, g.inventory.Status.Ignored)
	g.mayEncrypt = mayEncrypt(repo, paths)
	if err := g.findEncrypted(ctx, slices.AppendSeq(paths, maps.Values(g.moved))); err != nil {
		return nil, err
	}
	g.secrets = g.readSecrets(ctx, paths)
	g.values = valuesOf(g.secrets)
	return g, ctx.Err()
}

func (g *Guard) readSecrets(ctx context.Context, paths []git.Path) (secrets []secretFile) {
	for _, path := range paths {
		if g.isSecret(path) {
			secrets = append(secrets, secretOnDisk(g.repo.Root(), path))
		}
	}
	for _, entry := range g.inventory.Status.Entries {
		// It may have been moved without git.
		if strings.Contains(entry.Letters, "D") && entry.Stored != "" && g.isSecret(entry.Path) {
			secrets = append(secrets, secretInBlob(ctx, g.repo, entry.Stored))
		}
	}
	for _, stash := range g.stashes {
		secrets = append(secrets, stash.secrets...)
	}
	return append(secrets, secretsOfMainWorktree(g.repo, g.patterns)...)
}

func (g *Guard) isSecret(path git.Path) bool {
	isSecret := func(path git.Path) bool { return g.renamed[path] || g.encrypted[path] || g.patterns.IsSecret(path) }
	return isSecret(path) || g.moved[path] != "" && isSecret(g.moved[path])
}

// isListed reports whether a path is tracked, or untracked and not ignored.
func (g *Guard) isListed(path git.Path) bool {
	_, isFound := slices.BinarySearch(g.inventory.Files, path)
	return isFound
}

// Files lists the paths that may be asked for, in order.
func (g *Guard) Files() []git.Path { return g.inventory.Files }

// Status is the one that the survey read.
func (g *Guard) Status() git.Porcelain { return g.inventory.Status }

// Read returns a file on disk, as text.
func (g *Guard) Read(ctx context.Context, path git.Path) (string, error) {
	text, err := g.unscreened(path)
	if err != nil {
		return "", err
	}
	return g.screen(ctx, git.Change{Path: path}, text)
}

// ReadIf is [Guard.Read], but returns "" for a file that cannot be read or that is
// not wanted. Redacting is slow, so a search uses this to pass over most files.
// Wanted sees secrets, and must keep nothing.
func (g *Guard) ReadIf(ctx context.Context, path git.Path, wanted func(text string) bool) (string, error) {
	text, err := g.unscreened(path)
	if err != nil || !wanted(text) {
		return "", ctx.Err()
	}
	text, _ = g.screen(ctx, git.Change{Path: path}, text)
	return text, ctx.Err()
}

func (g *Guard) unscreened(path git.Path) (string, error) {
	if !g.isListed(path) {
		return "", ErrUnlisted.With("path", path)
	}
	if g.isSecret(path) {
		return "", ErrSecret.With("path", path)
	}
	content, err := readPlainFile(g.repo.Root(), path, maxFileBytes)
	text := asText(content)
	if strings.Contains(text, "\x00") {
		return "", ErrBinary.With("path", path)
	}
	return text, err
}

// screen passes one version of a file.
func (g *Guard) screen(ctx context.Context, file git.Change, text string) (string, error) {
	content := strings.TrimPrefix(text, "\ufeff")
	own := likenessOf(content)
	isCopy := slices.ContainsFunc(g.secrets, func(secret secretFile) bool { return secret.resembles(own) })
	// A secret file often begins as a copy of its template.
	if isCopy && !sensitive.IsPublic(file.Path) || keyFile.MatchString(content) {
		return "", ErrSecret.With("path", file.Path)
	}
	text, err := withoutTokens(ctx, text, g.values, file.Paths()...)
	return withoutAuthors(text, g.authors), err
}

// Parts screens consecutive parts of one version of a file, as one text. What marks a
// line as secret may lie outside them, so a line that the file on disk loses goes too.
func (g *Guard) Parts(ctx context.Context, path git.Path, parts ...string) ([]string, error) {
	onDisk, err := g.redactedLines(ctx, path)
	if err != nil {
		return nil, err
	}
	const joint = "\n\n" // redaction keeps every line in its place
	joined := strings.Join(parts, joint)
	text, err := g.screen(ctx, git.Change{Path: path}, joined)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(text, "\n")
	for i, original := range strings.Split(joined, "\n") {
		if redacted, isFound := onDisk[strings.TrimSuffix(original, "\r")]; isFound {
			lines[i] = redacted
		}
	}
	screened := make([]string, len(parts))
	for i, part := range parts {
		count := strings.Count(part, "\n") + 1
		screened[i], lines = strings.Join(lines[:count], "\n"), lines[min(count+1, len(lines)):]
	}
	return screened, nil
}

// redactedLines maps each line that redaction changes in a file to what it becomes.
func (g *Guard) redactedLines(ctx context.Context, path git.Path) (map[string]string, error) {
	text, err := g.unscreened(path)
	if err != nil {
		return nil, err
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	screened, err := g.screen(ctx, git.Change{Path: path}, text)
	if err != nil {
		return nil, err
	}
	redacted, after := map[string]string{}, strings.Split(screened, "\n")
	for i, before := range strings.Split(text, "\n") {
		if before != after[i] {
			redacted[before] = after[i]
		}
	}
	return redacted, nil
}
