// Package mirror is the user's folder of second homes, one for each project's store. It
// outlasts `rm -rf` of a project.
//
// A second home is laid out as an empty repository with a store, so all that reads a store
// can read it. A project is known by an id in its own store, and not by its path. So one that
// moves stays the same, and a new clone in its place is another.
package mirror

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"belay/backend/git"
	"belay/backend/git/vault"
	"belay/backend/platform/sharing"
	"belay/backend/recovery/author"
	"belay/backend/recovery/internal/storage"
)

const projectVersion = 1

// Project is a repository that has a second home.
type Project struct {
	Version int `json:"version"`
	// Path is the folder of its main worktree, or of the repository if it is bare.
	Path      git.Path `json:"path"`
	CommonDir git.Path `json:"commonDir"`
	// IsPartial is set if some of its history did not fit.
	IsPartial   bool `json:"partial,omitempty"`
	HasReftable bool `json:"reftable,omitempty"`
	// Deletion is set once it has been seen to be missing.
	Deletion *Deletion `json:"deletion,omitempty"`

	dir string
}

// Deletion is what is known of how a project went.
type Deletion struct {
	Noticed time.Time     `json:"noticed" ts_type:"string"`
	Agent   *author.Agent `json:"agent,omitempty"`
	// Dismissed is set once the user has been told.
	Dismissed bool `json:"dismissed,omitempty"`
}

// ID is the project's own, wherever it is.
func (p Project) ID() string { return filepath.Base(p.dir) }

// Dir is the folder of the empty repository.
func (p Project) Dir() string { return p.dir }

// StoreDir is the second home itself.
func (p Project) StoreDir() string { return filepath.Join(p.dir, ".git", "belay") }

// Vault has the objects.
func (p Project) Vault(format git.ObjectFormat) *vault.Vault {
	return vault.At(filepath.Join(p.StoreDir(), "vault.git"), format)
}

// IsMissing reports whether the project is no longer where it was last saved.
func (p Project) IsMissing() bool {
	return !git.IsGitDir(string(p.CommonDir)) || readID(string(p.CommonDir)) != p.ID()
}

// newestPoint is the name of its file, and empty if there is none.
func (p Project) newestPoint() (name string) {
	files, _ := os.ReadDir(filepath.Join(p.StoreDir(), "points")) // it is made with the first
	for _, file := range files {
		if strings.HasSuffix(file.Name(), ".json") && !strings.HasPrefix(file.Name(), ".") {
			name = file.Name()
		}
	}
	return name
}

// Write replaces the record.
func (p Project) Write() error {
	p.Version = projectVersion
	return storage.WriteRecord(recordFile(p.dir), p)
}

func recordFile(dir string) string { return filepath.Join(dir, "project.json") }

func readProject(dir string) (Project, error) {
	project, err := storage.ReadRecord[Project](recordFile(dir), projectVersion)
	project.dir = dir
	return project, err
}

func idFile(commonDir string) string { return filepath.Join(commonDir, "belay", "project") }

// readID is empty if a repository has none.
func readID(commonDir string) string {
	content, _ := sharing.ReadFile(idFile(commonDir))
	if id := strings.TrimSpace(string(content)); idPattern.MatchString(id) {
		return id
	}
	return ""
}
