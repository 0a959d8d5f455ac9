package app

import "testing"

func TestTheLogHoldsNoArguments(t *testing.T) {
	got := withoutArguments(`process message error: C{"name":"app.Models.Save","args":[{"key":"a} -> b"}],"callbackID":"1"} -> broken`)
	if want := `process message error: C{"name":"app.Models.Save",} -> broken`; got != want {
		t.Errorf("got %s", got)
	}
}
