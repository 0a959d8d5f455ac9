package git

import (
	"context"
	"slices"
	"strings"

	"belay/backend/git/internal/run"
	"belay/backend/platform/login"
)

// The settings that name the author and the committer.
const (
	UserName  = "user.name"
	UserEmail = "user.email"
)

// ConfigScope is one of git's config files, by git's name for it.
type ConfigScope string

// The user's own file, and the repository's.
const (
	GlobalConfig ConfigScope = "global"
	LocalConfig  ConfigScope = "local"
)

// configScopes are in the order in which git reads them. The last value counts.
var configScopes = []ConfigScope{"system", GlobalConfig, LocalConfig, "worktree", "command"}

// CheckIdentity fails with [ErrNoIdentity] if git has no name and email to
// record in a commit.
func (r *ConfigReader) CheckIdentity(ctx context.Context) error {
	for _, role := range []string{"GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"} {
		if _, err := r.git.Run(ctx, run.Command{Name: "var", Operands: []string{role}}); err != nil {
			return err
		}
	}
	return nil
}

// UserEmail is the address that the config gives the user here, if any.
func (r *ConfigReader) UserEmail(ctx context.Context) (string, error) {
	config, err := r.Config(ctx, `^user\.email$`)
	return config.Get(UserEmail), err
}

// Identity reads user.name and user.email from one file, without those that it includes.
func (r *ConfigReader) Identity(ctx context.Context, scope ConfigScope) (Config, error) {
	return r.readConfig(ctx, `^user\.(name|email)$`, "--"+string(scope), "--no-includes")
}

// IdentityOverrides lists the settings and variables that git may prefer, in this
// worktree, to the user.name and user.email in one file.
func (r *ConfigReader) IdentityOverrides(ctx context.Context, scope ConfigScope) (Config, error) {
	own, err := r.Identity(ctx, scope)
	if err != nil {
		return nil, err
	}
	overrides, err := r.readConfig(ctx, `^(author|committer)\.(name|email)$`)
	if err != nil {
		return nil, err
	}
	for _, key := range []string{UserName, UserEmail} {
		out, err := r.git.Run(ctx, run.Command{
			Name:     "config",
			Flags:    []string{"-z", "--show-scope", "--get"},
			Operands: []string{key},
			Accept:   []int{1},
		})
		if err != nil {
			return nil, err
		}
		record := strings.TrimSuffix(string(out.Stdout), "\x00")
		scopeName, value, _ := strings.Cut(record, "\x00")
		source := ConfigScope(scopeName)
		isLater := slices.Index(configScopes, source) > slices.Index(configScopes, scope)
		isIncluded := source == scope && value != own.Get(key)
		if isLater || isIncluded {
			overrides = append(overrides, Setting{Key: RawText(key), Value: RawText(value)})
		}
	}
	for _, name := range []string{"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"} {
		if value, isSet := login.LookupEnv(name); isSet {
			overrides = append(overrides, Setting{Key: RawText(name), Value: RawText(value)})
		}
	}
	return overrides, nil
}
