package gitcall

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"belay/backend/git"
)

const (
	defaultLines   = 200
	defaultCommits = 20
	maxLines       = 1000
)

// Read answers a checked call that has no action.
func (c Call) Read(ctx context.Context, repo *git.Repository, view View) (Result, error) {
	if c.Command == "diff" {
		return c.diff(ctx, repo, view)
	}
	cursor, err := strconv.ParseUint(cmp.Or(c.Cursor, "0"), 10, 31)
	if err != nil {
		return Result{}, ErrBadCursor.With("cursor", c.Cursor)
	}
	skip := int(cursor)
	limit := int(min(cmp.Or(c.Limit, defaultLines), maxLines))
	var heading string
	var lines []string
	switch c.Command {
	case "log":
		limit = int(min(cmp.Or(c.Limit, defaultCommits), maxLines))
		lines, err = logLines(ctx, repo, view, skip, limit+1)
	case "status":
		heading, lines, err = statusLines(ctx, repo)
	case "remote":
		lines, err = remoteLines(ctx, repo)
	case "branch":
		lines, err = branchLines(ctx, repo)
	case "stash":
		lines, err = stashLines(ctx, repo, view)
	case "worktree":
		lines, err = worktreeLines(ctx, repo)
	}
	if c.Command != "log" {
		lines = lines[min(skip, len(lines)):]
	}
	var result Result
	if len(lines) > limit {
		lines = lines[:limit]
		result.Truncated = true
		result.NextCursor = strconv.Itoa(skip + limit)
	}
	result.Output = heading + strings.Join(append(lines, ""), "\n")
	return result, err
}

// quoted keeps a name from forging a line or a field.
func quoted(path git.Path) string {
	name := path.String()
	needsQuotes := func(char rune) bool { return unicode.IsControl(char) || char == '"' }
	if !strings.ContainsFunc(name, needsQuotes) {
		return name
	}
	return strconv.Quote(string(path))
}

func statusLines(ctx context.Context, repo *git.Repository) (heading string, lines []string, err error) {
	status, err := repo.Porcelain(ctx)
	heading = "## " + cmp.Or(status.Branch, "HEAD (no branch)")
	if status.Upstream != "" {
		heading += fmt.Sprintf("...%s [ahead %d, behind %d]", status.Upstream, status.Ahead, status.Behind)
	}
	for _, entry := range status.Entries {
		name := quoted(entry.Path)
		if entry.OriginalPath != "" {
			name = quoted(entry.OriginalPath) + " -> " + name
		}
		lines = append(lines, strings.ReplaceAll(entry.Letters, ".", " ")+" "+name)
	}
	return heading + "\n", lines, err
}

func logLines(ctx context.Context, repo *git.Repository, view View, skip, limit int) (lines []string, err error) {
	head, err := repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	commits, err := repo.Log(ctx, git.LogRequest{From: head.Commit, Skip: skip, Limit: limit})
	for _, commit := range commits {
		lines = append(lines, string(commit.ID)+" "+view.Text(commit.Subject))
	}
	return lines, err
}

func remoteLines(ctx context.Context, repo *git.Repository) (lines []string, err error) {
	remotes, err := repo.Remotes(ctx)
	for _, name := range remotes.Names {
		fetch, push := remotes.Addresses(name)
		lines = append(lines, name+"\t"+quoted(git.Path(fetch))+" (fetch)", name+"\t"+quoted(git.Path(push))+" (push)")
	}
	return lines, err
}

func branchLines(ctx context.Context, repo *git.Repository) (lines []string, err error) {
	current, err := repo.CurrentBranch(ctx)
	if err != nil {
		return nil, err
	}
	refs, err := repo.Refs(ctx)
	for _, ref := range refs {
		if ref.Name == current {
			lines = append(lines, "* "+ref.Name.Short())
		} else if ref.Name.Kind() == git.Branch {
			lines = append(lines, "  "+ref.Name.Short())
		}
	}
	return lines, err
}

func stashLines(ctx context.Context, repo *git.Repository, view View) (lines []string, err error) {
	stashes, err := repo.Stashes(ctx)
	for i, stash := range stashes {
		lines = append(lines, fmt.Sprintf("stash@{%d}: %s", i, view.Text(stash.Message.String())))
	}
	return lines, err
}

func worktreeLines(ctx context.Context, repo *git.Repository) (lines []string, err error) {
	worktrees, err := repo.Worktrees(ctx)
	for _, w := range worktrees {
		line := fmt.Sprintf("%s\t%s\t[%s]", quoted(w.Path), w.Head.Commit.Short(), cmp.Or(w.Branch.Short(), "detached HEAD"))
		if w.Locked {
			line += " locked"
		}
		if w.Missing {
			line += " missing"
		}
		lines = append(lines, line)
	}
	return lines, err
}
