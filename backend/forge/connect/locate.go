package connect

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"belay/backend/forge"
	"belay/backend/git"
	"belay/backend/platform/login"
	"belay/backend/platform/settings"
)

// wellKnown need no entry in the settings to be recognised, but do need one to be connected.
var wellKnown = []settings.Forge{
	{Kind: "github", URL: "https://github.com"},
	{Kind: "gitlab", URL: "https://gitlab.com"},
	{Kind: "gitea", URL: "https://codeberg.org"},
	{Kind: "gitea", URL: "https://gitea.com"},
}

// sshDoors are the hosts that take SSH on the port of HTTPS.
var sshDoors = map[string]string{"ssh.github.com": "github.com", "altssh.gitlab.com": "gitlab.com"}

// Locate goes by the remotes, and reads no server. With a fork, it is the one called upstream that
// counts. If none is on a forge, the error is [forge.ErrNoForge].
func (h *Hosts) Locate(ctx context.Context, repo *git.Repository) (forge.Located, error) {
	remotes, err := repo.Remotes(ctx)
	if err != nil {
		return forge.Located{}, err
	}
	loaded, settingsErr := h.Settings.Load()
	forges := slices.Concat(loaded.Forges, wellKnown)
	var found forge.Located
	for _, remote := range inOrderOfClaim(remotes.Names) {
		fetch, push, err := repo.RealAddresses(ctx, remote)
		if err != nil {
			return forge.Located{}, err
		}
		// An address may be rewritten to that of a mirror.
		server, path := h.match(ctx, forges, fetch, remotes.URL(remote))
		if found.URL == "" && path != "" {
			found.Place = forge.Place{Kind: string(server.Kind), URL: string(server.URL), Path: path, Remote: remote, Forks: map[string]string{}}
			found.IsConnected = slices.Contains(loaded.Forges, server)
		}
		server, path = h.match(ctx, forges, push, cmp.Or(remotes.PushAddresses(remote)...))
		if path != "" && string(server.URL) == found.URL && !strings.EqualFold(path, found.Path) {
			found.Forks[remote] = path
		}
	}
	if found.URL == "" {
		return forge.Located{}, cmp.Or[error](settingsErr, forge.ErrNoForge)
	}
	return found, nil
}

func inOrderOfClaim(remotes []string) []string {
	rank := func(name string) int { return slices.Index([]string{"origin", "upstream"}, name) }
	return slices.SortedStableFunc(slices.Values(remotes), func(a, b string) int { return rank(b) - rank(a) })
}

// match returns the forge of the first address that is on one, and the repository's path there.
func (h *Hosts) match(ctx context.Context, forges []settings.Forge, addresses ...git.Address) (settings.Forge, string) {
	for _, address := range addresses {
		host, path, isSSH := address.Server()
		hosts := []string{host}
		if isSSH {
			hosts = append(hosts, h.behindAlias(ctx, host))
		}
		for _, server := range forges {
			home, _ := url.Parse(string(server.URL)) // it has been checked
			own := home.Host
			below, isBelow := strings.CutPrefix("/"+path, home.Path+"/")
			if isSSH { // which has another port, and not the folder of the pages
				own, below, isBelow = home.Hostname(), path, true
			}
			isOwn := func(host string) bool { return strings.EqualFold(cmp.Or(sshDoors[host], host), own) }
			if isBelow && strings.Contains(below, "/") && slices.ContainsFunc(hosts, isOwn) {
				return server, below
			}
		}
	}
	return settings.Forge{}, ""
}

var hostnameLine = regexp.MustCompile(`(?m)^hostname (\S+)`)

// behindAlias asks ssh what a name stands for. That connects to nothing.
func (h *Hosts) behindAlias(ctx context.Context, alias string) string {
	if host, isKnown := h.aliases.Load(alias); isKnown {
		return host.(string)
	}
	login.Wait(ctx)
	config, _ := login.Output(ctx, login.Environ(), "", "ssh", "-G", "--", alias) // with no ssh, there is no alias
	match := hostnameLine.FindStringSubmatch(config)
	if match == nil {
		return alias
	}
	h.aliases.Store(alias, match[1])
	return match[1]
}
