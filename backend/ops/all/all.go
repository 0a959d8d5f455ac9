// Package all links every operation, so that each has declared itself.
package all

import (
	// Each of these declares its operations as it is initialised.
	_ "belay/backend/ops/bisect"
	_ "belay/backend/ops/branch"
	_ "belay/backend/ops/commit"
	_ "belay/backend/ops/history"
	_ "belay/backend/ops/land"
	_ "belay/backend/ops/patch"
	_ "belay/backend/ops/pullrequest"
	_ "belay/backend/ops/resolve"
	_ "belay/backend/ops/stack"
	_ "belay/backend/ops/stash"
	_ "belay/backend/ops/sync"
	_ "belay/backend/ops/take"
	_ "belay/backend/ops/undo"
	_ "belay/backend/ops/worktree"
)
