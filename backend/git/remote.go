package git

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
)

// RemoteReader reads what is known of the remotes without reaching a server.
type RemoteReader struct {
	state   stateDir
	config  *ConfigReader
	history *HistoryReader
	refs    *RefReader
}

// Remotes is the config that says where branches are fetched from and pushed to.
type Remotes struct {
	// Names are in the order of the config.
	Names  []string
	config Config
}

// Remotes reads the settings of remotes, branches and pushes.
func (r *RemoteReader) Remotes(ctx context.Context) (Remotes, error) {
	config, err := r.config.Config(ctx, `^(remote|branch|push)\.`)
	remotes := Remotes{Names: []string{}, config: config}
	for _, setting := range config {
		name := setting.subsection()
		if string(setting.Key) == "remote."+name+".url" && !slices.Contains(remotes.Names, name) {
			remotes.Names = append(remotes.Names, name)
		}
	}
	return remotes, err
}

// WithSection returns the config as it will be once a branch has another section.
func (r Remotes) WithSection(branch RefName, section Config) Remotes {
	others := slices.DeleteFunc(slices.Clone(r.config), func(setting Setting) bool {
		return strings.HasPrefix(string(setting.Key), "branch.") && setting.subsection() == branch.Short()
	})
	return Remotes{Names: r.Names, config: append(others, section...)}
}

// Addresses returns where a remote is fetched from and pushed to. They lose all
// that could be a credential: the user of a URL, and its query.
func (r Remotes) Addresses(remote string) (fetch, push string) {
	fetch = string(r.URL(remote))
	push = string(cmp.Or(r.PushURL(remote), r.URL(remote)))
	return urlSecrets.ReplaceAllString(fetch, "$1"), urlSecrets.ReplaceAllString(push, "$1")
}

// URL is where a remote is fetched from.
func (r Remotes) URL(remote string) Address { return cmp.Or(r.addresses(remote, "url")...) }

// PushURL is a remote's first pushurl, if it has one.
func (r Remotes) PushURL(remote string) Address { return cmp.Or(r.addresses(remote, "pushurl")...) }

// PushAddresses lists all that a push to a remote goes to.
func (r Remotes) PushAddresses(remote string) []Address {
	if own := r.addresses(remote, "pushurl"); len(own) > 0 {
		return own
	}
	return r.addresses(remote, "url")
}

func (r Remotes) addresses(remote, key string) []Address {
	return convert[Address](r.config.All("remote." + remote + "." + key))
}

// A password may hold a slash or an at sign, which no URL parser accepts.
var urlSecrets = regexp.MustCompile(`(://).*@|\?.*`)

// Default is the remote to use when nothing names one. It is empty if the user
// must choose.
func (r Remotes) Default() string {
	configured := r.config.Get("remote.pushdefault")
	switch {
	case slices.Contains(r.Names, configured):
		return configured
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

// ThisRepository is the remote of a branch that follows another local branch.
const ThisRepository = "."

// String is the name that a person uses.
func (r RemoteRef) String() string {
	if r.Remote == ThisRepository {
		return r.Ref.Short()
	}
	return r.Remote + "/" + r.Ref.Short()
}

// Tracking returns the local ref that mirrors a server's, if there can be one.
//
// A single-branch clone, as any shallow one is, has no refspec for the branches that
// are published from it. They are mirrored under their usual names all the same, or
// nothing could say whether they have been pushed.
func (r Remotes) Tracking(ref RemoteRef) RefName {
	if ref.Remote == ThisRepository {
		return ref.Ref
	}
	if tracking := r.mapped(ref); tracking != "" {
		return tracking
	}
	usual := RemoteBranch.Ref(ref.Remote + "/" + ref.Ref.Short())
	if source, _ := r.Source(usual); source == ref {
		return usual
	}
	return ""
}

// HasRefspec reports whether the config itself mirrors a server's ref.
func (r Remotes) HasRefspec(ref RemoteRef) bool { return r.mapped(ref) != "" }

// mapped returns the local ref that a refspec gives a server's ref, or "".
func (r Remotes) mapped(ref RemoteRef) RefName {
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
	for _, remote := range r.Names {
		branch, isUsual := strings.CutPrefix(string(tracking), string(RemoteBranch.Ref(remote+"/")))
		ref := RemoteRef{Remote: remote, Ref: BranchRef(branch)}
		if isUsual && !r.HasRefspec(ref) {
			return ref, true
		}
	}
	return RemoteRef{}, false
}

// FetchRefspecs adds to a remote's [Remotes.Refspecs] what they leave out of the
// upstream and the destination of a branch.
func (r Remotes) FetchRefspecs(remote string, branch RefName) []string {
	specs := r.Refspecs(remote)
	for _, ref := range slices.Compact([]RemoteRef{r.Upstream(branch), r.Destination(branch)}) {
		if ref.Remote == remote && !r.HasRefspec(ref) && r.Tracking(ref) != "" {
			// A plain name would fail the fetch if the server lacks it. A pattern prunes it.
			pattern := "*" + ref.Ref.Short()
			source := BranchRef(pattern)
			destination := RemoteBranch.Ref(remote + "/" + pattern)
			specs = append(specs, "+"+string(source)+":"+string(destination))
		}
	}
	return specs
}

// mapRef renames by one side of a refspec to the other, or returns "".
func mapRef(name RefName, from, to string) RefName {
	prefix, suffix, isPattern := strings.Cut(from, "*")
	rest, hasPrefix := strings.CutPrefix(string(name), prefix)
	matched, hasSuffix := strings.CutSuffix(rest, suffix)
	if !hasPrefix || !hasSuffix {
		return ""
	}
	if !isPattern && matched != "" {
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
	// The last of these that names a remote counts.
	choices := []string{
		upstream.Remote,
		r.config.Get("remote.pushdefault"),
		r.config.Get("branch." + branch.Short() + ".pushremote"),
	}
	for _, remote := range choices {
		if slices.Contains(r.Names, remote) {
			destination.Remote = remote
		}
	}
	// In any other mode, a branch that was started from origin/main is not pushed to it.
	mode := r.config.Get("push.default")
	pushesToUpstream := mode == "upstream" || mode == "tracking"
	if pushesToUpstream && destination.Remote == upstream.Remote {
		return upstream
	}
	return destination
}
