package wire_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"belay/backend/fault"
	"belay/backend/forge"
	"belay/backend/forge/wire"
	"belay/backend/git/gittest"
)

// serve returns what asks a server, and counts the requests that reach it.
func serve(t *testing.T, handler http.HandlerFunc) (get func(context.Context) (string, error), requests *atomic.Int64) {
	requests = new(atomic.Int64)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	client := wire.Account{API: gittest.Must(url.Parse(server.URL)), Authorization: "Bearer hunter2", Patience: 2 * time.Second}.Client()
	return func(ctx context.Context) (string, error) {
		response, err := client.Do(gittest.Must(http.NewRequestWithContext(ctx, http.MethodGet, server.URL, nil)))
		if err != nil {
			return "", err
		}
		defer response.Body.Close()
		return string(gittest.Must(io.ReadAll(response.Body))), nil
	}, requests
}

func TestEachFailureHasItsOwnMessageAndNoneHasTheToken(t *testing.T) {
	t.Parallel()
	for status, want := range map[int]fault.Code{
		http.StatusUnauthorized:        forge.ErrBadToken,
		http.StatusForbidden:           forge.ErrForbidden,
		http.StatusNotFound:            forge.ErrNotFound,
		http.StatusUnprocessableEntity: forge.ErrRefused,
		http.StatusTooManyRequests:     forge.ErrRateLimit,
		http.StatusBadGateway:          forge.ErrServer,
	} {
		get, _ := serve(t, func(w http.ResponseWriter, r *http.Request) { http.Error(w, r.Header.Get("Authorization"), status) })
		_, err := get(t.Context())
		if got := fault.From(err); got.Code != want || strings.Contains(got.Detail, "hunter2") {
			t.Errorf("%d: got %#v", status, got)
		}
	}
	get, _ := serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	if _, err := get(t.Context()); !errors.Is(err, forge.ErrTimeout) {
		t.Errorf("a hung server: got %v", err)
	}
}

func TestATokenDoesNotFollowARedirectToAnotherHost(t *testing.T) {
	t.Parallel()
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("it was asked") }))
	defer other.Close()
	get, _ := serve(t, http.RedirectHandler(other.URL, http.StatusFound).ServeHTTP)
	if _, err := get(t.Context()); !errors.Is(err, forge.ErrRedirected) {
		t.Errorf("got %v", err)
	}
}

func TestAnAnswerThatStillHoldsIsNotSentAgain(t *testing.T) {
	t.Parallel()
	var sent atomic.Int64
	get, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", `"one"`)
		if r.Header.Get("If-None-Match") == `"one"` {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		fmt.Fprint(w, sent.Add(1))
	})
	for range 2 {
		if got, err := get(t.Context()); got != "1" {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestTheBackgroundLeavesAReserveAndAllPausesAtTheLimit(t *testing.T) {
	t.Parallel()
	var remaining atomic.Int64
	remaining.Store(2)
	get, requests := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		left := remaining.Add(-1)
		w.Header().Set("X-RateLimit-Limit", "100")
		w.Header().Set("X-RateLimit-Remaining", strconv.FormatInt(left, 10))
		w.Header().Set("X-RateLimit-Reset", strconv.FormatInt(time.Now().Add(time.Hour).Unix(), 10))
		if left == 0 {
			w.WriteHeader(http.StatusForbidden)
		}
	})
	background := wire.InBackground(t.Context())
	for i, step := range []struct {
		ctx      context.Context
		want     error
		requests int64
	}{{background, nil, 1}, {background, forge.ErrRateLimit, 1}, {t.Context(), forge.ErrRateLimit, 2}, {t.Context(), forge.ErrRateLimit, 2}} {
		if _, err := get(step.ctx); !errors.Is(err, step.want) || requests.Load() != step.requests {
			t.Errorf("step %d: got %v after %d requests", i, err, requests.Load())
		}
	}
}
