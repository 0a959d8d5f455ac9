package arguments_test

import (
	"errors"
	"testing"

	"belay/backend/agent/arguments"
	"belay/backend/git"
)

type sample struct {
	Action string     `json:"action"`
	Limit  uint       `json:"limit,omitempty"`
	Staged bool       `json:"staged,omitempty"`
	Paths  []git.Path `json:"paths,omitempty"`
	Parts  []struct {
		Message string `json:"message"`
	} `json:"parts,omitempty"`
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"action":"commit","limit":"3","staged":"true","paths":"[\"a\\\\xff\"]","parts":[{"message":"m"}]}`)
	f.Add(`{"action":null,"limit":-1e400,"paths":[[]],"other":{}}`)
	f.Add(`[]`)
	form := arguments.For[sample](arguments.Choices{"action": {"commit"}})
	f.Fuzz(func(t *testing.T, text string) {
		var args sample
		fields, err := arguments.Parse([]byte(text))
		if err == nil {
			err = form.Decode(fields, &args)
		}
		if err == nil && args.Action != "commit" || err != nil && !errors.Is(err, arguments.ErrInvalid) && !errors.Is(err, arguments.ErrTooLarge) {
			t.Errorf("got %+v, %#v", args, err)
		}
	})
}
