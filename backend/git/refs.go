package git

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/git/internal/run"
)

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
	if i := slices.IndexFunc(refs, func(ref Ref) bool { return ref.Name == name }); i >= 0 {
		return refs[i]
	}
	return Ref{}
}

// NameOf returns what a person calls a commit: its first ref, or its short id.
func (refs Refs) NameOf(commit Hash) string {
	if i := slices.IndexFunc(refs, func(ref Ref) bool { return ref.Commit == commit }); i >= 0 {
		return refs[i].Name.Short()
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
func (r *Repository) Refs(ctx context.Context) (Refs, error) {
	return r.listRefs(ctx, []string{peeledFormat}, convert[string]([]RefName{branchPrefix, remotePrefix, tagPrefix}))
}

// PseudoRefs lists ORIG_HEAD, CHERRY_PICK_HEAD and their like in a reftable
// repository. Elsewhere they are plain files, and it returns none.
func (r *Repository) PseudoRefs(ctx context.Context) ([]Ref, error) {
	if !r.hasReftable() {
		return nil, nil
	}
	// Garbage collection leaves these dangling, and git fails on peeling one that is.
	return r.listRefs(ctx, []string{"--include-root-refs", "--format=%(refname) %(objectname)  %(symref)"}, []string{"*_HEAD", "AUTO_MERGE", "MERGE_AUTOSTASH"})
}

// hasReftable is false if refs are plain files, which can answer some questions
// without starting git.
func (r *Repository) hasReftable() bool { return exists(filepath.Join(r.commonDir, "reftable")) }

const peeledFormat = "--format=%(refname) %(objectname) %(*objectname) %(symref)"

func (r *Repository) listRefs(ctx context.Context, flags, patterns []string) (Refs, error) {
	out, err := r.git.Run(ctx, run.Command{
		Name:     "for-each-ref",
		Flags:    append(flags, "--sort=refname"),
		Operands: patterns,
	})
	refs := Refs{}
	for _, line := range out.Records("\n") {
		fields := strings.Split(line, " ")
		if len(fields) != 4 || fields[3] != "" {
			continue
		}
		ref := Ref{Name: RefName(fields[0]), ID: Hash(fields[1]), Commit: Hash(fields[1])}
		if fields[2] != "" {
			ref.Commit = Hash(fields[2])
		}
		refs = append(refs, ref)
	}
	return refs, err
}

// Tips lists the commits of every ref, of every worktree's HEAD, and of the
// operation in progress.
func (r *Repository) Tips(ctx context.Context) ([]Hash, error) {
	out, err := r.git.Run(ctx, run.Command{
		Name: "rev-list", Flags: []string{"--no-walk=unsorted", "--all", "--ignore-missing", "--stdin"},
		Stdin: run.Records([]string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD"}, '\n'),
	})
	return convert[Hash](out.Records("\n")), err
}
