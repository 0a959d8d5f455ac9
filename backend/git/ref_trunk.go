package git

import "context"

// Trunk is the main branch, here and on its remote. Either ref may be zero.
type Trunk struct{ Local, Upstream Ref }

// Tips are the commits that count as being in the main branch.
func (t Trunk) Tips() []Hash { return []Hash{t.Local.Commit, t.Upstream.Commit} }

// Exists reports whether a main branch was found.
func (t Trunk) Exists() bool { return t != Trunk{} }

// Trunk finds the branch that origin calls its default, or else one with a usual name, or else
// the first of some others that exists.
func (r *RefReader) Trunk(ctx context.Context, refs Refs, remotes Remotes, others ...RefName) Trunk {
	usual := []RefName{r.DefaultBranch(ctx), BranchRef("main"), BranchRef("master"), BranchRef("trunk")}
	for _, name := range append(usual, others...) {
		upstream := remotes.Upstream(name)
		if upstream.Remote == "" {
			upstream = RemoteRef{Remote: remotes.Default(), Ref: name}
		}
		trunk := Trunk{Local: refs.Find(name), Upstream: refs.Find(remotes.Tracking(upstream))}
		if trunk.Exists() {
			return trunk
		}
	}
	return Trunk{}
}
