package workspace_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/ops"
	"belay/backend/ops/resolve"
	"belay/backend/ops/undo"
	"belay/backend/plan"
	"belay/backend/workspace/workspacetest"
)

// TestAPlanGivesWhatItsStepsGiveOneByOne draws each step in a twin of the repository, and
// runs it there alone. What the twin refuses is tried in a plan too, and then left out.
func TestAPlanGivesWhatItsStepsGiveOneByOne(t *testing.T) {
	t.Parallel()
	cases := 5
	if gittest.IsFull() {
		cases = 200
	}
	gittest.CheckWith(t, cases, func(t *testing.T, random *rapid.T) {
		trial := newPlanTrial(t, random)
		const wanted, mostDraws = 6, 20
		for draw := 0; draw < mostDraws && len(trial.steps) < wanted; draw++ {
			trial.tryInTwin(trial.draw("n" + strconv.Itoa(draw)))
		}
		if len(trial.steps) < 2 {
			t.Fatalf("only %d steps were not refused", len(trial.steps))
		}
		trial.runAsPlan()
	})
}

// drawnActions are in groups, so that the many ways to sync do not crowd out the others.
var drawnActions = [][]plan.Action{
	{"commit", "commit", "commit", "amend", "amend_into", "discard"},
	{"commit", "stash_push", "stash_push", "stash_apply", "stash_pop", "stash_pop", "stash_drop"},
	{"merge", "merge", "rebase", "cherry_pick", "revert", "rewrite", "fixup"},
	{"checkout", "checkout", "reset_hard", "reset_mixed", "reset_soft", "uncommit"},
	{"branch_create", "branch_delete", "branch_rename", "branch_update", "tag_create", "tag_delete", "worktree_create", "worktree_remove"},
	{"sync", "pull", "push", "sync_merge", "sync_rebase", "sync_remote", "sync_local", "tag_push"},
	{"absorb_last", "split", "merge_squash", "file_restore", "branch_rebase", "restack", "branch_upstream", "branch_push", "stack_push", "remote_branch_delete", "remote_tag_delete"},
}

func TestEveryActionThatCanBeAStepIsDrawn(t *testing.T) {
	t.Parallel()
	u := workspacetest.Edited(t)
	for _, action := range plan.Actions() {
		if ops.NeedsForge(plan.NewRequest(action, nil)) {
			continue // a forge has no twin
		}
		if slices.Contains(slices.Concat(drawnActions...), action) {
			continue
		}
		_, err := u.Pipeline.Preview(t.Context(), plan.FromUser, workspacetest.Steps(plan.NewRequest(action, nil)))
		if !errors.Is(err, ops.ErrRunsAlone) {
			t.Errorf("%s is missing from drawnActions", action)
		}
	}
}

// planTrial is a repository and its twin, each with a server and a second worktree.
type planTrial struct {
	workspacetest.User
	twin *wanderer
	// take settles each conflict, on both sides.
	take resolve.Take
	// commits are those that both had at the start.
	commits string

	// steps have run in the twin, and results has its likeness after each.
	steps   []plan.Request
	results []gittest.State
	// stops are the numbers of the steps that met a conflict.
	stops []int
}

func newPlanTrial(t *testing.T, random *rapid.T) *planTrial {
	top := gittest.Repo{T: t, Dir: gittest.New(t).Dir}
	top.Sh(`mkdir -p twin/mine; mv .git twin/mine; cd twin/mine; git init -q --bare --template= ../origin.git
		git remote add origin ../origin.git
		echo '*.log' >.gitignore; mkdir d; for f in a b d/c; do seq -f $f%g 9 >$f; done
		git add -A; GIT_COMMITTER_DATE='1700000000 +0000' git commit -qm Root; git branch one; git branch two; git tag first`)
	w := &wanderer{User: workspacetest.Open(top.At("twin/mine")), random: random}
	for n := range 7 {
		w.try("git switch " + pick(w, "main", "one", "two"))
		w.edit()
		// With a date of today, a step could make the very same commit again.
		w.try(fmt.Sprintf("git add -A; GIT_COMMITTER_DATE='170000001%d +0000' git commit -m 'Commit %[1]d'", n))
	}
	w.try("git push origin " + pick(w, "main", "main~1", "one", "first") + ":refs/heads/main two; git branch -u origin/main main")
	w.try("git switch one; git branch -u origin/two two; git branch -f " + pick(w, "main main~1", "two two~1", "two two~1", "two two"))
	w.try("git switch " + pick(w, "main", "main", "one", "two"))
	w.edit()
	w.try("git stash -u")
	for range pick(w, 2, 3, 4, 5) {
		w.edit()
	}
	top.Sh(`cp -a twin plan
		for copy in twin plan; do git -C $copy/mine worktree add -q ../side -b side first; echo side >$copy/side/a; done`)
	return &planTrial{
		User:    workspacetest.Open(top.At("plan/mine")),
		twin:    w,
		take:    pick(w, resolve.TakeOurs, resolve.TakeTheirs),
		commits: w.Sh("git rev-list --all"),
	}
}

