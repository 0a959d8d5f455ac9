package forge

import (
	"slices"
	"strings"

	"belay/backend/git"
)

// Place is the repository on a forge that pull requests go to.
type Place struct {
	// Kind is "github", "gitlab" or "gitea". URL is the forge's own, with no slash at its end.
	Kind string `json:"kind"`
	URL  string `json:"url"`
	// Path is such as "owner/name", and Remote is the name that git has for it.
	Path   string `json:"path"`
	Remote string `json:"remote"`
	// Forks has the path of each remote that is pushed to another repository on that forge.
	Forks map[string]string `json:"-"`
}

// Host is how a sentence names the forge.
func (p Place) Host() string {
	_, host, _ := strings.Cut(p.URL, "://")
	return host
}

// Has reports whether a remote is on this forge.
func (p Place) Has(remote string) bool { return remote == p.Remote || p.Forks[remote] != "" }

// Located is a place, and whether the user has agreed to connect it.
type Located struct {
	Place
	IsConnected bool
}

// Known is what was last read of a repository's forge.
type Known struct {
	Forge Forge
	Place
	About
	Open []PullRequest
	// Details are by number, for those that have been looked at.
	Details map[int]Details
}

// Source returns what is known, and reads no server.
type Source func() (Known, error)

// None is the [Source] of a repository whose forge has not been looked for.
func None() (Known, error) { return Known{}, ErrNoForge }

// Once returns the way to write.
func (k Known) Once() Once { return Once{Forge: k.Forge, User: k.User} }

// Find returns an open pull request.
func (k Known) Find(number int) (PullRequest, error) {
	i := slices.IndexFunc(k.Open, func(pull PullRequest) bool { return pull.Number == number })
	if i < 0 {
		return PullRequest{}, ErrNoPullRequest.With("number", number)
	}
	return k.Open[i], nil
}

// Thread returns one of a pull request that has been looked at.
func (k Known) Thread(number int, id string) (_ Thread, isFound bool) {
	threads := k.Details[number].Threads
	i := slices.IndexFunc(threads, func(thread Thread) bool { return thread.ID == id })
	if i < 0 {
		return Thread{}, false
	}
	return threads[i], true
}

// From returns the open pull request of a server's branch, if it has one.
func (k Known) From(where git.RemoteRef) (_ PullRequest, isFound bool) {
	i := slices.IndexFunc(k.Open, func(pull PullRequest) bool { return k.IsHead(where, pull) })
	if i < 0 {
		return PullRequest{}, false
	}
	return k.Open[i], true
}

// IsHead reports whether a pull request is of a server's branch.
func (p Place) IsHead(where git.RemoteRef, pull PullRequest) bool {
	return p.Has(where.Remote) && pull.IsFrom(p.Forks[where.Remote], where.Ref.Short())
}

// Onto lists the open pull requests that would be merged into a branch of the repository itself.
func (k Known) Onto(base string) []PullRequest {
	return slices.DeleteFunc(slices.Clone(k.Open), func(pull PullRequest) bool { return pull.Base != base })
}
