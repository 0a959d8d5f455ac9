// Package hook saves a point on either side of an outside agent's tool call, and credits
// the agent with what lies between the two. It changes nothing in a repository.
package hook

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"belay/backend/git"
	"belay/backend/platform/disk"
	"belay/backend/recovery"
)

// Handler handles the events of any agent.
type Handler struct {
	Options recovery.Options
	// Sessions is the folder for what agents are doing.
	Sessions     string
	KeepsPrompts bool
	// IsOff reports whether the user has switched a worktree's protection off.
	IsOff func(*git.Repository) bool
	// OnWorktree, if set, is told of the one that the agent works in, once that has been saved.
	OnWorktree func(*git.Repository)
	// Deadline is when to stop reading files.
	Deadline time.Time
}

// Handle returns the worktrees in which something is left to save or to follow up, for lack
// of time.
func (h Handler) Handle(ctx context.Context, event Event) (unfinished []git.Path, _ error) {
	session := sessionOf(h.Sessions, event)
	var begun call
	isOwnCall := event.Moment == AfterTool && session.read(callFile(event.Call), &begun)
	if isOwnCall && event.Began.IsZero() && session.mayHaveWaited(begun) {
		event.Began = time.Now() // all that is older may be the user's
	}

	saves := h.saveAll(ctx, foldersOf(event, begun))
	var failures []error
	switch {
	case event.Moment == Prompted:
		removeOldSessions(h.Sessions)
		failures = append(failures, h.beginTurn(session, event))
	case event.Moment == TurnEnded:
		failures = append(failures, session.end())
	case event.Moment == BeforeTool && event.canWrite():
		failures = append(failures, session.write(callFile(event.Call), callOf(ctx, event, saves)))
	case event.Moment == Asking:
		failures = append(failures, session.write(askedFile, time.Now()))
	case isOwnCall:
		failures = append(failures, h.credit(ctx, session, event, begun, saves), session.remove(callFile(event.Call)))
	}
	if own := ownWorktree(ctx, event, saves); own != nil && h.OnWorktree != nil {
		h.OnWorktree(own)
	}

	for _, saved := range saves {
		if saved.err == nil {
			saved.err = saved.store.FollowUp(ctx)
		}
		// A user who runs nothing but hooks must have the points tidied too.
		needsTidying := event.Moment == TurnEnded && saved.store.Upkeep.IsTidyOverdue(ctx)
		if saved.isCutShort || needsTidying || saved.err != nil && ctx.Err() != nil {
			unfinished = append(unfinished, saved.root())
		}
		failures = append(failures, saved.err)
	}
	return unfinished, errors.Join(failures...)
}

// foldersOf lists where an event may concern a worktree, the likeliest first.
func foldersOf(event Event, begun call) (folders []string) {
	for _, file := range event.Files {
		folders = append(folders, nearestFolder(filepath.Dir(file)))
	}
	if len(folders) == 0 {
		folders = slices.Concat(event.Folders, namedProjects(event))
	}
	for _, worktree := range begun.Worktrees {
		folders = append(folders, string(worktree.Root)) // the command may have moved the agent out of it
	}
	return folders
}

// namedProjects lists the first few worktrees whose folder is a word of a command, as after
// `cd`, `git -C` or `rm -rf`.
func namedProjects(event Event) (folders []string) {
	const few, longest = 4, 200
	for _, word := range shellWord.FindAllString(event.Command, longest) {
		folder, _ := disk.TypedPath(word) // it takes off quotes, and knows ~
		folder = strings.TrimSuffix(absolute(event.Folders[0], folder), string(filepath.Separator)+".git")
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil && len(folders) < few && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

var shellWord = regexp.MustCompile(`"[^"]+"|'[^']+'|[^\s"';&|()<>]+`)

// nearestFolder is for a file whose folder is still to be made.
func nearestFolder(folder string) string {
	if _, err := os.Stat(folder); err == nil || folder == filepath.Dir(folder) {
		return folder
	}
	return nearestFolder(filepath.Dir(folder))
}

// save is an attempt at a point.
type save struct {
	store      *recovery.Store
	isCutShort bool
	err        error
}

func (s save) root() git.Path { return git.Path(s.store.Worktree().Root()) }

// saveAll saves each worktree once, and passes over the folders that are in none.
func (h Handler) saveAll(ctx context.Context, folders []string) (saves []save) {
	isSeen := map[string]bool{}
	for _, folder := range folders {
		if isSeen[folder] {
			continue
		}
		repo, err := git.Open(ctx, folder)
		if err != nil || isSeen[repo.Root()] || h.IsOff(repo) {
			continue
		}
		isSeen[folder], isSeen[repo.Root()] = true, true

		store := recovery.NewStore(repo, h.Options)
		point, err := store.SaveIfChanged(ctx, h.Deadline)
		saves = append(saves, save{store: store, isCutShort: point.Snapshot.IsCutShort, err: err})
	}
	return saves
}

// ownWorktree is the one that the agent stands in, whichever files it edits. It is nil if there is none.
func ownWorktree(ctx context.Context, event Event, saves []save) *git.Repository {
	for _, saved := range saves {
		if string(saved.root()) == event.Folders[0] {
			return saved.store.Worktree()
		}
	}
	repo, _ := git.Open(ctx, event.Folders[0]) // then there is nobody to talk to
	return repo
}

func (h Handler) beginTurn(session session, event Event) error {
	prompt := ""
	if h.KeepsPrompts {
		prompt = clip(event.Prompt)
	}
	_, err := session.begin(prompt)
	return err
}

// clip keeps a point small.
func clip(text string) string {
	const longest = 2000
	if letters := []rune(text); len(letters) > longest {
		return string(letters[:longest]) + "…"
	}
	return text
}

// callOf leaves out a worktree that was not saved. Earlier edits there would pass for the agent's.
func callOf(ctx context.Context, event Event, saves []save) (begun call) {
	begun.Announced = time.Now()
	for _, file := range event.Files {
		begun.Files = append(begun.Files, git.Path(disk.RealPath(file)))
	}
	for _, saved := range saves {
		if saved.err != nil {
			continue
		}
		project, isKept := saved.store.Mirror.Project()
		if !isKept && saved.store.Mirror.Update(ctx) == nil {
			project, _ = saved.store.Mirror.Project()
		}
		begun.Worktrees = append(begun.Worktrees, start{
			Root:    saved.root(),
			Point:   saved.store.NewestID(),
			Project: project.ID(),
			Linked:  saved.store.Worktree().LinkedIDs(),
		})
	}
	return begun
}
