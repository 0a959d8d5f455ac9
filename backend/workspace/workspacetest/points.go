package workspacetest

import (
	"maps"
	"strings"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/recovery"
	"belay/backend/recovery/author"
)

// SavePoint saves a recovery point, as a person does by hand.
func (u User) SavePoint(label string) recovery.ID {
	return gittest.Must(u.Space.Points.Save(u.T.Context(), label)).ID
}

// Tidy lets the points expire that keep does not cover.
func (u User) Tidy(keep recovery.Retention) {
	u.T.Helper()
	if err := u.Space.Points.Upkeep.Tidy(u.T.Context(), keep); err != nil {
		u.T.Fatalf("%#v", err)
	}
}

// Losses lists the notices of lost work that the window shows.
func (u User) Losses() []recovery.Moment {
	return u.Space.Points.Timeline.Coverage().Losses
}

// LossesAfter saves a point on either side of a script, as a hook would, and
// returns the notices that then stand.
func (u User) LossesAfter(script string) []recovery.Moment {
	u.T.Helper()
	gittest.Must(u.Space.Points.SaveAutomatically(u.T.Context()))
	u.Sh(script)
	gittest.Must(u.Space.Points.SaveAutomatically(u.T.Context()))
	return u.Losses()
}

// ExpectNoAlarm checks that a new process finds no loss, and nothing half done.
func (u User) ExpectNoAlarm() {
	u.T.Helper()
	again := u.Restart()
	losses := again.Losses()
	interrupted := again.Situation().Interrupted
	if len(losses) > 0 || interrupted != nil {
		u.T.Errorf("a false alarm: %+v, %+v", losses, interrupted)
	}
}

// ExpectToComeBack recovers a loss after git has forgotten what it can, and checks
// that the repository is then as it was before.
func (u User) ExpectToComeBack(loss recovery.Moment, before gittest.State) {
	u.T.Helper()
	u.CollectGarbage()
	u.Do(Recover(loss.ID))
	u.ExpectState("after bringing it back", WithoutOrigHead(before), WithoutOrigHead(u.State()))
	if left := u.Losses(); len(left) > 0 {
		u.T.Errorf("the notice stays: %+v", left)
	}
	u.Sh("git fsck --no-dangling")
}

// WithoutOrigHead returns a state without the note that git makes of where HEAD was.
func WithoutOrigHead(state gittest.State) gittest.State {
	state = maps.Clone(state)
	maps.DeleteFunc(state, func(name, _ string) bool {
		return strings.Contains(name, "ORIG_HEAD") || strings.Contains(name, "AUTO_MERGE")
	})
	_, state["git pseudo"], _ = strings.Cut(state["git pseudo"], "\n") // its line is the first
	return state
}

// AgentDoes runs a script as one tool call of an agent's turn, and returns the point after it.
func (u User) AgentDoes(turn, script string) recovery.ID {
	u.T.Helper()
	ctx, points := u.T.Context(), u.Space.Points
	gittest.Must(points.SaveAutomatically(ctx))
	before := points.NewestID()
	u.Sh(script)
	after := gittest.Must(points.SaveAutomatically(ctx))
	u.ExpectError(points.Credit(ctx, recovery.Call{
		Agent:    author.Agent{Name: "codex", Command: script, Turn: turn},
		After:    before,
		IsOthers: func(git.Path) bool { return false },
	}), nil)
	return after.ID
}
