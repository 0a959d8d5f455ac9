package app

import (
	"sync/atomic"

	"belay/backend/agent/assistant"
	"belay/backend/agent/tools"
	"belay/backend/plan"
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

func (s *session) assistantHost() tools.Host {
	return s.Host(plan.Proposer{Origin: plan.FromAssistant})
}

// newConversation stops any answer in the old one.
func (s *session) newConversation() {
	old := s.conversation.Swap(assistant.NewConversation(s.assistantHost()))
	if old != nil {
		old.End()
	}
}
