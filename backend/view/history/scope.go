package history

import (
	"slices"
	"sync"

	"belay/backend/git"
)

// Scope says whose commits a history has. HEAD's are always among them. The zero value is all refs'.
type Scope struct {
	// Only is empty, "local" for the local branches, or "chosen" for those of Chosen.
	Only   string        `json:"only,omitempty"`
	Chosen []git.RefName `json:"chosen,omitempty"`
	// FirstParent leaves out what merges have brought in.
	FirstParent bool `json:"firstParent,omitempty"`
}

// Two common scopes.
var (
	AllRefs  = Scope{}
	OnlyHead = Scope{Only: "chosen"}
)

// Equal reports whether two scopes are the same.
func (s Scope) Equal(other Scope) bool {
	return s.Only == other.Only && s.FirstParent == other.FirstParent && slices.Equal(s.Chosen, other.Chosen)
}

func (s Scope) has(name git.RefName) bool {
	return s.Only == "" || s.Only == "local" && name.Kind() == git.Branch || s.Only == "chosen" && slices.Contains(s.Chosen, name)
}

// Histories are a worktree's. It keeps the one of all refs, and the last other that was asked for.
// It is safe for concurrent use.
type Histories struct {
	all *History

	mu    sync.Mutex
	other *History
}

// NewHistories reads nothing until a page is asked for.
func NewHistories(repo *git.Repository) *Histories { return &Histories{all: New(repo, AllRefs)} }

// Of returns the history that has a scope.
func (h *Histories) Of(scope Scope) *History {
	if scope.Equal(AllRefs) {
		return h.all
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.other == nil || !h.other.scope.Equal(scope) {
		h.other = New(h.all.repo, scope)
	}
	return h.other
}

// Invalidate makes the next request read the refs again.
func (h *Histories) Invalidate() {
	h.all.Invalidate()
	h.mu.Lock()
	other := h.other
	h.mu.Unlock()
	if other != nil {
		other.Invalidate()
	}
}
