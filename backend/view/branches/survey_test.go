package branches_test

import (
	"strings"
	"testing"

	"belay/backend/git/gittest"
	"belay/backend/view/branches"
)

func TestMain(m *testing.M) { gittest.Main(m) }

const helpers = `add() { echo "$2" >>$1; git add $1; git commit -qm "$1 $2"; }
	on() { git switch -q $1 2>/dev/null || git switch -qc "$@"; }
	squash() { on main; git merge -q --squash $1 >/dev/null; git commit -qm "Squash $1"; }
	`

// standing runs a script, and then names the merged branches, and each branch's parent.
func standing(repo gittest.Repo, surveyor *branches.Surveyor, script string) string {
	repo.T.Helper()
	repo.Sh(helpers + script)
	var words []string
	for _, each := range gittest.Must(surveyor.List(repo.T.Context(), repo.Open())) {
		if each.Merged {
			words = append(words, string(each.Name))
		}
		if each.Parent != "" {
			words = append(words, string(each.Name+">"+each.Parent))
		}
	}
	return strings.Join(words, " ")
}

func TestHowBranchesStand(t *testing.T) {
	t.Parallel()
	const topic = "on topic; add f a; add f b; "
	const stack = "on a; add a 1; add a 2; on b; add b 1; on c; add c 1; "
	for name, test := range map[string]struct{ script, want string }{
		"open work":                      {topic, ""},
		"a merge":                        {topic + "on main; git merge -q --no-ff topic -m Merge", "topic"},
		"a fast-forward":                 {topic + "on main; git merge -q topic", "topic"},
		"a rebase":                       {topic + "on main; add g x; git cherry-pick main..topic", "topic"},
		"half of a rebase":               {topic + "on main; add g x; git cherry-pick topic~", ""},
		"a squash":                       {topic + "squash topic", "topic"},
		"a squash, changed since":        {topic + "squash topic; echo other >f; git commit -qam Other", "topic"},
		"a squash, and more work":        {topic + "squash topic; on topic; add f c", ""},
		"a squash after merging main":    {topic + "on main; add g x; on topic; git merge -q main -m In; add f c; squash topic", "topic"},
		"a squash on the remote only":    {topic + "squash topic; git remote add origin ..; git update-ref refs/remotes/origin/main HEAD; git reset -q --hard HEAD~", "topic"},
		"a change that was reverted":     {"add f a; git revert --no-edit HEAD; on other main~2; add o 1; on again main; add f a", ""},
		"the same edit in another place": {`printf 'on\n1\n2\non\n' >c; git add c; git commit -qm C; on topic; sed -i 4s/on/off/ c; git commit -qam Last; on main; sed -i 1s/on/off/ c; git commit -qam First`, ""},
		"a squash beside other edits":    {"seq 9 >c; git add c; git commit -qm C; on topic; sed -i 5d c; git commit -qam Five; on main; sed -i 3d c; git commit -qam Three; squash topic", "topic"},
		"a change that is made again":    {"on topic; add f a; git revert --no-edit HEAD; on main; add g x; git cherry-pick main..topic; on topic; add f a", ""},
		"only an empty commit":           {"on topic; git commit -q --allow-empty -m Plan; on main; git commit -q --allow-empty -m Other", ""},
		"a new branch":                   {"git branch fresh", ""},
		"a new worktree":                 {"git worktree add -q trees/fresh; add g x", ""},
		"a branch that was left behind":  {"git branch unused HEAD~", "unused"},
		"unrelated history":              {"git switch -q --orphan pages; add p 1", ""},

		"a stack":                       {stack, "b>a c>b"},
		"a stack, with a backup":        {stack + "git branch 0-backup a", "b>a c>b"},
		"a stack, committed on below":   {stack + "on a; add a 3", "b>a c>b"},
		"a stack, amended below":        {stack + "on a; git commit -q --amend -m Other", "b>a c>b"},
		"a stack, squashed below":       {stack + "squash a", "a b>a c>b"},
		"a stack, squashed in turn":     {stack + "squash a; git cherry-pick b", "a b b>a c>b"},
		"commits moved to a new branch": {"on a; add a 1; add a 2; git branch b; git reset -q --hard HEAD~2; add z 1; on b; add b 1", ""},
		"two that took turns":           {"on a; add a 1; on b; add b 1; on a; git merge -q b; add a 2; on b; add b 2", "a>b"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := standing(gittest.WithCommits(t, 2), new(branches.Surveyor), test.script); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestWhatASurveyorRemembersNeverGoesOutOfDate(t *testing.T) {
	t.Parallel()
	repo, surveyor := gittest.WithCommits(t, 2), new(branches.Surveyor)
	for _, step := range []struct{ script, want string }{
		{"on topic; add f a; on main; add g x", ""},
		{"squash topic", "topic"},
		{"git reset -q --hard HEAD~", ""},
	} {
		if got := standing(repo, surveyor, step.script); got != step.want {
			t.Errorf("after %s: got %q, want %q", step.script, got, step.want)
		}
	}
}
