package plan

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"belay/backend/fault"
	"belay/backend/git"
)

const (
	auditVersion  = 1
	maxAuditBytes = 10 << 20
)

// auditLine holds ids and counts. A name, a message or a reason could quote a file.
type auditLine struct {
	Version  int       `json:"version"`
	Time     time.Time `json:"time"`
	Worktree git.Path  `json:"worktree"`
	Plan     ID        `json:"planId"`
	Proposer
	Action        Action     `json:"action"`
	Status        Status     `json:"status"`
	Head          git.Hash   `json:"head,omitempty"`
	Target        git.Hash   `json:"target,omitempty"`
	Destructive   bool       `json:"destructive"`
	Overwrites    int        `json:"overwrites"`
	RecoveryPoint string     `json:"recoveryPointId,omitempty"`
	Error         fault.Code `json:"error,omitempty"`
}

// Audit appends a plan's present status to the log in file. A full log is first
// renamed, in place of the one before it.
func Audit(file string, p Plan) error {
	line := auditLine{
		Version:       auditVersion,
		Time:          time.Now().UTC(),
		Worktree:      p.Worktree,
		Plan:          p.ID,
		Proposer:      p.Proposer,
		Action:        p.Preview.Action,
		Status:        p.Status,
		Head:          p.Preview.Head,
		Target:        p.Preview.Target,
		Destructive:   p.Preview.Destructive,
		Overwrites:    len(p.Preview.Overwrites),
		RecoveryPoint: p.Result.RecoveryPoint,
	}
	if p.Result.Error != nil {
		line.Error = p.Result.Error.Code
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	if info, err := os.Stat(file); err == nil && info.Size() > maxAuditBytes {
		_ = os.Rename(file, file+".1") // if it fails, the log only grows
	}
	log, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(log).Encode(line), log.Close())
}
