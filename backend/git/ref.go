package git

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"belay/backend/git/internal/run"
)

// RefReader reads HEAD, branches, tags, reflogs and the stash list.
type RefReader struct {
	git    run.Runner
	layout Layout
}

// Ref is a name and the object that it points at.
type Ref struct {
	Name RefName `json:"name"`
	ID   Hash    `json:"id"`
	// Commit is what an annotated tag points at, and otherwise equal to ID.
	Commit Hash `json:"commit"`
}

// Refs is a list of refs.
type Refs []Ref

// Find returns the zero ref if there is none of that name.
func (refs Refs) Find(name RefName) Ref {
	for _, ref := range refs {
		if ref.Name == name {
			return ref
		}
	}
	return Ref{}
}

// NameOf returns what a person calls a commit: its first ref, or its short id.
func (refs Refs) NameOf(commit Hash) string {
	for _, ref := range refs {
		if ref.Commit == commit {
			return ref.Name.Short()
		}
	}
	return commit.Short()
}

// AnyRef makes [Refs.Tips] keep them all.
func AnyRef(RefName) bool { return true }

// Tips lists the commits of the refs that keep passes.
func (refs Refs) Tips(keep func(RefName) bool) (tips []Hash) {
	for _, ref := range refs {
		if keep(ref.Name) {
			tips = append(tips, ref.Commit)
		}
	}
	return tips
}

// Refs lists branches, remote branches and tags, in that order. It leaves out
// symbolic refs such as origin/HEAD.
func (r *RefReader) Refs(ctx context.Context) (Refs, error) {
	ids, err := r.RefIDs(ctx)
	if err != nil {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(ids))
	var commitOf map[Hash]Hash
	hasTags := len(names) > 0 && names[len(names)-1].Kind() == Tag // they sort last
	if hasTags {
		commitOf, err = r.peelTags(ctx)
	}
	refs := make(Refs, len(names))
	for i, name := range names {
		id := ids[name]
		refs[i] = Ref{Name: name, ID: id, Commit: cmp.Or(commitOf[id], id)}
	}
	return refs, err
}

// peelTags gives the commit of each annotated tag. Unlike for-each-ref, show-ref takes
// them from the list of packed refs.
func (r *RefReader) peelTags(ctx context.Context) (map[Hash]Hash, error) {
	out, err := r.git.Run(ctx, run.Command{
		Name:   "show-ref",
		Flags:  []string{"--tags", "--dereference"},
		Accept: []int{1},
	})
	commitOf := map[Hash]Hash{}
	var tag Hash // a commit's line follows that of its tag
	for _, line := range out.Records("\n") {
		id, name, _ := strings.Cut(line, " ")
		if strings.HasSuffix(name, "^{}") {
			commitOf[tag] = Hash(id)
		} else {
			tag = Hash(id)
		}
	}
	return commitOf, err
}

// RefIDs gives the id that each branch, remote branch and tag points at. It saves the
// run of git in which [RefReader.Refs] finds the commits of annotated tags.
func (r *RefReader) RefIDs(ctx context.Context) (map[RefName]Hash, error) {
	refs, err := r.listRefs(ctx, visibleRefPatterns)
	return refs.IDs, err
}

// RefTable is some refs, as git stores them.
type RefTable struct {
	IDs Map[RefName, Hash] `json:"ids"`
	// Symbolic has the target of each ref that stands for another, as origin/HEAD does.
	Symbolic Map[RefName, RefName] `json:"symbolic,omitempty"`
}

// AllRefs also has those that are of no kind, such as notes.
func (r *RefReader) AllRefs(ctx context.Context) (RefTable, error) { return r.listRefs(ctx, nil) }

// PseudoRefs reads a worktree's own refs: those of a bisect, and in a reftable repository
// ORIG_HEAD, CHERRY_PICK_HEAD and their like. Elsewhere those are plain files.
func (r *RefReader) PseudoRefs(ctx context.Context) (map[RefName]Hash, error) {
	var refs RefTable
	var err error
	switch {
	case r.layout.HasReftable():
		refs, err = r.listRefs(ctx, []string{"*_HEAD", "AUTO_MERGE", "MERGE_AUTOSTASH", BisectRefs}, "--include-root-refs")
	case r.layout.IsBisecting():
		refs, err = r.listRefs(ctx, []string{BisectRefs})
	}
	return refs.IDs, err
}

// listRefs reads no object, so a pseudo-ref whose commit has gone does not fail it.
func (r *RefReader) listRefs(ctx context.Context, patterns []string, flags ...string) (RefTable, error) {
	out, err := r.git.Run(ctx, run.Command{
		Name:     "for-each-ref",
		Flags:    append(flags, "--format=%(refname) %(objectname) %(symref)"),
		Operands: patterns,
	})
	refs := RefTable{IDs: Map[RefName, Hash]{}, Symbolic: Map[RefName, RefName]{}}
	for _, line := range out.Records("\n") {
		name, rest, _ := strings.Cut(line, " ")
		id, target, _ := strings.Cut(rest, " ")
		if target == "" {
			refs.IDs[RefName(name)] = Hash(id)
		} else {
			refs.Symbolic[RefName(name)] = RefName(target)
		}
	}
	return refs, err
}

// Tips lists what every ref points at, every worktree's HEAD, and the commits of the
// operation in progress. A tag is listed as it is, since reading each takes long.
func (r *RefReader) Tips(ctx context.Context) ([]Hash, error) {
	tags, err := r.git.Run(ctx, run.Command{Name: "rev-parse", Flags: []string{"--tags"}})
	if err != nil {
		return nil, err
	}
	others, err := r.git.Run(ctx, run.Command{
		Name:  "rev-list",
		Flags: []string{"--no-walk=unsorted", "--exclude=" + string(tagPrefix) + "*", "--all", "--ignore-missing", "--stdin"},
		Stdin: run.Records([]string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD"}, '\n'),
	})
	return convert[Hash](append(tags.Records("\n"), others.Records("\n")...)), err
}
