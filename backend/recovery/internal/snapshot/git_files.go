package snapshot

import (
	"os"
	"regexp"

	"belay/backend/git"
)

// PendingFile is Belay's own record of an operation in progress. It lies beside
// MERGE_HEAD and is saved and restored with it. Like it, it names in plain text each
// object that it needs.
const PendingFile = "BELAY_PENDING"

// gitFileName matches the names under which git records an operation in progress, and
// where HEAD was before the last one.
var gitFileName = regexp.MustCompile(
	`^((ORIG|CHERRY_PICK|REVERT|REBASE)_HEAD|MERGE_[A-Z]+|AUTO_MERGE|SQUASH_MSG|rebase-merge|rebase-apply|sequencer|` +
		`BISECT_(START|LOG|TERMS|NAMES|ANCESTORS_OK|FIRST_PARENT|RUN)|` + PendingFile + `)$`)

// listGitFiles lists the part of a worktree's git directory that a snapshot has.
func listGitFiles(repo *git.Repository) ([]git.Path, error) {
	children, err := os.ReadDir(repo.GitDir())
	if err != nil {
		return nil, err
	}
	var paths []git.Path
	for _, child := range children {
		if gitFileName.MatchString(child.Name()) {
			paths = append(paths, git.Path(child.Name()))
		}
	}
	return paths, nil
}

// IsLeftover matches the files, or with reftable the refs, that git leaves of its last
// command, and that are no change to a person. Git sets ORIG_HEAD before it finds that
// it cannot go on, and a hook runner that applies its own stash leaves AUTO_MERGE.
func IsLeftover[Name git.Path | git.RefName](name Name) bool {
	return name == "ORIG_HEAD" || name == "AUTO_MERGE"
}
