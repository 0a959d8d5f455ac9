package app

import (
	"context"

	"belay/backend/agent/assistant"
	"belay/backend/workspace"
)

// chats has the conversation of each open worktree that the window has left.
type chats map[*workspace.Workspace]*assistant.Conversation

// resume returns nil if a worktree has none, or has switched branch since.
func (c chats) resume(ctx context.Context, space *workspace.Workspace) *assistant.Conversation {
	left := c[space]
	delete(c, space)
	if left != nil && left.HasMoved(ctx) {
		left.End()
		return nil
	}
	return left
}

// end ends those of a repository.
func (c chats) end(repository *workspace.Workspace) {
	for space, left := range c {
		if sameRepository(repository)(space) {
			left.End()
			delete(c, space)
		}
	}
}
