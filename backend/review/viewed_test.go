package review_test

import (
	"slices"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/review"
	"belay/backend/view/compare"
)

func (r reviewer) view(paths ...git.Path) {
	r.T.Helper()
	r.ExpectError(r.Space.Reviews.MarkPaths(r.T.Context(), ofTopic, paths), nil)
}

// expectSince checks the changed lines that "Since I looked" shows for the first file.
func (r reviewer) expectSince(want ...string) {
	r.T.Helper()
	file := r.read(ofTopic).Files[0]
	request := compare.Request{File: file.Change(), Versions: &compare.Versions{Old: *file.Looked, New: file.New}}
	var got []string
	for _, hunk := range gittest.Must(compare.Files(r.T.Context(), review.Objects(r.Space.Repo, r.Space.Points), request)).Diff.Hunks {
		for _, line := range hunk.Lines {
			if line.Old == 0 || line.New == 0 {
				got = append(got, line.Text)
			}
		}
	}
	if !slices.Equal(got, want) {
		r.T.Errorf("got %q, want %q", got, want)
	}
}

func (r reviewer) unviewed() int {
	return r.Space.Reviews.Standings(r.T.Context(), gittest.Must(r.Space.Worktrees(r.T.Context())))[1].Unviewed
}

func TestAMarkOutlastsACommitARebaseAndARestart(t *testing.T) {
	t.Parallel()
	r := withTopic(t)
	r.topic.Sh("sed -i 5s/.*/agent/ a.txt")
	r.view("a.txt")
	r.Sh("sed -i 25s/.*/upstream/ a.txt; git commit -qam Upstream")
	for _, step := range []string{"git commit -qam Work", "git branch -m renamed; git branch -m topic", "git rebase -q main"} {
		r.topic.Sh(step)
		r.CollectGarbage()
		r.User = r.Restart()
		r.expectFiles(ofTopic, "modified a.txt +1 -1 viewed")
	}
	if count := r.unviewed(); count != 0 {
		t.Errorf("%d are new", count)
	}

	r.topic.Sh("sed -i 15s/.*/fix/ a.txt")
	r.expectFiles(ofTopic, "modified a.txt +2 -2 since")
	r.expectSince("line 15", "fix")
	if count := r.unviewed(); count != 1 {
		t.Errorf("%d are new", count)
	}
}

func TestWhatWasViewedNeedNeverBeCommitted(t *testing.T) {
	t.Parallel()
	r := withTopic(t)
	r.topic.Sh("echo first >new.txt")
	r.view(".")
	r.Sh("echo second >../topic/new.txt; rm -r .git/belay/review/shown")
	r.expectSince("first", "second")

	r.topic.Sh("rm new.txt")
	r.expectFiles(ofTopic, "modified new.txt +0 -0 since unchanged")
	r.expectSince("first")
	r.view("new.txt")
	r.expectFiles(ofTopic)
	r.ExpectError(r.Space.Reviews.MarkPaths(t.Context(), ofTopic, []git.Path{"a.txt"}), review.ErrNotInReview)
}

func TestAResolutionIsNewSinceILooked(t *testing.T) {
	t.Parallel()
	r := withTopic(t)
	r.topic.Sh("sed -i 5s/.*/agent/ a.txt; git commit -qam Work")
	r.view("a.txt")
	r.Sh("sed -i '5s/.*/upstream/; 25s/.*/apart/' a.txt; git commit -qam Upstream")
	r.topic.Sh("git reset -q --hard main; sed -i 5s/.*/both/ a.txt")
	r.expectSince("agent", "both")
}

func TestAChangeOfModeOrNameOrALargeFileClearsTheMark(t *testing.T) {
	t.Parallel()
	r := withTopic(t)
	r.topic.Sh("echo more >>a.txt; echo run >run.sh; truncate -s 9M big.bin")
	r.view(".")
	r.expectFiles(ofTopic, "modified a.txt +1 -0 viewed", "modified big.bin +0 -0 viewed large", "added run.sh +1 -0 viewed")
	r.topic.Sh("mv a.txt b.txt; chmod +x run.sh; echo x >>big.bin")
	r.expectFiles(ofTopic, "renamed b.txt +1 -0 since", "modified big.bin +0 -0 large", "added run.sh +1 -0 since")
}