// draw returns a step that may well suit the twin as it is now. name is new to it.
func (p *planTrial) draw(name string) plan.Request {
	w := p.twin
	targets := strings.Fields(w.Sh("git for-each-ref --format='%(refname:short)' refs/heads refs/tags"))
	// A plan keeps the commit that its preview showed, whatever a resolution makes of HEAD~1.
	if len(p.stops) == 0 {
		targets = append(targets, "HEAD", "HEAD~1", "HEAD~1")
	}
	target := pick(w, targets...)
	action := pick(w, pick(w, drawnActions...)...)

	step := plan.NewRequest(action, nil)
	switch action {
	case "commit", "amend":
		return p.withContent(step, name)
	case "amend_into":
		return step.With("target", pick(w, target, "HEAD")).With("paths", p.someChanges())
	case "discard":
		return step.With("paths", p.someChanges())
	case "stash_push":
		step = step.With("message", name).With("includeUntracked", pick(w, false, true))
		return pick(w, step, step.With("paths", p.someChanges()))
	case "checkout":
		step = step.With("target", target)
		return pick(w, step, step, step.With("name", name), step.With("ifUncommitted", plan.Overwrite))
	case "branch_create", "branch_rename":
		return step.With("name", name).With("target", target)
	case "tag_create":
		return step.With("name", name).With("target", target).With("message", pick(w, "", name))
	case "cherry_pick", "revert":
		return step.With("target", target).With("mainline", 1)
	case "branch_update", "branch_push":
		return step.With("target", pick(w, "main", "two"))
	case "tag_delete", "tag_push", "remote_tag_delete":
		return step.With("target", pick(w, append(strings.Fields(w.Sh("git tag")), "absent")...))
	case "merge", "rebase", "fixup", "reset_hard", "reset_mixed", "reset_soft", "branch_delete":
		return step.With("target", target)
	case "rewrite":
		// It names commits by their ids, which a new one does not have in both.
		if strings.Contains(p.commits, w.Sh("git rev-parse -q --verify HEAD || true")) {
			return rewordTheLastButOne(w.User, step)
		}
		return p.draw(name)
	case "worktree_create", "worktree_remove":
		if slices.ContainsFunc(p.steps, func(earlier plan.Request) bool { return earlier.Args["path"] != nil }) {
			return p.draw(name)
		}
		return step.With("path", pick(w, "../side", "../"+name))
	}
	return p.withUpkeep(step, target, name)
}

// withUpkeep fills in a step that keeps commits or branches in order.
func (p *planTrial) withUpkeep(step plan.Request, target, name string) plan.Request {
	w := p.twin
	switch step.Action {
	case "split":
		return step.With("target", "HEAD").With("message", name).With("paths", []git.Path{pick[git.Path](w, "a", "b", "d/c")})
	case "merge_squash":
		return step.With("target", target).With("message", name)
	case "file_restore":
		return step.With("target", target).With("path", pick[git.Path](w, "a", "b", "d/c"))
	case "branch_rebase":
		return step.With("target", pick(w, "main", "one", "two")).With("onto", target)
	case "branch_upstream":
		return step.With("target", pick(w, "one", "two")).With("upstream", pick(w, "", "main", "origin/main"))
	case "remote_branch_delete":
		return step.With("target", "origin/two")
	}
	return step
}

// withContent makes a commit take what is staged or some files, which it may split in two.
func (p *planTrial) withContent(step plan.Request, message string) plan.Request {
	if pick(p.twin, false, false, false, true) {
		return step.With("message", message).With("staged", true)
	}
	paths := p.someChanges()
	if step.Action == "commit" && len(paths) > 1 && pick(p.twin, false, true) {
		return step.With("commits", []plan.CommitPart{{Message: message, Paths: paths[:1]}, {Message: message + " too", Paths: paths[1:]}})
	}
	return step.With("message", message).With("paths", paths)
}

