package git

import (
	"context"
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

var refPrefixes = map[RefKind]RefName{
	Branch:       branchPrefix,
	RemoteBranch: remotePrefix,
	Tag:          tagPrefix,
}

// visibleRefPatterns make for-each-ref list the refs of every kind.
var visibleRefPatterns = []string{string(branchPrefix), string(remotePrefix), string(tagPrefix)}

// BranchRef returns the full name of a branch.
func BranchRef(short string) RefName { return Branch.Ref(short) }

// Ref returns the full name of a ref of this kind.
func (k RefKind) Ref(short string) RefName { return refPrefixes[k] + RefName(short) }

// CheckName fails with [ErrBadName] unless a new branch or tag can be called so.
func (r *RefReader) CheckName(ctx context.Context, name RefName) error {
	short := name.Short()
	// In a full name git accepts these, but it would misread the short one.
	isMisread := strings.HasPrefix(short, "-") || short == string(HeadRef) || short == "@"
	if short == "" || isMisread || strings.Contains(short, "\x00") {
		return ErrBadName.With("name", short)
	}
	out, err := r.git.Run(ctx, run.Command{
		Name:     "check-ref-format",
		Operands: []string{string(name)},
		Accept:   []int{1},
	})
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

// Excludes reports whether two refs cannot both exist. Git stores them as paths, so
// "a" excludes "a/b".
func (n RefName) Excludes(other RefName) bool {
	return n == other || n.isBelow(other) || other.isBelow(n)
}

func (n RefName) isBelow(other RefName) bool { return strings.HasPrefix(string(n), string(other)+"/") }

// Typed is the full name as a request's argument has it.
func (n RefName) Typed() string { return Path(n).String() }

// MarshalText escapes the bytes that are not UTF-8, which a ref's name can hold as a
// [Path] can.
func (n RefName) MarshalText() ([]byte, error) { return Path(n).MarshalText() }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (n *RefName) UnmarshalText(text []byte) error { return (*Path)(n).UnmarshalText(text) }
