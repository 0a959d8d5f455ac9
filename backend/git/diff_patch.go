package git

import (
	"bytes"
	"context"
	"os"
	"slices"

	"belay/backend/git/internal/run"
)

// MaxShownPatch is the size past which a patch is not worth showing.
const MaxShownPatch = 8 << 20

// PatchRequest selects one file's patch.
type PatchRequest struct {
	File Change
	// From is the older commit. The empty hash is an empty tree.
	From Hash
	// To is the newer commit. If it is empty, the newer side is the file on
	// disk, or with Staged the index.
	To     Hash
	Staged bool
	// Whole keeps every unchanged line, in place of three around each change.
	Whole       bool
	IgnoreSpace bool
	// Driver, if set, is the file's diff driver, whose textconv program is then run.
	Driver string
	// MaxBytes is the size past which the answer is [ErrOutputTooLarge].
	MaxBytes int
}

// patchFlags hold the output steady against the user's config, and start none
// of the programs that it names.
var patchFlags = []string{
	"--patch", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", "--full-index", "--find-renames",
	"--src-prefix=a/", "--dst-prefix=b/", "--unified=3", "--inter-hunk-context=0",
	"--submodule=short", "--ignore-submodules=none", "--diff-algorithm=histogram", "-O" + os.DevNull,
}

// Git treats a bigger file as binary, rather than read it all to compare.
var patchConfig = []string{"core.bigFileThreshold=64m"}

// Patch returns the unified diff of exactly one file.
func (r *DiffReader) Patch(ctx context.Context, req PatchRequest) ([]byte, error) {
	command := run.Command{
		Name:      "diff-index",
		Flags:     patchFlags,
		Operands:  []string{r.layout.format.treeish(req.From)},
		Paths:     convert[string](req.File.Paths()),
		MaxOutput: req.MaxBytes,
		Config:    patchConfig,
	}
	if req.Whole {
		command.Flags = slices.Concat(command.Flags, []string{"--unified=100000000"})
	}
	if req.IgnoreSpace {
		command.Flags = slices.Concat(command.Flags, []string{"--ignore-all-space"})
	}
	if req.Driver != "" {
		command.Flags = slices.Concat(command.Flags, []string{"--textconv"})
		command.Config = slices.Concat(patchConfig, []string{"diff." + req.Driver + ".cachetextconv=false"}) // the cache is a ref
	}
	switch {
	case req.File.Kind == Nested:
		return nil, nil
	case req.To != "":
		command.Name = "diff-tree"
		command.Operands = append(command.Operands, string(req.To))
	case req.Staged:
		command.Flags = slices.Concat(command.Flags, []string{"--cached"})
	case req.File.Kind == Untracked:
		return r.untrackedPatch(ctx, req.File, command)
	}
	out, err := r.git.Run(ctx, command)
	if err != nil {
		return nil, err
	}
	return sectionsOf(out.Stdout, req.File.Paths()), nil
}

// untrackedPatch lets git see the file through a throwaway index. Unlike
// `diff --no-index`, that never follows a link to a folder.
func (r *DiffReader) untrackedPatch(ctx context.Context, file Change, command run.Command) ([]byte, error) {
	draft, dir, err := newTempDraft(r.layout, r.git)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := draft.addPlaceholders(ctx, file.Path); err != nil {
		return nil, err
	}
	if file.OriginalPath == "" {
		command.Operands = []string{r.layout.format.treeish("")}
	}
	out, err := draft.git.Run(ctx, command)
	return out.Stdout, err
}

// Patches compares two trees in one run, and returns the patch of each of some paths that differs.
// A file that was renamed counts as deleted and added.
func (r *DiffReader) Patches(ctx context.Context, from, to Hash, paths []Path, maxBytes int) (map[Path][]byte, error) {
	out, err := r.git.Run(ctx, run.Command{
		Name:      "diff-tree",
		Flags:     slices.Concat(patchFlags, []string{"--no-renames"}),
		Operands:  []string{string(from), string(to)},
		MaxOutput: maxBytes,
		Config:    patchConfig,
	})
	sections := sectionsByHeader(out.Stdout)
	patches := map[Path][]byte{}
	for _, path := range paths {
		patches[path] = sections[sectionHeader(path, path)]
	}
	return patches, err
}

func sectionHeader(from, to Path) string {
	return "diff --git " + run.QuoteIfNeeded("a/"+string(from)) + " " + run.QuoteIfNeeded("b/"+string(to)) + "\n"
}

func isSectionHeader(line []byte) bool { return bytes.HasPrefix(line, []byte("diff --git ")) }

func sectionsByHeader(patch []byte) map[string][]byte {
	sections := map[string][]byte{}
	var header string
	for line := range bytes.Lines(patch) {
		if isSectionHeader(line) {
			header = string(line)
		}
		sections[header] = append(sections[header], line...)
	}
	return sections
}

// sectionsOf keeps the parts of a patch that are about paths themselves. A path
// that is a folder on one side also matches every file inside it.
func sectionsOf(patch []byte, paths []Path) []byte {
	var headers []string
	for _, from := range paths {
		for _, to := range paths {
			headers = append(headers, sectionHeader(from, to))
		}
	}
	var kept []byte
	wanted := false
	for line := range bytes.Lines(patch) {
		if isSectionHeader(line) {
			wanted = slices.Contains(headers, string(line))
		}
		if wanted {
			kept = append(kept, line...)
		}
	}
	return kept
}
