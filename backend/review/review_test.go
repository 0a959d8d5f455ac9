package review_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/recovery"
	"belay/backend/recovery/author"
	"belay/backend/review"
	"belay/backend/workspace/workspacetest"
)

func TestMain(m *testing.M) { workspacetest.Main(m) }

// reviewer is a person in the main worktree. An agent works beside it, in topic.
type reviewer struct {
	workspacetest.User
	topic gittest.Repo
}

var ofTopic = review.Request{Target: "topic"}

func withTopic(t *testing.T) reviewer {
	u := workspacetest.Open(gittest.WithCommits(t, 1))
	u.Sh("seq -f 'line %g' 30 >a.txt; git add -A; git commit -qm Lines; git worktree add -qb topic ../topic")
	return reviewer{User: u, topic: u.At("../topic")}
}

func (r reviewer) read(request review.Request) review.Review {
	r.T.Helper()
	read, err := r.Space.Reviews.Read(r.T.Context(), request)
	r.ExpectError(err, nil)
	return read
}

// expectFiles takes each as "kind path +added -removed", and then its marks.
func (r reviewer) expectFiles(request review.Request, want ...string) {
	r.T.Helper()
	var got []string
	for _, file := range r.read(request).Files {
		words := []string{fmt.Sprintf("%s %s +%d -%d", file.Kind, file.Path, file.Added, file.Removed)}
		for _, mark := range []struct {
			name  string
			isSet bool
		}{{"viewed", file.Viewed}, {"since", file.Looked != nil}, {"unchanged", file.Unchanged}, {"generated", file.Generated}, {"large", file.TooLarge}} {
			if mark.isSet {
				words = append(words, mark.name)
			}
		}
		got = append(got, strings.Join(words, " "))
	}
	if !slices.Equal(got, want) {
		r.T.Errorf("got %q, want %q", got, want)
	}
}

func TestAReviewHasCommittedAndUncommittedWork(t *testing.T) {
	t.Parallel()
	r := withTopic(t)
	r.topic.Sh("git mv a.txt b.txt; git commit -qm Rename; echo more >>b.txt; rm 1.txt; echo new >new.txt; echo x >go.sum")
	r.Sh(workspacetest.CommitFile("later"))
	before := r.topic.State()
	all := []string{"deleted 1.txt +0 -1", "renamed b.txt +1 -0", "added go.sum +1 -0 generated", "added new.txt +1 -0"}
	r.expectFiles(ofTopic, all...)
	r.expectFiles(review.Request{Worktree: git.Path(r.topic.Dir)}, all...)
	r.expectFiles(review.Request{Target: "main...topic"}, "renamed b.txt +0 -0")
	r.expectFiles(review.Request{Target: "main..topic"}, "renamed b.txt +0 -0")
	r.expectFiles(review.Request{Target: "topic", Base: "HEAD"}, all[0], "modified b.txt +1 -0", all[2], all[3])
	r.expectFiles(review.Request{Target: "topic", Commit: git.Hash(r.Sh("git rev-parse topic"))}, "renamed b.txt +0 -0")
	r.ExpectState("after reviewing", before, r.topic.State())

	r.Sh("git worktree remove -f ../topic")
	r.expectFiles(ofTopic, "renamed b.txt +0 -0")
	_, err := r.Space.Reviews.Read(t.Context(), review.Request{Worktree: git.Path(r.topic.Dir)})
	r.ExpectError(err, review.ErrNoWorktree)
}

func TestAReviewStartsAtTheNearerOfMainAndItsUpstream(t *testing.T) {
	t.Parallel()
	mine, theirs := workspacetest.Team(t)
	r := reviewer{User: workspacetest.Open(mine)}
	theirs.Sh(workspacetest.CommitFile("theirs") + "git push -q")
	r.Sh("git fetch -q; git worktree add -qb topic ../topic origin/main; cd ../topic; echo own >own")
	r.expectFiles(ofTopic, "added own +1 -0")
	if against := r.read(ofTopic).Against; against != "origin/main" {
		t.Errorf("it is against %s", against)
	}
	if topic := gittest.Must(r.Space.Worktrees(t.Context())).Worktrees[1]; len(topic.Files) != 1 || topic.Ahead != 0 {
		t.Errorf("got %+v", topic)
	}

	r.Sh("git merge -q origin/main; echo x >unpushed; git add -A; git commit -qm Unpushed; git -C ../topic merge -q main")
	r.expectFiles(ofTopic, "added own +1 -0")
	r.expectFiles(review.Request{}, "added unpushed +1 -0")
}

