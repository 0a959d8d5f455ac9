package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"belay/backend/fault"
	"belay/backend/git/internal/run"
)

// ErrNoTemplate means that commit.template names a file that cannot be read.
const ErrNoTemplate fault.Code = "no_template"

// Template is the file that commit.template names.
type Template struct {
	// Text is what a new message starts as, and Help has the lines that git would take out.
	Text string `json:"text"`
	Help string `json:"help"`
}

// CommitTemplate is zero if none is set.
func (r *Repository) CommitTemplate(ctx context.Context) (Template, error) {
	out, err := r.git.Run(ctx, run.Command{
		Name:     "config",
		Flags:    []string{"--type=path", "--get"},
		Operands: []string{"commit.template"},
		Accept:   []int{1},
	})
	file := out.Line()
	if err != nil || file == "" {
		return Template{}, err
	}
	if !filepath.IsAbs(file) {
		file = filepath.Join(r.Root(), file)
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return Template{}, ErrNoTemplate.With("path", file).Detailed(err.Error())
	}
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(content)) // it replaces what it cannot read
	config, err := r.Config(ctx, `^core\.commentchar$`)
	return splitTemplate(text, config.Get("core.commentchar")), err
}

func splitTemplate(text, commentMark string) Template {
	if commentMark == "" || commentMark == "auto" {
		commentMark = "#"
	}
	var kept, help []string
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if comment, isComment := strings.CutPrefix(line, commentMark); isComment {
			help = append(help, strings.TrimSpace(comment))
		} else {
			kept = append(kept, line)
		}
	}
	return Template{
		Text: strings.TrimRight(strings.Join(kept, "\n"), "\n"),
		Help: strings.TrimSpace(strings.Join(help, "\n")),
	}
}

// SignedOff returns a message with the user's Signed-off-by line, as `git commit --signoff` adds it.
func (r *ConfigReader) SignedOff(ctx context.Context, message string) (string, error) {
	ident, err := r.git.Run(ctx, run.Command{Name: "var", Operands: []string{"GIT_COMMITTER_IDENT"}})
	if err != nil {
		return "", err
	}
	person, _, _ := strings.Cut(ident.Line(), ">")
	out, err := r.git.Run(ctx, run.Command{
		Name:  "interpret-trailers",
		Flags: []string{"--no-divider", "--where=end", "--if-exists=addIfDifferentNeighbor", "--trailer=Signed-off-by: " + person + ">"},
		Stdin: strings.NewReader(message),
	})
	return string(out.Stdout), err
}
