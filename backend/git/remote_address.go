package git

import (
	"regexp"
	"strings"

	"belay/backend/fault"
)

// ErrMaskMoved refuses to give one server the credentials that were stored for another.
const ErrMaskMoved fault.Code = "mask_moved"

// Address is where a remote is: a URL, a host and a path as for scp, or a folder. It
// may hold credentials.
type Address string

// mask stands for the part of an address that may be a credential.
const mask = "***"

// urlParts captures the fields of a [splitURL]. A password may hold a slash or an at sign,
// which no URL parser accepts.
var urlParts = regexp.MustCompile(`(?s)^(.*?://)(?:([^?]*|[^/]*)@)?([^/?]*)([^?]*)(?:\?(.*))?$`)

type splitURL struct{ scheme, user, host, path, query string }

func (a Address) split() (url splitURL, isURL bool) {
	parts := urlParts.FindStringSubmatch(string(a))
	if parts == nil || parts[1] == "file://" {
		return splitURL{}, false
	}
	return splitURL{
		scheme: parts[1],
		user:   parts[2],
		host:   parts[3],
		path:   parts[4],
		query:  parts[5],
	}, true
}

func (u splitURL) join() Address {
	if u.user != "" {
		u.user += "@"
	}
	if u.query != "" {
		u.query = "?" + u.query
	}
	return Address(u.scheme + u.user + u.host + u.path + u.query)
}

// Masked is the address as it may be shown. It keeps the user of an SSH address. Over
// HTTP, a user's name is often a token.
func (a Address) Masked() Address {
	url, isURL := a.split()
	if !isURL {
		return a
	}
	isLogin := strings.Contains(url.scheme, "ssh") && !strings.Contains(url.user, ":")
	if url.user != "" && !isLogin {
		url.user = mask
	}
	if url.query != "" {
		url.query = mask
	}
	return url.join()
}

// Unmasked takes an edit of old's masked form, and puts back what each mask that is
// left in it stands for.
func (a Address) Unmasked(old Address) (Address, error) {
	url, _ := a.split()
	if url.user != mask && url.query != mask {
		return a, nil
	}
	stored, _ := old.split()
	if url.scheme != stored.scheme || url.host != stored.host {
		return "", ErrMaskMoved.With("address", url.scheme+url.host)
	}
	if url.user == mask {
		url.user = stored.user
	}
	if url.query == mask {
		url.query = stored.query
	}
	return url.join(), nil
}

// place is the address without its scheme, its user and its ending, which is as much
// as two spellings of it have in common.
func (a Address) place() string {
	place := string(a)
	url, isURL := a.split()
	_, afterUser, hasUser := strings.Cut(place, "@")
	switch {
	case isURL:
		place = url.host + url.path
	case hasUser:
		place = afterUser
	}
	return strings.TrimSuffix(strings.TrimRight(place, "/"), ".git")
}
