package git

// Candidate is the tree that a commit of some changes would have.
type Candidate struct {
	// Repo can read Tree, until Close.
	Repo       *Repository
	Close      func()
	Head, Tree Hash
	// Paths are those of the changes.
	Paths []Path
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
