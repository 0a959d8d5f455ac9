package compare_test

import (
	"testing"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/view/compare"
	"belay/backend/view/diff"
)

func ofLastCommit(repo gittest.Repo, path git.Path, asStored bool) compare.Result {
	repo.T.Helper()
	return gittest.Must(compare.Files(repo.T.Context(), repo.Open(), compare.Request{
		File:     git.Change{Path: path, Kind: git.Modified},
		From:     git.Hash(repo.Sh("git rev-parse HEAD~")),
		To:       git.Hash(repo.Sh("git rev-parse HEAD")),
		AsStored: asStored,
	}))
}

func TestAFileIsShownThroughItsTextconv(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Sh(`echo '*.gz diff=zipped' >.gitattributes; git config diff.zipped.textconv zcat; git config diff.zipped.cachetextconv true
		for word in old new; do echo $word | gzip >f.gz; git add -A; git commit -qm $word; done`)
	shown := ofLastCommit(repo, "f.gz", false)
	if shown.Driver != "zipped" || shown.Diff.Hunks[0].Lines[1].Text != "new" || shown.Diff.Versions != "" {
		t.Errorf("got %+v", shown)
	}
	repo.Expect("git for-each-ref refs/notes", "")

	asked := ofLastCommit(repo, "f.gz", true)
	repo.Sh("git config diff.zipped.textconv false")
	if failed := ofLastCommit(repo, "f.gz", false); !asked.Diff.Binary || !failed.Diff.Binary {
		t.Errorf("got %+v and %+v", asked, failed)
	}
}

func TestAnLFSImageIsShownIfItHasBeenDownloaded(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Sh(`for word in old newer; do
			id=$(printf $word | sha256sum | cut -c1-64); folder=.git/lfs/objects/${id:0:2}/${id:2:2}
			mkdir -p $folder; printf $word >$folder/$id
			printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %d\n' $id ${#word} >logo.png
			git add -A; git commit -qm $word
		done`)
	want := compare.Images{Old: diff.ImageURL("logo.png", []byte("old")), New: diff.ImageURL("logo.png", []byte("newer"))}
	if got := ofLastCommit(repo, "logo.png", false).Images; got == nil || *got != want {
		t.Errorf("got %+v", got)
	}
	repo.Sh("rm -r .git/lfs")
	if got := ofLastCommit(repo, "logo.png", false); got.Images != nil || got.Diff.Pointer == nil {
		t.Errorf("got %+v", got)
	}
}

func TestASubmodulesMoveListsItsCommits(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Sh(`git init -q lib
		for subject in One Two; do
			git -C lib -c user.name=A -c user.email=a@example.com commit -q --allow-empty -m $subject; git add lib 2>/dev/null; git commit -qm $subject
		done`)
	if got := ofLastCommit(repo, "lib", false).Submodule; got == nil || len(got.Added) != 1 || got.Added[0].Subject != "Two" || len(got.Removed) > 0 {
		t.Errorf("got %+v", got)
	}
	repo.Sh("rm -rf lib/.git")
	if got := ofLastCommit(repo, "lib", false).Submodule; got != nil {
		t.Errorf("got %+v for one that is not cloned", got)
	}
}
