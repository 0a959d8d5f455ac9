package git

import (
	"bytes"
	"context"
	"regexp"
	"strings"

	"belay/backend/git/internal/run"
)

// Authored is what a copy of a commit keeps of it, byte for byte.
type Authored struct {
	Name, Email, Date string
	// Encoding is that of the other fields.
	Encoding string
	Message  string
}

var (
	authorHeader   = regexp.MustCompile(`(?m)^author (.*?) ?<(.*)> (.*)$`)
	encodingHeader = regexp.MustCompile(`(?m)^encoding (.*)$`)
)

// Authored reads a commit as it is stored, with no mailmap and no conversion.
func (r *HistoryReader) Authored(ctx context.Context, id Hash) (Authored, error) {
	out, err := r.git.Run(ctx, run.Command{Name: "cat-file", Operands: []string{"commit", string(id)}})
	if err != nil {
		return Authored{}, err
	}
	headers, message, _ := bytes.Cut(out.Stdout, []byte("\n\n"))
	authored := Authored{Encoding: utf8Encoding, Message: string(message)}
	if author := authorHeader.FindStringSubmatch(string(headers)); author != nil {
		authored.Name = author[1]
		authored.Email = author[2]
		authored.Date = "@" + author[3]
	}
	if encoding := encodingHeader.FindSubmatch(headers); encoding != nil {
		authored.Encoding = string(encoding[1])
	}
	return authored, nil
}

// WithMessage returns the same author with a new message, which is in UTF-8.
func (a Authored) WithMessage(message string) Authored {
	a.Encoding = utf8Encoding
	a.Message = strings.TrimRight(message, "\n") + "\n"
	return a
}
