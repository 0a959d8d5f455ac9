package history

import (
	"belay/backend/git"
	"belay/backend/view/graph"
)

// Row is one commit as a list shows it.
type Row struct {
	ID      git.Hash `json:"id"`
	Subject string   `json:"subject"`
	Author  string   `json:"author"`
	Email   string   `json:"email"`
	// Agent is the one that wrote the commit or helped to, as far as the commit says.
	Agent string `json:"agent,omitempty"`
	// Time is in seconds since the Unix epoch.
	Time   int64     `json:"time"`
	IsHead bool      `json:"isHead"`
	Labels []Label   `json:"labels"`
	Graph  graph.Row `json:"graph"`
}

// Label is a ref that points at a row.
type Label struct {
	Name string      `json:"name"`
	Kind git.RefKind `json:"kind"`
}

// Decorations says which refs point at which commits.
type Decorations struct {
	head   git.Hash
	labels map[git.Hash][]Label
}

// Decorate labels commits with refs. The current branch comes first on its
// commit, and is placed where head says, wherever refs has it.
func Decorate(head git.Head, refs []git.Ref) Decorations {
	d := Decorations{head: head.Commit, labels: map[git.Hash][]Label{}}
	if head.Branch != "" {
		d.labels[head.Commit] = []Label{{Name: head.Branch.Short(), Kind: git.Branch}}
	}
	for _, ref := range refs {
		if ref.Name != head.Branch {
			d.labels[ref.Commit] = append(d.labels[ref.Commit], Label{Name: ref.Name.Short(), Kind: ref.Name.Kind()})
		}
	}
	return d
}

// Row describes a commit that has been placed in a graph.
func (d Decorations) Row(commit git.Commit, place graph.Row) Row {
	return Row{
		ID:      commit.ID,
		Subject: commit.Subject,
		Author:  commit.Author,
		Email:   commit.Email,
		Agent:   agentOf(commit),
		Time:    commit.Time,
		IsHead:  commit.ID == d.head,
		Labels:  append([]Label{}, d.labels[commit.ID]...),
		Graph:   place,
	}
}
