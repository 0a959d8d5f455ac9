package git

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"belay/backend/fault"
	"belay/backend/git/internal/run"
)

// Reasons to refuse a patch. Git's own words are in the detail.
const (
	ErrNotAPatch    fault.Code = "not_a_patch"
	ErrDoesNotApply fault.Code = "patch_does_not_apply"
)

// Mail is one commit of a mailbox, as `git format-patch` writes it.
type Mail struct {
	Authored Authored
	Patch    []byte
}

// ReadMailbox splits a mailbox into its commits. Carriage returns are kept.
func (s *Scratch) ReadMailbox(ctx context.Context, mailbox []byte) ([]Mail, error) {
	dir, err := os.MkdirTemp(s.dir, "mail")
	if err != nil {
		return nil, err
	}
	_, err = s.git.Run(ctx, run.Command{Name: "mailsplit", Flags: []string{"-b", "--keep-cr", "-o" + dir}, Stdin: bytes.NewReader(mailbox)})
	if err != nil {
		return nil, err
	}
	files, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	mails := make([]Mail, len(files))
	for i, file := range files {
		if mails[i], err = s.readMail(ctx, filepath.Join(dir, file.Name())); err != nil {
			return nil, err
		}
	}
	return mails, nil
}

func (s *Scratch) readMail(ctx context.Context, file string) (Mail, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return Mail{}, err
	}
	out, err := s.git.Run(ctx, run.Command{
		Name:     "mailinfo",
		Flags:    []string{"-b", "--encoding=UTF-8"},
		Operands: []string{file + ".body", file + ".patch"},
		Stdin:    bytes.NewReader(content),
	})
	if err != nil {
		return Mail{}, err
	}
	headers := map[string]string{}
	for _, line := range out.Records("\n") {
		name, value, _ := strings.Cut(line, ": ")
		headers[name] = value
	}
	body, bodyErr := os.ReadFile(file + ".body")
	patch, patchErr := os.ReadFile(file + ".patch")
	author := Authored{Name: headers["Author"], Email: headers["Email"], Date: headers["Date"]}
	message := strings.TrimSpace(headers["Subject"] + "\n\n" + strings.Trim(string(body), "\n"))
	return Mail{Authored: author.WithMessage(message), Patch: patch}, errors.Join(bodyErr, patchErr)
}

// applyFlags keep a patch's lines as they are, whatever the config says.
var applyFlags = []string{"--whitespace=nowarn", "--no-ignore-whitespace"}

// PathsOfPatch lists the files that a patch reads or writes.
func (s *Scratch) PathsOfPatch(ctx context.Context, patch []byte) ([]Path, error) {
	var paths []Path
	for _, direction := range [][]string{{}, {"--reverse"}} { // a rename has a name on each side
		out, err := s.git.Run(ctx, run.Command{
			Name:  "apply",
			Flags: slices.Concat(applyFlags, direction, []string{"--numstat", "-z"}),
			Stdin: bytes.NewReader(patch),
		})
		if errors.Is(err, ErrFailed) {
			return nil, ErrNotAPatch.With().Detailed(out.Stderr)
		}
		if err != nil {
			return nil, err
		}
		for _, record := range out.Records("\x00") {
			if fields := strings.SplitN(record, "\t", 3); len(fields) == 3 {
				paths = append(paths, Path(fields[2]))
			}
		}
	}
	return paths, nil
}

// ApplyPatch returns the tree that a patch makes of another.
func (s *Scratch) ApplyPatch(ctx context.Context, tree Hash, patch []byte) (Hash, error) {
	_, err := s.git.Run(ctx, run.Command{Name: "read-tree", Config: draftConfig, Operands: []string{s.ObjectFormat().treeish(tree)}})
	if err != nil {
		return "", err
	}
	out, err := s.git.Run(ctx, run.Command{
		Name:   "apply",
		Config: draftConfig,
		Flags:  slices.Concat(applyFlags, []string{"--cached"}),
		Stdin:  bytes.NewReader(patch),
	})
	if errors.Is(err, ErrFailed) {
		return "", ErrDoesNotApply.With().Detailed(out.Stderr)
	}
	if err != nil {
		return "", err
	}
	return s.WriteTree(ctx)
}
