// Package wire is the HTTP that the forges' adapters share.
package wire

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"belay/backend/fault"
	"belay/backend/forge"
	"belay/backend/platform/proxy"
)

const (
	// Patience is how long a server has for one answer.
	Patience = 30 * time.Second

	maxAnswerBytes = 32 << 20
	keptAnswers    = 512
)

// Account is the way to one host's API.
type Account struct {
	// API is the address below which the token may be sent.
	API *url.URL
	// Authorization is the value of that header.
	Authorization string
	Patience      time.Duration
}

// Client returns one that sends the account's token to its host alone, asks only for what has changed,
// heeds the rate limit, and turns each failure into an error of package forge.
func (a Account) Client() *http.Client {
	answers, _ := lru.New[string, answer](keptAnswers) // the size is valid
	base := &http.Transport{Proxy: proxy.For, ForceAttemptHTTP2: true, IdleConnTimeout: time.Minute}
	return &http.Client{Transport: &transport{Account: a, base: base, answers: answers}}
}

type transport struct {
	Account
	base    http.RoundTripper
	answers *lru.Cache[string, answer]
	quota   quota
}

// answer is a response that has been read whole.
type answer struct {
	status int
	header http.Header
	body   []byte
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	host := t.API.Host
	if request.URL.Scheme != t.API.Scheme || request.URL.Host != host {
		return nil, forge.ErrRedirected.With("host", host, "other", request.URL.Host)
	}
	if until := t.quota.pause(request.Context()); time.Now().Before(until) {
		return nil, RateLimited(host, until)
	}
	got, err := t.revalidate(request)
	if err != nil {
		return nil, err
	}
	if err := t.errorOf(got); err != nil {
		return nil, err
	}
	return &http.Response{
		StatusCode:    got.status,
		Header:        got.header,
		Body:          io.NopCloser(bytes.NewReader(got.body)),
		ContentLength: int64(len(got.body)),
		Request:       request,
	}, nil
}

// revalidate reuses an earlier answer if the server says that it still holds, which costs no quota.
func (t *transport) revalidate(request *http.Request) (answer, error) {
	ctx, cancel := context.WithTimeout(request.Context(), t.Patience)
	defer cancel()
	sent := request.Clone(ctx)
	sent.Header.Del("Private-Token") // GitLab's library sends one, even an empty one
	sent.Header.Set("Authorization", t.Authorization)
	key := request.Method + " " + request.URL.String()
	earlier, isKept := t.answers.Get(key)
	if isKept {
		sent.Header.Set("If-None-Match", earlier.header.Get("ETag"))
	}

	got, err := t.send(sent)
	switch {
	case request.Context().Err() != nil && err != nil:
		return answer{}, request.Context().Err()
	case ctx.Err() != nil && err != nil:
		return answer{}, forge.ErrTimeout.With("host", t.API.Host, "seconds", t.Patience.Seconds())
	case err != nil:
		return answer{}, forge.ErrUnreachable.With("host", t.API.Host).Detailed(err.Error())
	}
	t.quota.note(got)
	if isKept && got.status == http.StatusNotModified {
		return earlier, nil
	}
	if request.Method == http.MethodGet && got.status == http.StatusOK && got.header.Get("ETag") != "" {
		t.answers.Add(key, got)
	}
	return got, nil
}

func (t *transport) send(request *http.Request) (answer, error) {
	response, err := t.base.RoundTrip(request)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxAnswerBytes))
	return answer{status: response.StatusCode, header: response.Header, body: body}, err
}

func (t *transport) errorOf(got answer) error {
	var code fault.Code
	switch {
	case got.status < http.StatusBadRequest:
		return nil
	case got.isRateLimit():
		return RateLimited(t.API.Host, got.resumesAt())
	case got.status == http.StatusUnauthorized:
		code = forge.ErrBadToken
	case got.status == http.StatusForbidden:
		code = forge.ErrForbidden
	case got.status == http.StatusNotFound:
		code = forge.ErrNotFound
	case got.status < http.StatusInternalServerError:
		code = forge.ErrRefused
	default:
		code = forge.ErrServer
	}
	const longest = 1000
	_, token, _ := strings.Cut(t.Authorization, " ")
	said := strings.ReplaceAll(string(got.body), token, "***") // some quote the token that they refuse
	return code.With("host", t.API.Host).Detailed(fmt.Sprintf("%d %.*s", got.status, longest, said))
}
