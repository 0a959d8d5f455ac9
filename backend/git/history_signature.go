package git

import (
	"bytes"
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"belay/backend/git/internal/run"
)

// Signature says whether a commit is signed, and whether that can be trusted.
type Signature struct {
	// Status is "good", "untrusted", "expired", "bad", "unchecked", or empty if there is none.
	Status string `json:"status"`
	Signer string `json:"signer"`
}

var signatureStatuses = map[string]string{"G": "good", "U": "untrusted", "X": "expired", "Y": "expired", "B": "bad", "R": "bad"}

var signatureHeader = regexp.MustCompile(`(?m)^gpgsig`)

// Signature starts the user's gpg or ssh-keygen for a signed commit, so it is for a person's own reads.
func (r *HistoryReader) Signature(ctx context.Context, id Hash) (Signature, error) {
	stored, err := r.git.Run(ctx, run.Command{Name: "cat-file", Operands: []string{"commit", string(id)}})
	headers, _, _ := bytes.Cut(stored.Stdout, []byte("\n\n"))
	if err != nil || !signatureHeader.Match(headers) {
		return Signature{}, err
	}
	// It fails, or calls the commit unsigned, where the program or the keys are not set up.
	out, _ := r.git.Run(ctx, run.Command{
		Name:     "log",
		Flags:    slices.Concat(logFlags, []string{"--max-count=1", "--format=%G? %GS"}),
		Operands: []string{string(id)},
	})
	letter, signer, _ := strings.Cut(strings.TrimSuffix(string(out.Stdout), "\x00"), " ")
	return Signature{Status: cmp.Or(signatureStatuses[letter], "unchecked"), Signer: signer}, ctx.Err()
}
