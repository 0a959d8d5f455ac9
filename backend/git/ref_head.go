package git

import (
	"cmp"
	"context"
	"strings"

	"belay/backend/git/internal/run"
)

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
func (r *RefReader) Head(ctx context.Context) (Head, error) {
	// One command gives both answers, but only with an option between its operands.
	out, err := r.git.Run(ctx, run.Command{Name: "rev-parse HEAD --symbolic-full-name HEAD --", Accept: []int{128}})
	answers := out.Records("\n")
	if err != nil || out.ExitCode != 0 || len(answers) != 3 {
		// A branch with no commits fails that, and so does a broken repository.
		return r.readHeadInParts(ctx)
	}
	head := Head{Branch: RefName(answers[1]), Commit: Hash(answers[0])}
	if head.Branch == HeadRef {
		head.Branch = ""
	}
	return head, nil
}

func (r *RefReader) readHeadInParts(ctx context.Context) (Head, error) {
	branch, err := r.git.Run(ctx, run.Command{
		Name:     "symbolic-ref",
		Flags:    []string{"--quiet"},
		Operands: []string{"HEAD"},
		Accept:   []int{1},
	})
	if err != nil {
		return Head{}, err
	}
	commit, err := r.git.Run(ctx, run.Command{
		Name:     "rev-parse",
		Flags:    []string{"--quiet", "--verify"},
		Operands: []string{"HEAD"},
		Accept:   []int{1},
	})
	return Head{Branch: RefName(branch.Line()), Commit: Hash(commit.Line())}, err
}

// CurrentBranch is the one checked out, or being rebased. It is empty if there is none.
func (r *RefReader) CurrentBranch(ctx context.Context) (RefName, error) {
	state := r.layout.state()
	name, isOnBranch := strings.CutPrefix(state.read("HEAD"), "ref: ")
	if isOnBranch && !r.layout.HasReftable() && exists(r.layout.root) {
		return RefName(name), nil
	}
	// A rebase may start or end while HEAD is being read.
	rebasedBefore := state.rebasedBranch()
	head, err := r.Head(ctx)
	rebasedAfter := state.rebasedBranch()
	return cmp.Or(head.Branch, rebasedBefore, rebasedAfter), err
}
