package gittest

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Respelling is two paths that the disk takes for one.
type Respelling struct{ Old, New string }

var (
	otherCase       = Respelling{"src/Button.tsx", "src/button.tsx"}
	otherFolderCase = Respelling{"src/button.tsx", "Src/button.tsx"}
	otherForm       = Respelling{"src/caf\u00e9.txt", "src/cafe\u0301.txt"}
)

// RespellingTest gets a repository with one commit, of a file of five lines at the old path.
type RespellingTest func(t *testing.T, repo Repo, names Respelling)

// EachRespelling runs a test for each way in which the disk of the temporary folder takes
// two paths for one. That disk must ignore case.
func EachRespelling(t *testing.T, test RespellingTest) {
	t.Helper()
	EachOtherCase(t, test)
	// On a Mac, git composes every name, so it never has the other form.
	if isOneFile(t, otherForm) && runtime.GOOS != "darwin" {
		runRespelled(t, "form", otherForm, test)
	}
}

// EachOtherCase leaves out Unicode forms. Git refuses to check out one over another, since
// unlike with case, it does not know that they are one file.
func EachOtherCase(t *testing.T, test RespellingTest) {
	t.Helper()
	if !isOneFile(t, otherCase) {
		t.Fatal("the temporary folder must be on a disk that ignores case")
	}
	runRespelled(t, "file", otherCase, test)
	runRespelled(t, "folder", otherFolderCase, test)
}

func runRespelled(t *testing.T, name string, names Respelling, test RespellingTest) {
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		repo := New(t)
		repo.Write(names.Old, "1\n2\n3\n4\n5\n")
		// Under FUSE, each spelling of a name can have an inode number of its own.
		repo.Sh("git config core.checkStat minimal; git config core.quotePath false; git add -A; git commit -qm First")
		test(t, repo, names)
	})
}

func isOneFile(t *testing.T, names Respelling) bool {
	folder := Repo{T: t, Dir: t.TempDir()}
	folder.Write(names.Old, "")
	_, err := os.Stat(filepath.Join(folder.Dir, names.New))
	return err == nil
}

// Respell stages the rename from the old path to the new. It goes by way of a third, since
// some disks refuse to rename a file to what they take for its own name.
func (r Repo) Respell(names Respelling) {
	r.T.Helper()
	r.Sh(fmt.Sprintf(`git mv %s between; rmdir $(dirname %[1]s) 2>/dev/null || true
		mkdir -p $(dirname %s); git mv between %[2]s`, names.Old, names.New))
}

// TrackBoth commits the new path beside the old one, with the one line "twin", as on a disk
// that tells them apart. The file stays the old path's.
func (r Repo) TrackBoth(names Respelling) {
	r.T.Helper()
	r.Sh(fmt.Sprintf(`git update-index --add --cacheinfo 100644,$(echo twin | git hash-object -w --stdin),%s
		git commit -qm Twin`, names.New))
}

// ExpectOnlyFile fails the test unless the worktree has one file, with this spelling and content.
func (r Repo) ExpectOnlyFile(path, content string) {
	r.T.Helper()
	r.Expect("find . -name .git -prune -o -type f -print -exec cat {} +", "./"+path+"\n"+content)
}
