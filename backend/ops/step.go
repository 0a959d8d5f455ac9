package ops

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"regexp"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/recovery"
)

// ErrStepChanged ends a plan before a step that would do more than its preview showed.
const ErrStepChanged fault.Code = "step_changed"

const noteOtherResult message.Key = "note.other_result"

// Step is one operation of a plan.
//
// It was previewed on a prediction, in which new commits have other ids than they really
// get. So it is prepared again when its turn comes, and runs only if it then keeps within
// what was approved.
type Step struct {
	shown *Prepared
	// overwritten is the content that the preview said would be lost.
	overwritten map[git.Path]content
	// number and action name it to the user. The number is zero if they see no list.
	number int
	action plan.Action
}

// content is a path's uncommitted content, on disk and in the index.
type content struct{ file, staged git.Hash }

func newStep(ctx context.Context, shown *Prepared) (*Step, error) {
	overwritten, err := contentOf(ctx, shown.state, shown.Preview.Overwrites)
	return &Step{shown: shown, overwritten: overwritten}, err
}

func contentOf(ctx context.Context, s *state.State, paths []git.Path) (map[git.Path]content, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	listing, err := s.Scan(paths, nil)
	if err != nil {
		return nil, err
	}
	files := pathlist.Where(paths, func(path git.Path) bool { return listing[path].Kind.HasContent() })
	id, err := s.EditTree(ctx, "", git.Selection{Files: files})
	if err != nil {
		return nil, err
	}
	tree, err := s.Scratch.Tree(ctx, id)
	if err != nil {
		return nil, err
	}
	contents := map[git.Path]content{}
	for _, path := range paths {
		contents[path] = content{file: tree[path].ID, staged: s.Index.Staged(path).ID}
	}
	return contents, nil
}

// Progress is what each step of a running plan is checked against.
type Progress struct {
	// Saved is the scope of the plan's recovery point.
	Saved recovery.Scope
	// Head is the commit at which the plan's own steps have left HEAD. Others can move
	// it while a step waits for a server.
	Head git.Hash
	// hasOtherFiles is set once a commit has other content than was shown, as a hook may
	// leave. That is reported afterwards, as for any operation, but never sent to a server.
	hasOtherFiles bool
}

// Prepare returns the operation to run now.
func (step *Step) Prepare(ctx context.Context, progress *Progress) (*Prepared, error) {
	shown := step.shown
	if !shown.state.IsPredicted() {
		return shown, nil
	}
	s, err := shown.state.Reread(ctx)
	if err != nil {
		return nil, err
	}
	if s.Head.Commit != progress.Head {
		return nil, ErrStepChanged
	}
	if s.TreeID != shown.state.TreeID {
		progress.hasOtherFiles = true
	}
	now, err := prepareOn(ctx, s, shown.Preview.Pinned)
	if err != nil {
		return nil, err
	}
	overwritten, err := contentOf(ctx, s, now.Preview.Overwrites)
	if err != nil {
		return nil, err
	}
	for _, path := range now.Preview.Overwrites {
		if approved, wasShown := step.overwritten[path]; !wasShown || approved != overwritten[path] {
			return nil, recovery.ErrChangedMeanwhile.With("path", path)
		}
	}
	sendsUnseen := len(now.Pushes) > 0 && progress.hasOtherFiles
	if sendsUnseen || !isWithin(now, progress.Saved) || !doesAsShown(now, shown) {
		return nil, ErrStepChanged
	}
	return now, nil
}

// sideID is what a trial merge adds to the name of one side of a clash. No such file is made.
var sideID = regexp.MustCompile(`~[0-9a-f]{40,64}$`)

// isWithin reports whether a recovery point of this scope holds all that an operation may change.
func isWithin(p *Prepared, saved recovery.Scope) bool {
	isSaved := git.NewPathSet(saved.Paths)
	for _, name := range p.Scope.Paths {
		path := git.Path(sideID.ReplaceAllString(string(name), ""))
		if !path.Within(isSaved) && (!saved.AllTracked || !p.state.IsTracked(path)) {
			return false
		}
	}
	for _, name := range p.Scope.Refs {
		if !slices.Contains(saved.Refs, name) {
			return false
		}
	}
	return true
}

// doesAsShown allows for other content in the commits.
func doesAsShown(now, shown *Prepared) bool {
	isKnown := !shown.state.Scratch.IsStandIn(shown.Preview.Target)
	switch {
	case len(now.Steps) > 0, isKnown && now.Preview.Target != shown.Preview.Target:
		return false
	case now.Preview.Dropped > shown.Preview.Dropped, now.Preview.Added > shown.Preview.Added:
		return false
	case now.digestElsewhere() != shown.digestElsewhere():
		return false
	}
	return slices.EqualFunc(now.Pushes, shown.Pushes, func(a, b write.Push) bool { return a.Where == b.Where && a.Force == b.Force })
}

// digestElsewhere is empty if the operation rests on nothing outside the worktree.
func (p *Prepared) digestElsewhere() string {
	if p.Elsewhere == nil {
		return ""
	}
	text, _ := json.Marshal(p.Elsewhere) // sealing has encoded it already
	digest := sha256.Sum256(text)
	return hex.EncodeToString(digest[:])
}

// Deviation says so if the operation that runs for the step has another result than was shown.
func (step *Step) Deviation(now *Prepared) *message.Message {
	if now.Preview.ResultTree == step.shown.Preview.ResultTree {
		return nil
	}
	return new(noteOtherResult.With().About(now.Preview.Title))
}

// Name adds to an error the step that it arose in, if the user knows the steps by number.
func (step *Step) Name(err error) error { return inStep(err, step.number, step.action) }

// Number is the step's place in the request, from 1. It is zero if the request has no steps.
func (step *Step) Number() int { return step.number }

// Waiting is the step as it is stored while its plan is paused.
func (step *Step) Waiting() (recovery.WaitingStep, error) {
	preview := withoutStandIns(step.shown)
	request, err := json.Marshal(preview.Pinned)
	return recovery.WaitingStep{
		Number:    step.number,
		Request:   request,
		Title:     preview.Title,
		Target:    preview.Target,
		Elsewhere: step.shown.digestElsewhere(),
	}, err
}

// ScopeInPlan adds the paths whose index entries alone change. Undo takes back any change
// to the index for one operation, but for a plan that has paused only what is in scope.
func (p *Prepared) ScopeInPlan() recovery.Scope {
	scope := p.Scope
	scope.Paths = pathlist.Union(scope.Paths, p.Inputs)
	return scope
}
