package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"belay/backend/git/internal/run"
)

// Merged is the result of a merge that touched no file.
type Merged struct {
	// Tree has conflict markers in it if there are conflicts.
	Tree Hash
	// Conflicts holds the stages of each path that conflicts.
	Conflicts Index
	sides     []Hash
}

// ConflictedPaths lists the conflicts under their own names. When a file and a
// folder collide, git adds the name of a side to the file's.
func (m Merged) ConflictedPaths() []Path {
	paths := append([]Path{}, m.Conflicts.Paths()...)
	for i := range paths {
		for _, side := range m.sides {
			paths[i] = Path(strings.TrimSuffix(string(paths[i]), "~"+string(side)))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// MergeCommits merges as `git merge` does.
func (s *Scratch) MergeCommits(ctx context.Context, ours, theirs Hash, config ...string) (Merged, error) {
	out, err := s.git.Run(ctx, run.Command{
		Name:     "merge-tree",
		Config:   slices.Concat(s.mergeConfig, config),
		Accept:   []int{1},
		Flags:    []string{"--write-tree", "-z", "--no-messages", "--allow-unrelated-histories"},
		Operands: []string{string(ours), string(theirs)},
	})
	if err != nil {
		return Merged{}, err
	}
	records := out.Records("\x00")
	if len(records) == 0 {
		return Merged{}, ErrFailed.With("command", "merge-tree").Detailed(out.Stderr)
	}
	merged := Merged{Tree: Hash(records[0]), Conflicts: Index{}, sides: []Hash{ours, theirs}}
	for _, record := range records[1:] {
		header, path, _ := strings.Cut(record, "\t")
		var entry IndexEntry
		if _, err := fmt.Sscan(header, &entry.Mode, &entry.ID, &entry.Stage); err != nil {
			return Merged{}, fmt.Errorf("git merge-tree: unexpected record %q", record)
		}
		merged.Conflicts[Path(path)] = append(merged.Conflicts[Path(path)], entry)
	}
	return merged, nil
}

// MergeTrees applies the change from base to theirs on top of ours, as a
// cherry-pick does. Git 2.39 cannot be given a base, so stand-in commits imply it.
func (s *Scratch) MergeTrees(ctx context.Context, base, ours, theirs Hash, config ...string) (Merged, error) {
	switch base {
	case theirs:
		return Merged{Tree: ours}, nil
	case ours:
		return Merged{Tree: theirs}, nil
	}
	parent, err := s.CommitTree(base, "base")
	if err != nil {
		return Merged{}, err
	}
	ourCommit, err := s.CommitTree(ours, "ours", parent)
	if err != nil {
		return Merged{}, err
	}
	theirCommit, err := s.CommitTree(theirs, "theirs", parent)
	if err != nil {
		return Merged{}, err
	}
	return s.MergeCommits(ctx, ourCommit, theirCommit, config...)
}

const (
	skippedDriverMark = "driver-skipped"
	// standInDriver leaves that mark in the scratch's folder, and merges as plain text.
	standInDriver = `: >"$GIT_OBJECT_DIRECTORY/` + skippedDriverMark + `"; git merge-file %A %O %B`
)

// SkipMergeDrivers makes merges start none of the programs that the config names.
func (s *Scratch) SkipMergeDrivers(ctx context.Context) error {
	drivers, err := s.Config(ctx, `^merge\..+\.driver$`)
	for _, driver := range drivers {
		s.mergeConfig = append(s.mergeConfig, string(driver.Key)+"="+standInDriver)
	}
	return err
}

// SkippedMergeDriver reports whether a merge has needed one of those programs.
func (s *Scratch) SkippedMergeDriver() bool {
	return exists(filepath.Join(s.objects, skippedDriverMark))
}

// MergeText merges two versions of a file as they are, with no filter. It reports
// false if they conflict, or are not text.
func (s *Scratch) MergeText(ctx context.Context, ours, base, theirs []byte) (merged []byte, isClean bool, err error) {
	return s.mergeFile(ctx, ours, base, theirs)
}

// MergeTextFavoringOurs merges two versions of a file as they are, and takes ours
// wherever they conflict. If they are not text, it takes ours whole.
func (s *Scratch) MergeTextFavoringOurs(ctx context.Context, ours, base, theirs []byte) ([]byte, error) {
	merged, isText, err := s.mergeFile(ctx, ours, base, theirs, "--ours")
	if !isText {
		return ours, err
	}
	return merged, err
}

func (s *Scratch) mergeFile(ctx context.Context, ours, base, theirs []byte, flags ...string) (merged []byte, isClean bool, err error) {
	var files []string
	for i, version := range [][]byte{ours, base, theirs} {
		file := filepath.Join(s.dir, "version-"+strconv.Itoa(i))
		if err := os.WriteFile(file, version, 0o600); err != nil {
			return nil, false, err
		}
		files = append(files, file)
	}
	out, err := s.git.Run(ctx, run.Command{
		Name:     "merge-file",
		Flags:    append(flags, "--stdout", "--quiet"),
		Operands: files,
	})
	// Git exits with the number of conflicts, up to 127. With 128 it has failed.
	hasConflicts := out.ExitCode > 0 && out.ExitCode < 128
	isBinary := out.ExitCode == 255
	if hasConflicts || isBinary {
		return nil, false, ctx.Err()
	}
	return out.Stdout, err == nil, err
}
