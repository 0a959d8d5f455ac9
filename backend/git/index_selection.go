package git

// Selection is what one commit takes.
type Selection struct {
	// Entries are set first, to leave out what is staged but was not chosen.
	Entries Index
	// Files are then staged as they are on disk, or removed if they are gone.
	Files []Path
}

// Add makes a selection take the whole of a change.
func (s *Selection) Add(change Change) {
	for _, touched := range change.Paths() {
		if touched == change.Path && change.Kind != Deleted {
			s.Files = append(s.Files, touched)
		} else {
			s.Entries[touched] = nil
		}
	}
}

// Candidate is the tree that a commit of some changes would have.
type Candidate struct {
	// Repo can read Tree, until Close.
	Repo  *Repository
	Close func()
	Head  Hash
	Tree  Hash
	// Paths are those of the changes.
	Paths []Path
	Lines []Lines
}

// Lines are some of one uncommitted file's changed lines.
type Lines struct {
	Path Path `json:"path"`
	// Versions names the two versions of the diff that they were picked from.
	Versions string `json:"versions"`
	// Removed are numbers in the old version, and Added in the new.
	Removed []int `json:"removed"`
	Added   []int `json:"added"`
}