func TestAReviewWorksBeforeTheFirstCommit(t *testing.T) {
	t.Parallel()
	r := reviewer{User: workspacetest.Open(gittest.New(t))}
	r.Sh("echo one >a.txt")
	r.expectFiles(review.Request{}, "added a.txt +1 -0")
}

func TestAttributesSayWhatIsGenerated(t *testing.T) {
	t.Parallel()
	r := withTopic(t)
	r.Sh("mkdir -p .git/info; printf 'api.go linguist-generated\ngo.sum -linguist-generated\n' >.git/info/attributes; cd ../topic; echo x >api.go; echo y >go.sum")
	r.expectFiles(ofTopic, "added api.go +1 -0 generated", "added go.sum +1 -0")
}

func TestAPinnedReviewKeepsItsFilesWhileTheAgentWrites(t *testing.T) {
	t.Parallel()
	r := withTopic(t)
	r.topic.Sh("echo one >new.txt")
	shown := r.read(ofTopic)
	r.topic.Sh("echo two >>new.txt; echo x >more.txt")
	r.expectFiles(review.Request{Target: "topic", Pinned: &shown.Ends}, "added new.txt +1 -0")

	// The mark is for what was on the screen.
	r.ExpectError(r.Space.Reviews.Mark(t.Context(), ofTopic, []git.FilePair{shown.Files[0].FilePair}, true), nil)
	r.expectFiles(ofTopic, "added more.txt +1 -0", "added new.txt +2 -0 since")
}

func TestTwoAttemptsAreCompared(t *testing.T) {
	t.Parallel()
	r := withTopic(t)
	r.Sh("git worktree add -qb rival ../rival; echo same | tee ../rival/same >../topic/same; echo a >../rival/way; echo b >../topic/way")
	r.expectFiles(review.Request{Target: "topic", Other: git.Path(r.At("../rival").Dir)}, "modified way +1 -1")
}

func TestATurnIsReviewedByItself(t *testing.T) {
	t.Parallel()
	r := withTopic(t)
	agent := workspacetest.Open(r.topic)
	agent.AgentDoes("first", "echo one >new.txt; echo x >other.txt")
	second := agent.AgentDoes("second", "echo two >>new.txt")
	r.expectFiles(review.Request{Target: "topic", Points: []recovery.ID{second}}, "modified new.txt +1 -0")
}

func TestBlameNamesThePromptOfALine(t *testing.T) {
	t.Parallel()
	r := withTopic(t)
	ctx := t.Context()
	for _, prompt := range []string{"First", "Second"} {
		before := gittest.Must(r.Space.Points.SaveAutomatically(ctx))
		r.Sh("sed -i '1i by " + prompt + "' a.txt")
		gittest.Must(r.Space.Points.SaveAutomatically(ctx))
		call := recovery.Call{Agent: author.Agent{Name: "codex", Prompt: prompt}, After: before.ID, IsOthers: func(git.Path) bool { return false }}
		r.ExpectError(r.Space.Points.Credit(ctx, call), nil)
	}
	head := git.Hash(r.Sh("sed -i '1i by hand' a.txt; git commit -qam Work; git rev-parse HEAD"))
	prompts := gittest.Must(r.Space.Reviews.Prompts(ctx, head, "a.txt", gittest.Must(r.Space.Repo.Blame(ctx, head, "a.txt"))))
	if !slices.Equal(prompts.Lines[:4], []int{-1, 0, 1, -1}) || prompts.Agents[0].Prompt != "Second" {
		t.Errorf("got %+v", prompts)
	}
}
