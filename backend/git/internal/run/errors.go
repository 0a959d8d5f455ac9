package run

import (
	"regexp"

	"belay/backend/fault"
)

// Failures that any command can meet.
const (
	ErrNotInstalled     fault.Code = "git_not_installed"
	ErrFailed           fault.Code = "git_failed"
	ErrKilled           fault.Code = "git_killed"
	ErrTimeout          fault.Code = "git_timeout"
	ErrOutputTooLarge   fault.Code = "git_output_too_large"
	ErrUnsafeValue      fault.Code = "unsafe_value"
	ErrFolderMissing    fault.Code = "folder_missing"
	ErrNotARepository   fault.Code = "not_a_repository"
	ErrDubiousOwnership fault.Code = "dubious_ownership"
	ErrLocked           fault.Code = "repository_locked"
	ErrNoIdentity       fault.Code = "no_identity"
	ErrSigningFailed    fault.Code = "signing_failed"
	ErrNotDownloaded    fault.Code = "not_downloaded"
)

// Git exits with 128 for all of these, so only its words tell them apart.
var knownFailures = []struct {
	message *regexp.Regexp
	code    fault.Code
}{
	{regexp.MustCompile(`(?m)^fatal: not a git repository`), ErrNotARepository},
	{regexp.MustCompile(`(?m)^fatal: detected dubious ownership`), ErrDubiousOwnership},
	{regexp.MustCompile(`Unable to create '.*\.lock': File exists|could not lock config file .*: File exists`), ErrLocked},
	{regexp.MustCompile(`(?m)^(Author|Committer) identity unknown|^fatal: empty ident name`), ErrNoIdentity},
	{regexp.MustCompile(`(?m)^error: gpg failed to sign|^error: Couldn't (load public key|sign message)`), ErrSigningFailed},
	{regexp.MustCompile(`lazy fetching disabled|from promisor remote`), ErrNotDownloaded},
}

func classify(command, dir string, result Result) error {
	code := ErrFailed
	if result.ExitCode < 0 {
		code = ErrKilled
	}
	for _, known := range knownFailures {
		if known.message.MatchString(result.Stderr) {
			code = known.code
			break
		}
	}
	return code.With("command", command, "path", dir).Detailed(WithoutCredentials(result.Stderr))
}
