package ops

import (
	"cmp"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/recovery"
)

// Reasons to refuse a way out of a stop.
const (
	ErrNotStopped     fault.Code = "not_stopped"
	ErrCannotSkip     fault.Code = "cannot_skip"
	ErrWasInterrupted fault.Code = "was_interrupted"
)

// bareConflicts stands for the operation in the identity of a stop that has none.
const bareConflicts = "conflicts"

// StopIdentity is the same for as long as one operation waits for the user, and
// empty if none does. Conflicts with no operation, as from a stash, count as one.
func StopIdentity(stop git.Stop, head git.Hash, hasConflicts bool) string {
	if stop.Operation == "" && hasConflicts {
		return bareConflicts + " " + string(head)
	}
	return stop.Identity()
}

// unfinished returns the journal's last word on the present stop, if it has any.
func (s *Site) unfinished() (recovery.Entry, error) {
	identity := StopIdentity(s.Stop, s.Head.Commit, len(s.conflicts()) > 0)
	if identity == "" {
		return recovery.Entry{}, nil
	}
	return s.Points.Journal.Unfinished(identity)
}

// asStep makes an operation part of the one that has stopped.
func (s *Site) asStep(p *Prepared) error {
	entry, err := s.unfinished()
	p.Continues = entry.Root()
	p.Scope.Refs = append(p.Scope.Refs, s.finalHead("").Ref())
	return err
}

// finalHead is HEAD once the operation in progress has ended at commit.
func (s *Site) finalHead(commit git.Hash) git.Head {
	return git.Head{Branch: cmp.Or(s.Stop.Branch, s.Head.Branch), Commit: commit}
}