func (p *planTrial) someChanges() []git.Path {
	paths := workspacetest.Argument[[]git.Path](withAllChanges("commit")(p.twin.User), "paths")
	paths = slices.DeleteFunc(paths, func(git.Path) bool { return pick(p.twin, false, true) })
	if len(paths) == 0 {
		return []git.Path{pick[git.Path](p.twin, "a", "b", "d/c")}
	}
	return paths
}

func (p *planTrial) tryInTwin(step plan.Request) {
	proposed, err := p.twin.Pipeline.Propose(p.T.Context(), plan.FromUser, step)
	p.T.Log(workspacetest.Describe(step), err)
	if err != nil {
		p.expectRefusedAlike(step, err)
		return
	}
	p.steps = append(p.steps, step)
	if p.twin.CheckPlan(proposed).Status == plan.NeedsAttention {
		p.stops = append(p.stops, len(p.steps))
	}
	// A step can be a plan itself.
	for now := p.twin.Situation(); now.Stop != nil || now.Plan != nil; now = p.twin.Situation() {
		var conflicts []git.Path
		if now.Stop != nil {
			conflicts = now.Stop.Conflicts
		}
		p.twin.CheckRun(p.answer(conflicts))
	}
	p.results = append(p.results, likeness(p.twin.User))
}

func (p *planTrial) answer(conflicts []git.Path) plan.Request {
	if len(conflicts) > 0 {
		return workspacetest.Resolve(conflicts[0], p.take)
	}
	return plan.NewRequest("continue", nil)
}

func (p *planTrial) expectRefusedAlike(step plan.Request, alone error) {
	if len(p.stops) > 0 {
		return // no preview can know how a conflict will be resolved
	}
	steps := append(slices.Clip(p.steps), step)
	_, err := p.Pipeline.Preview(p.T.Context(), plan.FromUser, workspacetest.Steps(steps...))
	if err == nil || fault.From(err).Code != fault.From(alone).Code || refusedStep(err) != len(steps) {
		p.T.Fatalf("alone, it is refused with %v, but as step %d with %v", alone, len(steps), err)
	}
}

// refusedStep returns the number of the step that an error names, or zero.
func refusedStep(err error) int {
	number, _ := strconv.Atoi(fault.From(err).Message.Values["number"])
	return number
}

// keepUpToStop is for a step that is refused behind a conflict, where it was prepared on
// files with markers. It gives up the steps after the first conflict that lies ahead.
func (p *planTrial) keepUpToStop(err error) {
	p.T.Log("refused:", err)
	if len(p.stops) == 0 || refusedStep(err) <= p.stops[0] {
		p.T.Fatalf("the twin ran it, but the plan is refused: %v", err)
	}
	p.steps = p.steps[:p.stops[0]]
}

func (p *planTrial) runAsPlan() {
	before := p.StateWithServer()
	proposed, err := p.Pipeline.Propose(p.T.Context(), plan.FromUser, workspacetest.Steps(p.steps...))
	if err != nil {
		p.keepUpToStop(err)
		proposed = p.Propose(workspacetest.Steps(p.steps...))
	}
	done := p.checkEffects(proposed)
	for now := p.Situation(); now.Stop != nil || now.Plan != nil; now = p.Situation() {
		if now.Stop != nil && len(now.Stop.Conflicts) > 0 {
			p.CheckRun(p.answer(now.Stop.Conflicts))
			continue
		}
		p.continuePlan(now.Plan != nil && len(now.Plan.Rest) > 0)
	}
	p.ExpectState("compared with the twin", p.results[len(p.steps)-1], likeness(p.User))
	p.ExpectNoAlarm()

	p.CollectGarbage()
	undoing, err := p.Pipeline.Propose(p.T.Context(), plan.FromUser, workspacetest.UndoOf(done))
	if err == nil {
		p.Approve(undoing, plan.Completed)
	} else {
		p.ExpectError(err, undo.ErrNothingToUndo) // its steps have cancelled out
	}
	p.ExpectState("after one undo", before, p.StateWithServer())
}

func (p *planTrial) continuePlan(hasRest bool) {
	proposed, err := p.Pipeline.Propose(p.T.Context(), plan.FromUser, plan.NewRequest("continue", nil))
	if err == nil {
		p.checkEffects(proposed)
		return
	}
	if !hasRest {
		p.T.Fatalf("%#v", err)
	}
	stopped := len(p.steps) - len(p.Situation().Plan.Rest)
	p.T.Log("refused after step", stopped, err)
	isBehindStop := slices.ContainsFunc(p.stops, func(stop int) bool { return stop >= stopped && stop < refusedStep(err) })
	if !isBehindStop {
		p.T.Fatalf("the twin ran it, but the rest is refused: %v", err)
	}
	p.CheckRun(plan.NewRequest("drop_steps", nil))
	p.steps = p.steps[:stopped]
}

