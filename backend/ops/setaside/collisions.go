package setaside

import (
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/ops/state"
	"belay/backend/platform/spelling"
)

// ErrAliasInTheWay is for a disk that ignores case or Unicode form.
const ErrAliasInTheWay fault.Code = "alias_in_the_way"

// checkCollisions refuses a command that needs a path to be clean which has no file of its
// own. Making it so would only make the other path seem edited.
func (c Command) checkCollisions(collisions []git.Change, setAside []git.Path) error {
	isWritten := collidesWith(c.Written)
	for _, change := range collisions {
		if c.Requires >= NothingEdited || isWritten(change.Path) || slices.Contains(setAside, change.Path) {
			return state.CheckOwnFile(change)
		}
	}
	return nil
}

// checkWayBack refuses work that is in the way only because the disk takes its name for
// another. Git would see no conflict, so the work would come back over the other's file. It
// does see one if the other path is edited too, as in a rename.
func (c Command) checkWayBack(inTheWay, edited []git.Path) error {
	isWritten := collidesWith(c.Written)
	for _, path := range inTheWay {
		if isWritten(path) {
			continue
		}
		if other := lookalikeIn(c.Written, path); other == path || !slices.Contains(edited, other) {
			return ErrAliasInTheWay.With("path", path, "other", other)
		}
	}
	return nil
}

// lookalikeIn returns the written path that leads to path, or is inside or above it.
func lookalikeIn(written git.Tree, path git.Path) git.Path {
	collides := collidesWith(git.Tree{git.Path(spelling.Fold(path)): {}})
	for _, other := range written.Paths() {
		if collides(git.Path(spelling.Fold(other))) {
			return other
		}
	}
	return path
}
