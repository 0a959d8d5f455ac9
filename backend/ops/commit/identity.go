package commit

import (
	"context"
	"strings"
	"unicode"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/state"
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
var SetIdentity = ops.Declare(ops.Declaration{Action: "identity_set"}, prepareSetIdentity)

// IdentityArgs are those of [SetIdentity].
type IdentityArgs struct {
	Identity Identity `json:"identity" help:"the name and the email address"`
}

// Identity is the name and address that git puts in a commit.
type Identity struct {
	Name  string `json:"name"`
	Email string `json:"email"`
	// Global sets it for all of the user's repositories.
	Global bool `json:"global,omitempty"`
}

func prepareSetIdentity(ctx context.Context, s *state.State, args IdentityArgs) (*ops.Prepared, error) {
	wanted, err := args.Identity.settings()
	if err != nil {
		return nil, err
	}
	scope := git.LocalConfig
	title := titleIdentityLocal
	if args.Identity.Global {
		scope = git.GlobalConfig
		title = titleIdentityGlobal
	}
	old, err := s.Repo.Identity(ctx, scope)
	if err != nil {
		return nil, err
	}
	overrides, err := s.Repo.IdentityOverrides(ctx, scope)
	if err != nil {
		return nil, err
	}

	p := ops.Begin(s)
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
		return nil, ops.ErrNothingToDo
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

func (i Identity) settings() (git.Config, error) {
	name := strings.TrimSpace(i.Name)
	email := strings.TrimSpace(i.Email)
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
