package git

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/git/internal/run"
)

// RefName is a ref's full name, such as "refs/heads/main". Only a full name is
// safe to pass to git: a tag beats a branch of the same short name.
type RefName string

// HeadRef names HEAD itself rather than the branch that it points at.
const HeadRef RefName = "HEAD"

const (
	branchPrefix RefName = "refs/heads/"
	remotePrefix RefName = "refs/remotes/"
	tagPrefix    RefName = "refs/tags/"
)

// RefKind says where a ref lives.
type RefKind string

// The kinds of ref that a person sees.
const (
	Branch       RefKind = "branch"
	RemoteBranch RefKind = "remote"
	Tag          RefKind = "tag"
)

var refPrefixes = map[RefKind]RefName{Branch: branchPrefix, RemoteBranch: remotePrefix, Tag: tagPrefix}

// BranchRef returns the full name of a branch.
func BranchRef(short string) RefName { return Branch.Ref(short) }

// Ref returns the full name of a ref of this kind.
func (k RefKind) Ref(short string) RefName { return refPrefixes[k] + RefName(short) }

// CheckName fails with [ErrBadName] unless a new branch or tag can be called so.
func (r *Repository) CheckName(ctx context.Context, name RefName) error {
	short := name.Short()
	if short == "" || short[0] == '-' || short == string(HeadRef) || short == "@" || strings.Contains(short, "\x00") {
		return ErrBadName.With("name", short)
	}
	out, err := r.git.Run(ctx, run.Command{Name: "check-ref-format", Operands: []string{string(name)}, Accept: []int{1}})
	if err == nil && out.ExitCode != 0 {
		return ErrBadName.With("name", short)
	}
	return err
}

// Kind is empty for any other ref.
func (n RefName) Kind() RefKind {
	for kind, prefix := range refPrefixes {
		if strings.HasPrefix(string(n), string(prefix)) {
			return kind
		}
	}
	return ""
}

// Short returns the name that a person uses.
func (n RefName) Short() string { return strings.TrimPrefix(string(n), string(refPrefixes[n.Kind()])) }

// MarshalText writes the name as a [Path] is written, since it too is bytes.
func (n RefName) MarshalText() ([]byte, error) { return Path(n).MarshalText() }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (n *RefName) UnmarshalText(text []byte) error { return (*Path)(n).UnmarshalText(text) }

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

// Head is what a worktree has checked out.
type Head struct {
	// Branch is empty when HEAD is detached.
	Branch RefName `json:"branch,omitempty"`
	// Commit is empty on a branch with no commits yet.
	Commit Hash `json:"commit,omitempty"`
}

// Ref returns the ref that a commit or a reset moves.
func (h Head) Ref() RefName {
	if h.Branch == "" {
		return HeadRef
	}
	return h.Branch
}

// Head reads HEAD.
func (r *Repository) Head(ctx context.Context) (Head, error) {
	// One command gives both answers, but only with an option between its operands.
	out, err := r.git.Run(ctx, run.Command{Name: "rev-parse HEAD --symbolic-full-name HEAD --", Accept: []int{128}})
	if answers := out.Records("\n"); err == nil && out.ExitCode == 0 && len(answers) == 3 {
		if answers[1] == string(HeadRef) {
			answers[1] = ""
		}
		return Head{Branch: RefName(answers[1]), Commit: Hash(answers[0])}, nil
	}
	// A branch with no commits fails that, and so does a broken repository.
	branch, err := r.git.Run(ctx, run.Command{Name: "symbolic-ref", Flags: []string{"--quiet"}, Operands: []string{"HEAD"}, Accept: []int{1}})
	if err != nil {
		return Head{}, err
	}
	commit, err := r.git.Run(ctx, run.Command{Name: "rev-parse", Flags: []string{"--quiet", "--verify"}, Operands: []string{"HEAD"}, Accept: []int{1}})
	return Head{Branch: RefName(branch.Line()), Commit: Hash(commit.Line())}, err
}

// CurrentBranch is the one checked out, or being rebased. It is empty if there is none.
func (r *Repository) CurrentBranch(ctx context.Context) (RefName, error) {
	if name, isOnBranch := strings.CutPrefix(r.readState("HEAD"), "ref: "); isOnBranch && !r.hasReftable() && exists(r.root) {
		return RefName(name), nil
	}
	// A rebase may start or end while HEAD is being read.
	before := r.rebasedBranch()
	head, err := r.Head(ctx)
	return cmp.Or(head.Branch, before, r.rebasedBranch()), err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
