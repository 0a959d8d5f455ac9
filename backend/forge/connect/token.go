package connect

import (
	"cmp"
	"context"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"belay/backend/forge"
	"belay/backend/git"
	"belay/backend/platform/login"
)

// keyOf keeps a forge's token apart from the key of a model at the same address.
func keyOf(address string) string { return "forge " + address }

// credential is a token, or with a user, what may also be their password.
type credential struct{ user, secret string }

// authorization takes the first that there is: a token that was pasted, that of the forge's own
// program, or what git uses.
func (h *Hosts) authorization(ctx context.Context, repo *git.Repository, place forge.Place) (string, error) {
	login.Wait(ctx)
	pasted, err := h.keys.Get(ctx, keyOf(place.URL))
	if err != nil {
		return "", err
	}
	found := credential{secret: pasted.Secret}
	if found.secret == "" {
		found = ofProgram(ctx, place)
	}
	if found.secret == "" {
		found = parseCredential(repo.Credential(ctx, place.URL+"/"+place.Path+".git"))
	}
	switch {
	case found.secret == "":
		return "", cmp.Or[error](ctx.Err(), forge.ErrNoToken.With("host", place.Host()))
	case place.Kind == "gitea" && found.user != "":
		return "Basic " + base64.StdEncoding.EncodeToString([]byte(found.user+":"+found.secret)), nil
	}
	return "Bearer " + found.secret, nil
}

// anyHostsToken matches the variables whose token gh and glab give out for whichever host is named.
var anyHostsToken = regexp.MustCompile(`^((GH|GITHUB)_ENTERPRISE_TOKEN|GITLAB_(ACCESS_)?TOKEN|OAUTH_TOKEN|(CI_)?JOB_TOKEN)=`)

// gitHubsToken matches those whose token gh gives out for github.com, but also for any host below ghe.com.
var gitHubsToken = regexp.MustCompile(`^(GH|GITHUB)_TOKEN=`)

// ofProgram is empty if the program is not installed, or is not signed in there.
func ofProgram(ctx context.Context, place forge.Place) credential {
	environment := slices.DeleteFunc(login.Environ(), anyHostsToken.MatchString)
	if place.Host() != "github.com" {
		environment = slices.DeleteFunc(environment, gitHubsToken.MatchString)
	}
	switch place.Kind {
	case "github":
		if token, err := login.Output(ctx, environment, "", "gh", "auth", "token", "--hostname", place.Host()); err == nil {
			return credential{secret: strings.TrimSpace(token)}
		}
	case "gitlab":
		scheme, _, _ := strings.Cut(place.URL, "://")
		found := ofGlab(ctx, environment, scheme, place.Host())
		// A token at the top of its configuration is given out for any host, and so also for none.
		if found.secret != "" && found.secret != ofGlab(ctx, environment, scheme, "").secret {
			return found
		}
	}
	return credential{}
}

func ofGlab(ctx context.Context, environment []string, scheme, host string) credential {
	question := "protocol=" + scheme + "\nhost=" + host + "\n\n"
	answer, err := login.Output(ctx, environment, question, "glab", "auth", "git-credential", "get")
	if err != nil {
		return credential{}
	}
	return parseCredential(answer)
}

func parseCredential(answer string) (found credential) {
	for line := range strings.Lines(answer) {
		switch key, value, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "="); key {
		case "username":
			found.user = value
		case "password":
			found.secret = value
		}
	}
	return found
}
