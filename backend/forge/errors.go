package forge

import "belay/backend/fault"

// Reasons why a repository has no forge to talk to.
const (
	ErrNoForge      fault.Code = "no_forge"
	ErrNotConnected fault.Code = "forge_not_connected"
	ErrNoToken      fault.Code = "forge_no_token"
	ErrPlainHTTP    fault.Code = "forge_plain_http"
	ErrNotRead      fault.Code = "forge_not_read"
)

// Ways in which a request fails. Each has the host as a value, and what the server said as its detail.
const (
	ErrUnreachable fault.Code = "forge_unreachable"
	ErrTimeout     fault.Code = "forge_timeout"
	ErrBadToken    fault.Code = "forge_bad_token"
	ErrForbidden   fault.Code = "forge_forbidden"
	ErrRateLimit   fault.Code = "forge_rate_limit"
	ErrNotFound    fault.Code = "forge_not_found"
	ErrRefused     fault.Code = "forge_refused"
	ErrServer      fault.Code = "forge_server"
	ErrRedirected  fault.Code = "forge_redirected"
)

// Reasons why something cannot be done to a pull request.
const (
	ErrNoPullRequest fault.Code = "no_pull_request"
	ErrExists        fault.Code = "pull_request_exists"
	ErrPendingReview fault.Code = "forge_pending_review"
	ErrMoved         fault.Code = "pull_request_moved"
	ErrAlreadyMerged fault.Code = "pull_request_merged"
	ErrCannotResolve fault.Code = "forge_cannot_resolve"
	ErrCannotRebase  fault.Code = "forge_cannot_rebase"
)
