package review

import (
	"context"
	"regexp"

	"belay/backend/git"
)

// generatedName matches lock files, bundles and the output of usual generators.
var generatedName = regexp.MustCompile(`(^|/)(go\.sum|go\.work\.sum|package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|` +
	`packages\.lock\.json|Package\.resolved)$|\.(lock|min\.js|min\.css|js\.map|css\.map|pb\.go|g\.dart|designer\.cs)$|` +
	`(_pb2\.py|[._]generated\.\w+)$`)

// markGenerated goes by the attribute that forges read, and where that says nothing, by the name.
func markGenerated(ctx context.Context, repo *git.Repository, files []File) error {
	if len(files) == 0 {
		return nil
	}
	paths := make([]git.Path, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	said, err := repo.Switches(ctx, paths, "linguist-generated")
	for i, path := range paths {
		isGenerated, isSaid := said[path]
		files[i].Generated = isGenerated || !isSaid && generatedName.MatchString(string(path))
	}
	return err
}
