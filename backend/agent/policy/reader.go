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

// Reader reads content for a model, during one call. A file is withheld if its name
// is secret, if it was renamed from such a name, if git ignores or encrypts it, or if
// it resembles a secret file. Any other is redacted whole, before it is cut or searched.
type Reader struct {
	repo     *git.Repository
	patterns sensitive.Patterns
	historyFacts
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

// Reader first surveys a worktree. commits are those that patches will be asked of.
func (p Policy) Reader(ctx context.Context, repo *git.Repository, past *Past, commits ...git.Hash) (*Reader, error) {
	if !p.ShareContent {
		return nil, ErrNotSharing
	}
	r := &Reader{
		repo:      repo,
		patterns:  p.Secrets,
		moved:     map[git.Path]git.Path{},
		encrypted: git.PathSet{},
	}
	var reads errgroup.Group
	reads.Go(func() (err error) {
		r.historyFacts, err = past.currentFacts(ctx, repo, p.Secrets, commits)
		return err
	})
	reads.Go(func() (err error) {
		r.inventory, err = repo.Inventory(ctx)
		return err
	})
	reads.Go(func() (err error) {
		r.stashes, err = readStashes(ctx, repo, p.Secrets)
		return err
	})
	if err := reads.Wait(); err != nil {
		return nil, err
	}

	for _, entry := range r.inventory.Status.Entries {
		if entry.OriginalPath != "" {
			r.moved[entry.Path] = entry.OriginalPath
		}
	}
	paths := slices.Concat(r.inventory.Files, r.inventory.Status.Ignored)
	r.mayEncrypt = mayEncrypt(repo, paths)
	if err := r.findEncrypted(ctx, slices.AppendSeq(paths, maps.Values(r.moved))); err != nil {
		return nil, err
	}
	r.secrets = r.readSecrets(ctx, paths)
	r.values = valuesOf(r.secrets)
	return r, ctx.Err()
}

func (r *Reader) readSecrets(ctx context.Context, paths []git.Path) (secrets []secretFile) {
	for _, path := range paths {
		if r.isSecret(path) {
			secrets = append(secrets, secretOnDisk(r.repo.Root(), path))
		}
	}
	for _, entry := range r.inventory.Status.Entries {
		// It may have been moved without git.
		if strings.Contains(entry.Letters, "D") && entry.Stored != "" && r.isSecret(entry.Path) {
			secrets = append(secrets, secretInBlob(ctx, r.repo, entry.Stored))
		}
	}
	for _, stash := range r.stashes {
		secrets = append(secrets, stash.secrets...)
	}
	return append(secrets, secretsOfMainWorktree(r.repo, r.patterns)...)
}

func (r *Reader) isSecret(path git.Path) bool {
	isSecret := func(path git.Path) bool { return r.renamed[path] || r.encrypted[path] || r.patterns.IsSecret(path) }
	return isSecret(path) || r.moved[path] != "" && isSecret(r.moved[path])
}

// isListed reports whether a path is tracked, or untracked and not ignored.
func (r *Reader) isListed(path git.Path) bool {
	_, isFound := slices.BinarySearch(r.inventory.Files, path)
	return isFound
}

// Files lists the paths that may be asked for, in order.
func (r *Reader) Files() []git.Path { return r.inventory.Files }

// Status is the one that the survey read.
func (r *Reader) Status() git.Porcelain { return r.inventory.Status }

// Read returns a file on disk, as text.
func (r *Reader) Read(ctx context.Context, path git.Path) (string, error) {
	text, err := r.unscreened(path)
	if err != nil {
		return "", err
	}
	return r.screen(ctx, git.Change{Path: path}, text)
}

// ReadIf is [Reader.Read], but returns "" for a file that cannot be read or that is
// not wanted. Redacting is slow, so a search uses this to pass over most files.
// Wanted sees secrets, and must keep nothing.
func (r *Reader) ReadIf(ctx context.Context, path git.Path, wanted func(text string) bool) (string, error) {
	text, err := r.unscreened(path)
	if err != nil || !wanted(text) {
		return "", ctx.Err()
	}
	text, _ = r.screen(ctx, git.Change{Path: path}, text)
	return text, ctx.Err()
}

func (r *Reader) unscreened(path git.Path) (string, error) {
	if !r.isListed(path) {
		return "", ErrUnlisted.With("path", path)
	}
	if r.isSecret(path) {
		return "", ErrSecret.With("path", path)
	}
	content, err := readPlainFile(r.repo.Root(), path, maxFileBytes)
	text := asText(content)
	if strings.Contains(text, "\x00") {
		return "", ErrBinary.With("path", path)
	}
	return text, err
}

// screen passes one version of a file.
func (r *Reader) screen(ctx context.Context, file git.Change, text string) (string, error) {
	content := strings.TrimPrefix(text, "\ufeff")
	own := lineSetOf(content)
	isCopy := slices.ContainsFunc(r.secrets, func(secret secretFile) bool { return secret.resembles(own) })
	// A secret file often begins as a copy of its template.
	if isCopy && !sensitive.IsPublic(file.Path) || keyFile.MatchString(content) {
		return "", ErrSecret.With("path", file.Path)
	}
	text, err := withoutTokens(ctx, text, r.values, file.Paths()...)
	return withoutAuthors(text, r.authors), err
}

// Parts screens consecutive parts of one version of a file, as one text. What marks a
// line as secret may lie outside them, so a line that the file on disk loses goes too.
func (r *Reader) Parts(ctx context.Context, path git.Path, parts ...string) ([]string, error) {
	onDisk, err := r.redactedLines(ctx, path)
	if err != nil {
		return nil, err
	}
	const joint = "\n\n" // redaction keeps every line in its place
	joined := strings.Join(parts, joint)
	text, err := r.screen(ctx, git.Change{Path: path}, joined)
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
		screened[i] = strings.Join(lines[:count], "\n")
		lines = lines[min(count+1, len(lines)):] // past the joint's empty line too
	}
	return screened, nil
}

// redactedLines maps each line that redaction changes in a file to what it becomes.
func (r *Reader) redactedLines(ctx context.Context, path git.Path) (map[string]string, error) {
	text, err := r.unscreened(path)
	if err != nil {
		return nil, err
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	screened, err := r.screen(ctx, git.Change{Path: path}, text)
	if err != nil {
		return nil, err
	}
	redacted := map[string]string{}
	after := strings.Split(screened, "\n")
	for i, before := range strings.Split(text, "\n") {
		if before != after[i] {
			redacted[before] = after[i]
		}
	}
	return redacted, nil
}
