package policy

import (
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"belay/backend/diff"
	"belay/backend/git"
	"belay/backend/sensitive"
)

const (
	maxFileBytes = 4 << 20
	// maxSecretBytes bounds the secret files that others are compared with.
	maxSecretBytes = 256 << 10
)

// Guard reads content for a model, during one call. A file is withheld if its
// name is secret, if it was renamed from such a name, or if it resembles a secret
// file that is here now. Any other is redacted whole, before it is cut or searched.
type Guard struct {
	repo     *git.Repository
	patterns sensitive.Patterns
	lesson
	inventory git.Inventory
	// moved are the uncommitted renames, from the new path to the old.
	moved   map[git.Path]git.Path
	secrets []likeness
}

// Guard surveys a worktree. commits are those that patches will be asked of.
func (p Policy) Guard(ctx context.Context, repo *git.Repository, past *Past, commits ...git.Hash) (*Guard, error) {
	if !p.ShareContent {
		return nil, ErrNotSharing
	}
	g := &Guard{repo: repo, patterns: p.Secrets, moved: map[git.Path]git.Path{}}
	var reads errgroup.Group
	reads.Go(func() (err error) { g.lesson, err = past.recall(ctx, repo, p.Secrets, commits); return err })
	reads.Go(func() (err error) { g.inventory, err = repo.Inventory(ctx); return err })
	if err := reads.Wait(); err != nil {
		return nil, err
	}

	for _, entry := range g.inventory.Status.Entries {
		if entry.OriginalPath != "" {
			g.moved[entry.Path] = entry.OriginalPath
		}
		// It may have been moved without git.
		if strings.Contains(entry.Letters, "D") && entry.Stored != "" && g.hasSecretName(entry.Path) {
			g.remember(repo.ReadBlob(ctx, entry.Stored, maxSecretBytes))
		}
	}
	for _, path := range slices.Concat(g.inventory.Files, g.inventory.Status.Ignored) {
		if g.hasSecretName(path) {
			g.remember(readPlainFile(repo.Root(), path, maxSecretBytes))
		}
	}
	return g, ctx.Err()
}

func (g *Guard) remember(secret []byte, err error) {
	if err == nil { // what cannot be read cannot be compared
		g.secrets = append(g.secrets, likenessOf(asText(secret)))
	}
}

func (g *Guard) hasSecretName(path git.Path) bool {
	isSecret := func(path git.Path) bool { return g.renamed[path] || g.patterns.IsSecret(path) }
	return isSecret(path) || g.moved[path] != "" && isSecret(g.moved[path])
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
	return g.screen(ctx, path, text)
}

// ReadIf is [Guard.Read], but returns "" for a file that cannot be read or that is
// not wanted. Redacting is slow, so a search uses this to pass over most files.
// Wanted sees secrets, and must keep nothing.
func (g *Guard) ReadIf(ctx context.Context, path git.Path, wanted func(text string) bool) (string, error) {
	text, err := g.unscreened(path)
	if err != nil || !wanted(text) {
		return "", ctx.Err()
	}
	text, _ = g.screen(ctx, path, text)
	return text, ctx.Err()
}

func (g *Guard) unscreened(path git.Path) (string, error) {
	if _, isListed := slices.BinarySearch(g.inventory.Files, path); !isListed {
		return "", ErrUnlisted.With("path", path)
	}
	if g.hasSecretName(path) {
		return "", ErrSecret.With("path", path)
	}
	content, err := readPlainFile(g.repo.Root(), path, maxFileBytes)
	text := asText(content)
	if strings.Contains(text, "\x00") {
		return "", ErrBinary.With("path", path)
	}
	return text, err
}

// Patch returns the patch of a file that git lists as changed.
func (g *Guard) Patch(ctx context.Context, req git.PatchRequest) (string, error) {
	if slices.ContainsFunc(req.File.Paths(), g.hasSecretName) {
		return "", ErrSecret.With("path", req.File.Path)
	}
	req.Whole, req.MaxBytes = true, maxFileBytes
	whole, err := g.repo.Patch(ctx, req)
	if errors.Is(err, git.ErrOutputTooLarge) {
		return "", ErrTooLarge.With("path", req.File.Path, "limit", maxFileBytes>>20)
	} else if err != nil {
		return "", err
	}
	// An attribute can make git treat UTF-16 as text, in which no token is found.
	if slices.Contains(whole, 0) {
		return "", ErrBinary.With("path", req.File.Path)
	}
	return diff.Narrow(asText(whole), func(version string) (string, error) { return g.screen(ctx, req.File.Path, version) })
}

func (g *Guard) screen(ctx context.Context, path git.Path, text string) (string, error) {
	content := strings.TrimPrefix(text, "\ufeff")
	own := likenessOf(content)
	// A secret file often begins as a copy of its template.
	isCopy := !sensitive.IsPublic(path) && slices.ContainsFunc(g.secrets, func(secret likeness) bool { return secret.resembles(own) })
	if isCopy || keyFile.MatchString(content) {
		return "", ErrSecret.With("path", path)
	}
	text, err := withoutTokens(ctx, text)
	return withoutAuthors(text, g.authors), err
}

// Parts screens consecutive parts of one version of a file, as one text.
func (g *Guard) Parts(ctx context.Context, path git.Path, parts ...string) ([]string, error) {
	if _, err := g.Read(ctx, path); err != nil {
		return nil, err
	}
	const joint = "\n\n" // redaction keeps every line in its place
	text, err := g.screen(ctx, path, strings.Join(parts, joint))
	if err != nil {
		return nil, err
	}
	screened, lines := make([]string, len(parts)), strings.Split(text, "\n")
	for i, part := range parts {
		count := strings.Count(part, "\n") + 1
		screened[i], lines = strings.Join(lines[:count], "\n"), lines[min(count+1, len(lines)):]
	}
	return screened, nil
}
