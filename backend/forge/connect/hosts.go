// Package connect finds the forge of a repository, and the user's token for it.
package connect

import (
	"context"
	"errors"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"

	"belay/backend/forge"
	"belay/backend/forge/gitea"
	"belay/backend/forge/github"
	"belay/backend/forge/gitlab"
	"belay/backend/forge/wire"
	"belay/backend/git"
	"belay/backend/platform/secrets"
	"belay/backend/platform/settings"
)

// Hosts is the forges that the user has connected. It is safe for concurrent use.
type Hosts struct {
	Settings settings.File[settings.Settings]

	keys secrets.Store
	// aliases has the host that each name in ssh's configuration stands for.
	aliases sync.Map
}

// Connect records that the user agrees to talk to a host. A token, if they have pasted one, goes to the keyring.
func (h *Hosts) Connect(ctx context.Context, kind, address, token string) error {
	var server settings.Forge
	if err := errors.Join(server.Kind.UnmarshalText([]byte(kind)), server.URL.UnmarshalText([]byte(address))); err != nil {
		return err
	}
	if _, err := secureURL(string(server.URL)); err != nil {
		return err
	}
	if token = strings.TrimSpace(token); token != "" {
		h.keys.Set(ctx, keyOf(string(server.URL)), token)
	}
	_, err := h.Settings.Update(func(s *settings.Settings) { s.Forges = append(without(s.Forges, string(server.URL)), server) })
	return err
}

// Disconnect also deletes a token that was pasted.
func (h *Hosts) Disconnect(ctx context.Context, address string) error {
	if _, err := h.Settings.Update(func(s *settings.Settings) { s.Forges = without(s.Forges, address) }); err != nil {
		return err
	}
	return h.keys.Remove(ctx, keyOf(address))
}

func without(forges []settings.Forge, address string) []settings.Forge {
	return slices.DeleteFunc(forges, func(server settings.Forge) bool { return string(server.URL) == address })
}

// Open finds a token for a place that is connected. It reads no server.
func (h *Hosts) Open(ctx context.Context, repo *git.Repository, at forge.Located) (forge.Forge, error) {
	if !at.IsConnected {
		return nil, forge.ErrNotConnected.With("host", at.Host())
	}
	server, err := secureURL(at.URL)
	if err != nil {
		return nil, err
	}
	authorization, err := h.authorization(ctx, repo, at.Place)
	if err != nil {
		return nil, err
	}
	account := wire.Account{API: server, Authorization: authorization, Patience: wire.Patience}
	switch at.Kind {
	case "github":
		account.API = github.API(server)
		return github.New(account, at.Path)
	case "gitlab":
		return gitlab.New(account, at.Path)
	}
	return gitea.New(account, at.Path)
}

// secureURL refuses an address to which a token would travel unencrypted.
func secureURL(address string) (*url.URL, error) {
	server, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	ip, _ := netip.ParseAddr(server.Hostname()) // a name is none
	if server.Scheme != "https" && !ip.IsLoopback() && server.Hostname() != "localhost" {
		return nil, forge.ErrPlainHTTP.With("host", server.Host)
	}
	return server, nil
}
