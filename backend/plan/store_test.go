package plan_test

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"belay/backend/git/gittest"
	"belay/backend/plan"
)

func TestAWaitingPlanExpiresByItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := plan.NewStore(func(plan.Plan) {})
		added := gittest.Must(store.Add(plan.Plan{Status: plan.AwaitingApproval}))
		ended := gittest.Must(store.Wait(t.Context(), added.ID))
		if ended.Status != plan.Expired || !time.Now().Equal(added.ExpiresAt) {
			t.Errorf("%s at %v", ended.Status, time.Now())
		}
	})
}

func TestAFloodOfPlansNeverBlocksTheUser(t *testing.T) {
	store := plan.NewStore(func(plan.Plan) {})
	var err error
	for range 21 {
		_, err = store.Add(plan.Plan{Status: plan.AwaitingApproval, Proposer: plan.Proposer{Origin: plan.FromAssistant}})
	}
	if !errors.Is(err, plan.ErrTooMany) {
		t.Errorf("got %v", err)
	}
	gittest.Must(store.Add(plan.Plan{Status: plan.AwaitingApproval, Proposer: plan.Proposer{Origin: plan.FromUser}}))
}
