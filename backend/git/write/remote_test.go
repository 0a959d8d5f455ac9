package write_test

import (
	"testing"

	"belay/backend/git/write"
)

func TestProgressIsTheLastMeterOfWhatArrivesAtOnce(t *testing.T) {
	var got write.Progress
	c := write.Connection{Progress: func(progress write.Progress) { got = progress }}
	_, _ = c.Write([]byte("Counting objects:  50% (1/2)\rWriting objects: 100% (3/3), done.\nTotal 3 (delta 0)\n"))
	if got != (write.Progress{Phase: "Writing", Percent: 100}) {
		t.Errorf("got %+v", got)
	}
}
