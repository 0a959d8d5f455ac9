package assistant

import (
	"strings"
	"testing"

	"belay/backend/agent/tools"
)

func TestOnlyAModelWithRoomIsOfferedSteps(t *testing.T) {
	t.Parallel()
	offered := tools.Table{}.Tools()
	// The terse form comes first, to show that it leaves the table as it is.
	for _, terse := range []bool{true, false} {
		declared := string(encode(declare(offered, terse)))
		if hasSteps := strings.Contains(declared, `"steps"`); hasSteps == terse {
			t.Errorf("terse: %v, but has steps: %v", terse, hasSteps)
		}
	}
}
