package llm

import (
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/openai/openai-go/v3/option"

	"belay/backend/platform/proxy"
)

const (
	// maxResponseBytes stops a server that streams for ever.
	maxResponseBytes = 32 << 20
	// maxRetryDelay is the longest Retry-After that is waited for.
	maxRetryDelay = time.Minute
)

// httpClient follows no redirect, so a key goes only to the address that it was saved for.
var httpClient = &http.Client{
	Transport:     newTransport(),
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func newTransport() *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.Proxy = proxy.For
	return transport
}

// attempt is the library's latest try at a request. Its response is nil if none came.
type attempt struct{ response *http.Response }

func (a attempt) wasAccepted() bool {
	return a.response != nil && a.response.StatusCode < http.StatusBadRequest
}

// options are for one of the library's services. Its whole client is never made, because that
// sends the OPENAI_* variables to any server. onBusy is called after each try that the server
// puts off.
func (m Model) options(last *attempt, onBusy func()) []option.RequestOption {
	observe := func(req *http.Request, next option.MiddlewareNext) (*http.Response, error) {
		// These describe the user's computer.
		maps.DeleteFunc(req.Header, func(name string, _ []string) bool { return strings.HasPrefix(name, "X-Stainless-") })
		response, err := next(req)
		last.response = response
		if err != nil {
			return nil, err
		}
		response.Body = http.MaxBytesReader(nil, response.Body, maxResponseBytes)
		if response.StatusCode == http.StatusTooManyRequests || response.StatusCode >= http.StatusInternalServerError {
			onBusy()
		}
		return response, nil
	}
	base := m.Address.url
	base.RawQuery = ""
	options := []option.RequestOption{
		option.WithBaseURL(base.String()),
		option.WithAPIKey(m.Key),
		option.WithHTTPClient(httpClient),
		option.WithHeader("User-Agent", "Belay"),
		option.WithMaxRetryDelay(maxRetryDelay),
		option.WithMiddleware(observe),
	}
	for name, values := range m.Address.url.Query() {
		options = append(options, option.WithQuery(name, values[0]))
	}
	for name, value := range m.Address.keyHeaders(m.Key) {
		options = append(options, option.WithHeader(name, value))
	}
	return options
}
