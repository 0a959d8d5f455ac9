package hook

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"belay/backend/git"
	"belay/backend/platform/sharing"
	"belay/backend/platform/sharing/alter"
	"belay/backend/recovery"
)

// session is a folder with what one agent is doing. Each hook is a process of its own, and
// several can run at once, so each call has its own file. Any may be deleted at any time.
type session string

// turn is the prompt that is being answered.
type turn struct {
	ID     string
	Prompt string
}

// call is a use of a tool that has begun.
type call struct {
	// Announced is when the agent told of it, which may be long before the user allowed it.
	Announced time.Time
	// Files are the only ones that it can change, if that is known.
	Files     []git.Path
	Worktrees []start
}

// start is a worktree as a call found it.
type start struct {
	Root git.Path
	// Point is the newest of the repository's. All that this worktree held is saved by then.
	Point recovery.ID
	// Project is the id of its second home, and Linked has those of its linked worktrees.
	Project string
	Linked  []string
}

// nameFor makes any text a file's name.
func nameFor(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}

func sessionOf(dir string, event Event) session {
	return session(filepath.Join(dir, nameFor(event.Agent+"\n"+event.Session)))
}

const (
	turnFile = "turn"
	// askedFile has the time at which the agent last asked for permission.
	askedFile = "asked"
)

func callFile(id string) string { return "call-" + nameFor(id) }

func (s session) read(name string, record any) (exists bool) {
	content, err := sharing.ReadFile(filepath.Join(string(s), name))
	return err == nil && json.Unmarshal(content, record) == nil
}

func (s session) write(name string, record any) error {
	if err := os.MkdirAll(string(s), 0o700); err != nil {
		return err
	}
	content, _ := json.Marshal(record) // it holds only text and times
	return os.WriteFile(filepath.Join(string(s), name), content, 0o600)
}

func (s session) remove(name string) error { return alter.Remove(filepath.Join(string(s), name)) }

// end forgets the turn, and the calls that were refused or interrupted.
func (s session) end() error { return os.RemoveAll(string(s)) }

func (s session) begin(prompt string) (turn, error) {
	begun := turn{ID: rand.Text(), Prompt: prompt}
	return begun, s.write(turnFile, begun)
}

// turn begins one with no prompt if the agent has told of none.
func (s session) turn() (turn, error) {
	var current turn
	if s.read(turnFile, &current) {
		return current, nil
	}
	return s.begin("")
}

// mayHaveWaited reports whether the agent has asked for permission since it told of a call.
// Not every agent says which call it asks about.
func (s session) mayHaveWaited(begun call) bool {
	var asked time.Time
	return s.read(askedFile, &asked) && asked.After(begun.Announced)
}

// filesOfCalls lists those that the calls under way name.
func (s session) filesOfCalls() (files []git.Path) {
	names, _ := fs.Glob(os.DirFS(string(s)), "call-*") // the pattern is well formed
	for _, name := range names {
		var other call
		s.read(name, &other)
		files = append(files, other.Files...)
	}
	return files
}

// removeOldSessions is for the agents that were quit in the middle of a turn.
func removeOldSessions(dir string) {
	sessions, _ := os.ReadDir(dir) // it is made with the first
	for _, folder := range sessions {
		if info, err := folder.Info(); err == nil && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.RemoveAll(filepath.Join(dir, folder.Name())) // the next prompt tries again
		}
	}
}
