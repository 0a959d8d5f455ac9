package plan

import "slices"

// Action names an operation.
type Action string

// The actions. Their names are public: agents and scripts send them.
const (
	Commit   Action = "commit"
	Amend    Action = "amend"
	Uncommit Action = "uncommit"
	Discard  Action = "discard"
	Ignore   Action = "ignore"

	ResetSoft  Action = "reset_soft"
	ResetMixed Action = "reset_mixed"
	ResetHard  Action = "reset_hard"
	Merge      Action = "merge"
	Rebase     Action = "rebase"
	Rewrite    Action = "rewrite"
	AmendInto  Action = "amend_into"
	Revert     Action = "revert"
	CherryPick Action = "cherry_pick"
	Checkout   Action = "checkout"

	BranchCreate   Action = "branch_create"
	BranchDelete   Action = "branch_delete"
	BranchRename   Action = "branch_rename"
	TagCreate      Action = "tag_create"
	TagDelete      Action = "tag_delete"
	TagPush        Action = "tag_push"
	StashPush      Action = "stash_push"
	StashApply     Action = "stash_apply"
	StashPop       Action = "stash_pop"
	StashDrop      Action = "stash_drop"
	WorktreeCreate Action = "worktree_create"
	WorktreeRemove Action = "worktree_remove"

	RemoteAdd       Action = "remote_add"
	RemoteEdit      Action = "remote_edit"
	RemoteRemove    Action = "remote_remove"
	SubmoduleUpdate Action = "submodule_update"
	IdentitySet     Action = "identity_set"

	Sync       Action = "sync"
	Pull       Action = "pull"
	Push       Action = "push"
	SyncMerge  Action = "sync_merge"
	SyncRebase Action = "sync_rebase"
	SyncRemote Action = "sync_remote"
	SyncLocal  Action = "sync_local"

	Resolve   Action = "resolve"
	Unresolve Action = "unresolve"
	Continue  Action = "continue"
	Skip      Action = "skip"
	Abort     Action = "abort"
	BringBack Action = "bring_back"

	Undo    Action = "undo"
	Restore Action = "restore"
	Recover Action = "recover"
)

// IsStep reports whether the action, taken at a stop, is part of the operation that has stopped.
func (a Action) IsStep() bool {
	return slices.Contains([]Action{Resolve, Unresolve, Continue, Skip, Commit, Amend}, a)
}

// AgentActions are those that an agent can propose. The steps of a conflict are
// the user's to take.
func AgentActions() []Action {
	return []Action{
		Sync, SyncMerge, SyncRebase, SyncRemote, SyncLocal, Merge, Rebase, ResetSoft, ResetMixed, ResetHard, Revert, CherryPick,
		Checkout, BranchCreate, BranchDelete, StashPush, StashApply, Discard, Commit, WorktreeCreate, WorktreeRemove, Restore, Undo,
		Recover,
	}
}