// checkEffects runs a plan. Unless that stops, the refs that change here and on the
// server must be just those of its preview.
func (p *planTrial) checkEffects(proposed plan.Plan) plan.Plan {
	server := p.At("../origin.git")
	here := refsOf(p.Repo)
	there := refsOf(server)
	done := p.CheckPlan(proposed)
	if done.Status == plan.NeedsAttention {
		return done
	}
	var pushed []plan.RefUpdate
	for _, effect := range proposed.Preview.RemoteEffects {
		update := plan.RefUpdate{Name: effect.Name, From: effect.From, To: effect.To}
		// A tag has no remote-tracking ref, so no preview knows that the server is so already.
		if strings.HasPrefix(string(effect.Name), "refs/tags/") && there[effect.Name] == effect.To {
			update.From = effect.To
		}
		pushed = append(pushed, update)
	}
	expectUpdates(p.Repo, here, proposed.Preview.Refs)
	expectUpdates(server, there, pushed)
	return done
}

func refsOf(repo gittest.Repo) map[git.RefName]plan.RefValue {
	refs := map[git.RefName]plan.RefValue{}
	for line := range strings.Lines(repo.Sh("git for-each-ref --format='%(refname) %(objectname)'")) {
		fields := strings.Fields(line)
		refs[git.RefName(fields[0])] = plan.RefValue(fields[1])
	}
	return refs
}

func expectUpdates(repo gittest.Repo, before map[git.RefName]plan.RefValue, shown []plan.RefUpdate) {
	repo.T.Helper()
	after := refsOf(repo)
	for _, update := range shown {
		if update.Name == git.HeadRef {
			continue // the twin is compared with it
		}
		from := before[update.Name]
		to := after[update.Name]
		if from != update.From || to != update.To && (to == "" || !update.To.IsUnknown()) {
			repo.T.Errorf("the preview has %+v, but it went from %q to %q", update, from, to)
		}
		if update.Tree != "" {
			repo.Expect("git rev-parse "+string(update.Name)+"^{tree}", string(update.Tree))
		}
		delete(before, update.Name)
		delete(after, update.Name)
	}
	if fmt.Sprint(before) != fmt.Sprint(after) {
		repo.T.Errorf("refs changed that the preview does not list: from %v to %v", before, after)
	}
}

var objectID = regexp.MustCompile(`\b[0-9a-f]{7,40}\b`)

// likeness is all of a repository that does not depend on its place, or on when its
// commits were made.
func likeness(u workspacetest.User) gittest.State {
	state := u.Files()
	state["git index"] = u.Sh("git ls-files --stage -v; git status --porcelain -uall")
	state["git config"] = u.Sh("git config --local --list | sort")
	state["git folders"] = u.Sh("ls ..; git symbolic-ref -q HEAD || true")
	state["git refs"] = historyOf(u.Repo, `git for-each-ref --format='%(refname) %(objecttype) %(*objectname)%(objectname)'
		git stash list --format='%gd stash %H'; echo HEAD commit $(git rev-parse -q --verify HEAD || echo none)`)
	state["git server"] = historyOf(u.At("../origin.git"), "git for-each-ref --format='%(refname) %(objecttype) %(*objectname)%(objectname)'")
	return state
}

// historyOf takes a script that prints a name, a kind and a commit on each line. It puts
// in the place of each commit its subject, and a digest of all its trees and subjects.
func historyOf(repo gittest.Repo, script string) string {
	const idLength = 40
	described := map[string]string{}
	log := repo.Sh("git log --all $(git log -g --format=%H refs/stash -- 2>/dev/null) --topo-order --reverse --format='%H|%P|%T|%s'")
	for line := range strings.Lines(log) {
		fields := strings.Split(strings.TrimSpace(line), "|")
		subject := objectID.ReplaceAllString(fields[3], "ID")
		facts := []string{fields[2], subject}
		for parent := range strings.FieldsSeq(fields[1]) {
			facts = append(facts, described[parent])
		}
		described[fields[0]] = fmt.Sprintf("%s %.4x", subject, sha256.Sum256(fmt.Append(nil, facts)))
	}
	var text strings.Builder
	for line := range strings.Lines(repo.Sh(script)) {
		fields := strings.Fields(line)
		commit := fields[2][:min(idLength, len(fields[2]))]
		fmt.Fprintln(&text, fields[0], fields[1], described[commit])
	}
	return text.String()
}
