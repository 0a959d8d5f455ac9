package git

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
)

// Remotes is the config that says where branches are fetched from and pushed to.
type Remotes struct {
	// Names are in the order of the config.
	Names  []string
	config Config
}

// Remotes reads the config.
func (r *Repository) Remotes(ctx context.Context) (Remotes, error) {
	config, err := r.Config(ctx, `^(remote|branch|push)\.`)
	remotes := Remotes{Names: []string{}, config: config}
	for _, setting := range config {
		name := setting.subsection()
		if string(setting.Key) == "remote."+name+".url" && !slices.Contains(remotes.Names, name) {
			remotes.Names = append(remotes.Names, name)
		}
	}
	return remotes, err
}

// Addresses returns where a remote is fetched from and pushed to. They lose all
// that could be a credential: the user of a URL, and its query.
func (r Remotes) Addresses(remote string) (fetch, push string) {
	fetch = append(r.config.All("remote."+remote+".url"), "")[0]
	push = cmp.Or(r.config.Get("remote."+remote+".pushurl"), fetch)
	return urlSecrets.ReplaceAllString(fetch, "$1"), urlSecrets.ReplaceAllString(push, "$1")
}

// A password may hold a slash or an at sign, which no URL parser accepts.
var urlSecrets = regexp.MustCompile(`(://).*@|\?.*`)

// Default is the remote to use when nothing names one. It is empty if the user
// must choose.
func (r Remotes) Default() string {
	switch {
	case slices.Contains(r.Names, r.config.Get("remote.pushdefault")):
		return r.config.Get("remote.pushdefault")
	case len(r.Names) == 1:
		return r.Names[0]
	case slices.Contains(r.Names, "origin"):
		return "origin"
	}
	return ""
}

// Refspecs lists a remote's refspecs that land among the remote branches. Any
// other would let a fetch move a local branch or a tag.
func (r Remotes) Refspecs(remote string) []string {
	return slices.DeleteFunc(r.config.All("remote."+remote+".fetch"), func(spec string) bool {
		_, destination, _ := strings.Cut(spec, ":")
		return RefName(destination).Kind() != RemoteBranch && !strings.HasPrefix(spec, "^")
	})
}

// RemoteRef is a ref on a server.
type RemoteRef struct {
	Remote string  `json:"remote"`
	Ref    RefName `json:"ref"`
}

// thisRepository is the remote of a branch that follows another local branch.
const thisRepository = "."

// String is the name that a person uses.
func (r RemoteRef) String() string {
	if r.Remote == thisRepository {
		return r.Ref.Short()
	}
	return r.Remote + "/" + r.Ref.Short()
}

// Tracking returns the local ref that mirrors a server's, if there can be one.
func (r Remotes) Tracking(ref RemoteRef) RefName {
	if ref.Remote == thisRepository {
		return ref.Ref
	}
	for _, spec := range r.Refspecs(ref.Remote) {
		source, destination, _ := strings.Cut(strings.TrimPrefix(spec, "+"), ":")
		if name := mapRef(ref.Ref, source, destination); name != "" {
			return name
		}
	}
	return ""
}

// Source returns the server's ref that a remote branch mirrors.
func (r Remotes) Source(tracking RefName) (RemoteRef, bool) {
	for _, remote := range r.Names {
		for _, spec := range r.Refspecs(remote) {
			source, destination, _ := strings.Cut(strings.TrimPrefix(spec, "+"), ":")
			if name := mapRef(tracking, destination, source); name != "" {
				return RemoteRef{Remote: remote, Ref: name}, true
			}
		}
	}
	return RemoteRef{}, false
}

// mapRef renames by one side of a refspec to the other, or returns "".
func mapRef(name RefName, from, to string) RefName {
	prefix, suffix, isPattern := strings.Cut(from, "*")
	rest, hasPrefix := strings.CutPrefix(string(name), prefix)
	matched, hasSuffix := strings.CutSuffix(rest, suffix)
	if !hasPrefix || !hasSuffix || !isPattern && matched != "" {
		return ""
	}
	return RefName(strings.Replace(to, "*", matched, 1))
}

// Upstream returns what a branch follows. It is zero if there is nothing.
func (r Remotes) Upstream(branch RefName) RemoteRef {
	section := "branch." + branch.Short()
	upstream := RemoteRef{Remote: r.config.Get(section + ".remote"), Ref: RefName(r.config.Get(section + ".merge"))}
	if upstream.Remote == "" || upstream.Ref == "" {
		return RemoteRef{}
	}
	return upstream
}

// Destination returns where a branch is pushed. Its remote is empty if the user
// must choose one.
func (r Remotes) Destination(branch RefName) RemoteRef {
	upstream := r.Upstream(branch)
	destination := RemoteRef{Remote: r.Default(), Ref: branch}
	for _, remote := range []string{upstream.Remote, r.config.Get("remote.pushdefault"), r.config.Get("branch." + branch.Short() + ".pushremote")} {
		if slices.Contains(r.Names, remote) {
			destination.Remote = remote
		}
	}
	// Otherwise a branch that was started from origin/main would be pushed to it.
	if mode := r.config.Get("push.default"); destination.Remote == upstream.Remote && (mode == "upstream" || mode == "tracking") {
		return upstream
	}
	return destination
}
