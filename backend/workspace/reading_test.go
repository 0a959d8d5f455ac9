package workspace_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/view/diff"
	"belay/backend/view/history"
	"belay/backend/workspace/workspacetest"
)

func TestEveryRepositoryShowsWhatGitShowsAndIsLeftAsItWas(t *testing.T) {
	t.Parallel()
	gittest.EachAwkward(t, func(_ *testing.T, _ string, repo gittest.Repo) {
		before := workspacetest.WithoutHelperMarks(repo.Bytes())
		u := workspacetest.Open(repo)
		checkChanges(u)
		checkInventory(u)
		checkHistory(u)
		u.ExpectState("after reading", before, workspacetest.WithoutHelperMarks(u.Bytes()))
	})
}

func checkChanges(u workspacetest.User) {
	status := gittest.Must(u.Space.Repo.Status(u.T.Context()))
	u.Expect("git rev-parse -q --verify HEAD || true", string(status.Head))
	if status.Operation != git.Rebasing {
		u.Expect("git branch --show-current", status.Branch)
	}

	want, got := git.PathSet{}, git.PathSet{}
	for _, record := range u.Records("status --porcelain -z -uall --no-renames") {
		want[git.Path(strings.TrimSuffix(record[3:], "/"))] = true
	}
	counts := map[git.Path]string{}
	if status.Head != "" {
		counts = lineCounts(u, "diff-index HEAD")
	}
	for _, change := range status.Changes {
		maps.Copy(got, git.NewPathSet(change.Paths()))
		shown := shownCounts(u, git.PatchRequest{File: change, From: status.Head})
		if change.Kind == git.Conflicted && shown == "0 0" {
			continue // git counts a conflicted binary file even when it is as in HEAD
		}
		if want, compared := counts[change.Path]; compared && change.Kind != git.Renamed && shown != want {
			u.T.Errorf("%q: the diff shows %q, and git counts %q", change.Path, shown, want)
		}
	}
	if difference := cmp.Diff(want, got); difference != "" {
		u.T.Errorf("changes (-git +Belay):\n%s", difference)
	}
}

func checkInventory(u workspacetest.User) {
	ctx, repo := u.T.Context(), u.Space.Repo
	want := git.Inventory{Status: gittest.Must(repo.Porcelain(ctx)), Files: gittest.Must(repo.Files(ctx))}
	slices.Sort(want.Files)
	got := gittest.Must(repo.Inventory(ctx))
	for _, path := range gittest.Must(repo.IgnoredFiles(ctx)) {
		if !slices.Contains(got.Status.Ignored, path) {
			u.T.Errorf("%q is not among the ignored %q", path, got.Status.Ignored)
		}
	}
	got.Status.Ignored = nil
	if difference := cmp.Diff(want, got); difference != "" {
		u.T.Errorf("inventory (-separately +at once):\n%s", difference)
	}
}

func checkHistory(u workspacetest.User) {
	var got []string
	for _, row := range gittest.Must(u.Space.Histories.Of(history.AllRefs).Page(u.T.Context(), 0)).Rows {
		got = append(got, string(row.ID)+" "+row.Subject)
	}
	want := u.Records(`log -z --no-color --encoding=UTF-8 --format='%H %s' --branches --remotes --tags $(git rev-parse -q --verify HEAD)`)
	if len(got) != len(want) || !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		u.T.Errorf("history:\n got: %q\nwant: %q", got, want)
	}
	if len(got) == 0 {
		return
	}

	head := gittest.Must(u.Space.Repo.Commit(u.T.Context(), "HEAD"))
	counts := lineCounts(u, "diff-tree -r HEAD~1 HEAD")
	for _, file := range gittest.Must(u.Space.Repo.ChangedFiles(u.T.Context(), head.FirstParent(), head.ID)) {
		shown := shownCounts(u, git.PatchRequest{File: file.Change(), From: head.FirstParent(), To: head.ID})
		if file.Kind != git.Renamed && shown != counts[file.Path] {
			u.T.Errorf("%q in HEAD: the diff shows %q, and git counts %q", file.Path, shown, counts[file.Path])
		}
		delete(counts, file.Path)
		delete(counts, file.OriginalPath)
	}
	if len(counts) > 0 {
		u.T.Errorf("HEAD also changed %v", counts)
	}
}

func lineCounts(u workspacetest.User, command string) map[git.Path]string {
	counts := map[git.Path]string{}
	for _, record := range u.Records(command + " -z --numstat --no-textconv") {
		fields := strings.SplitN(record, "\t", 3)
		counts[git.Path(fields[2])] = fields[0] + " " + fields[1]
	}
	return counts
}

func shownCounts(u workspacetest.User, req git.PatchRequest) string {
	file := diff.Parse(gittest.Must(u.Space.Repo.Patch(u.T.Context(), req)), diff.Options{})
	if file.Binary {
		return "- -"
	}
	return fmt.Sprint(file.Added, file.Removed)
}
