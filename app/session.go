package app

import (
	"sync/atomic"

	"belay/backend/agent/assistant"
	"belay/backend/protect"
	"belay/backend/workspace"
)

// session is one stay in one worktree.
type session struct {
	*workspace.Workspace
	id                 string
	conversation       atomic.Pointer[assistant.Conversation]
	saver              *protect.Saver
	stopBackgroundWork func()
	// resumesChat is set if it began with the conversation of an earlier stay.
	resumesChat bool
}

// newConversation stops any answer in the old one.
func (s *session) newConversation() {
	old := s.conversation.Swap(assistant.NewConversation(s.AssistantHost()))
	if old != nil {
		old.End()
	}
}
