package ops

import (
	"context"
	"strings"
	"unicode"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/plan"
)

// Reasons to refuse a name and an email address.
const (
	ErrNeedsIdentity fault.Code = "needs_identity"
	ErrBadIdentity   fault.Code = "bad_identity"
)

const (
	titleIdentityLocal     message.Key = "title.identity_local"
	titleIdentityGlobal    message.Key = "title.identity_global"
	noteIdentityStays      message.Key = "note.identity_stays"
	noteIdentityReplaced   message.Key = "note.identity_replaced"
	noteIdentityOverridden message.Key = "note.identity_overridden"
)

// SetIdentity writes user.name and user.email. A recovery point holds neither, so
// Undo cannot take it back, and the preview shows each value that it replaces.
type SetIdentity struct {
	Identity *plan.Identity
}

// Prepare implements [Operation].
func (op SetIdentity) Prepare(ctx context.Context, site *Site) (*Prepared, error) {
	wanted, err := op.settings()
	if err != nil {
		return nil, err
	}
	scope, title := git.LocalConfig, titleIdentityLocal
	if op.Identity.Global {
		scope, title = git.GlobalConfig, titleIdentityGlobal
	}
	old, err := site.Repo.Identity(ctx, scope)
	if err != nil {
		return nil, err
	}
	overrides, err := site.Repo.IdentityOverrides(ctx, scope)
	if err != nil {
		return nil, err
	}

	p := site.begin()
	var commands []write.Command
	for _, setting := range wanted {
		before := old.Get(string(setting.Key))
		if before == string(setting.Value) {
			continue
		}
		commands = append(commands, write.SetIdentity(scope, setting))
		if before != "" {
			p.Preview.Warn(noteIdentityReplaced.With("setting", setting.Key, "old", git.RawText(before), "new", setting.Value))
		}
	}
	if len(commands) == 0 {
		return nil, ErrNothingToDo
	}
	for _, override := range overrides {
		if string(override.Value) != wanted.Get(string(override.Key)) {
			p.Preview.Warn(noteIdentityOverridden.With("setting", override.Key, "value", override.Value))
		}
	}
	p.Preview.Note(noteIdentityStays.With())
	p.Preview.Title = title.With()
	p.Preview.Irreversible = true
	p.Preview.Commands = write.Describe(commands...)
	p.Scope.Apart = true
	p.Run = func(ctx context.Context, w *write.Writer) error {
		// A cancel must not leave a name without its email, since Undo takes back neither.
		return w.Run(context.WithoutCancel(ctx), commands...)
	}
	return p, nil
}

func (op SetIdentity) settings() (git.Config, error) {
	if op.Identity == nil {
		return nil, ErrNeedsIdentity
	}
	name := strings.TrimSpace(op.Identity.Name)
	email := strings.TrimSpace(op.Identity.Email)
	for _, value := range []string{name, email} {
		if value == "" {
			return nil, ErrNeedsIdentity
		}
		if !fitsInCommit(value) {
			return nil, ErrBadIdentity.With("value", value)
		}
	}
	return git.Config{
		{Key: git.UserName, Value: git.RawText(name)},
		{Key: git.UserEmail, Value: git.RawText(email)},
	}, nil
}

// fitsInCommit is false for what git config stores, but a commit cannot hold. Git
// drops angle brackets and line breaks, and trims punctuation from both ends.
func fitsInCommit(value string) bool {
	if strings.ContainsAny(value, "<>") || strings.ContainsFunc(value, unicode.IsControl) {
		return false
	}
	return strings.Trim(value, ` .,:;"'\`) != ""
}
