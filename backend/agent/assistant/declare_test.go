package assistant

import (
	"encoding/json"
	"strings"
	"testing"

	"belay/backend/agent/tools"
	"belay/backend/git/gittest"
)

func TestOnlyAModelWithRoomIsOfferedSteps(t *testing.T) {
	t.Parallel()
	offered := tools.Table{}.Tools()
	// The terse form comes first, to show that it leaves the table as it is.
	for _, terse := range []bool{true, false} {
		declared := string(gittest.Must(json.Marshal(declare(offered, terse))))
		if hasSteps := strings.Contains(declared, `"steps"`); hasSteps == terse {
			t.Errorf("terse: %v, but has steps: %v", terse, hasSteps)
		}
	}
}
