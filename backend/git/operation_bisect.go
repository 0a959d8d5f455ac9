package git

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"belay/backend/git/internal/run"
)

// BisectRefs is the folder of the refs that mark a bisect's commits. Each worktree has its own.
const BisectRefs = "refs/bisect/"

// Bisect is a search for the commit that broke something.
type Bisect struct {
	// Start is the short name of the branch that it began on, or a commit.
	Start RawText `json:"start"`
	// BadTerm and GoodTerm are "bad" and "good", unless it was begun with others.
	BadTerm  string `json:"badTerm"`
	GoodTerm string `json:"goodTerm"`
	Bad      Hash   `json:"bad"`
	Good     []Hash `json:"good"`
	Skipped  []Hash `json:"skipped"`
}

// NewBisect is one that has no marks yet.
func NewBisect(start Head) Bisect {
	name := strings.TrimPrefix(string(start.Branch), string(BranchRef("")))
	return Bisect{Start: RawText(cmp.Or(name, string(start.Commit))), BadTerm: "bad", GoodTerm: "good"}
}

// IsBisecting starts no git.
func (l Layout) IsBisecting() bool { return l.state().has("BISECT_START") }

// Bisect returns nil if the worktree is in none.
func (r *OperationReader) Bisect(ctx context.Context) (*Bisect, error) {
	start := strings.TrimSpace(r.state.read("BISECT_START"))
	if start == "" {
		return nil, nil
	}
	bisect := NewBisect(Head{Commit: Hash(start)})
	if terms := strings.Fields(r.state.read("BISECT_TERMS")); len(terms) == 2 {
		bisect.BadTerm = terms[0]
		bisect.GoodTerm = terms[1]
	}
	marks, err := r.refs.listRefs(ctx, []string{BisectRefs})
	for name, id := range marks.IDs {
		switch name {
		case bisect.RefFor(bisect.BadTerm, id):
			bisect.Bad = id
		case bisect.RefFor(bisect.GoodTerm, id):
			bisect.Good = append(bisect.Good, id)
		default:
			bisect.Skipped = append(bisect.Skipped, id)
		}
	}
	slices.Sort(bisect.Good)
	slices.Sort(bisect.Skipped)
	return &bisect, err
}

// SkipTerm marks a commit that cannot be tested.
const SkipTerm = "skip"

// RefFor is the ref that marks a commit with a term.
func (b Bisect) RefFor(term string, commit Hash) RefName {
	if term == b.BadTerm {
		return RefName(BisectRefs + term)
	}
	return RefName(BisectRefs + term + "-" + string(commit))
}

// Marks returns all of its refs.
func (b Bisect) Marks() map[RefName]Hash {
	marks := map[RefName]Hash{}
	if b.Bad != "" {
		marks[b.RefFor(b.BadTerm, b.Bad)] = b.Bad
	}
	for _, id := range b.Good {
		marks[b.RefFor(b.GoodTerm, id)] = id
	}
	for _, id := range b.Skipped {
		marks[b.RefFor(SkipTerm, id)] = id
	}
	return marks
}

// Suspects are the commits that may be a bisect's first bad one.
type Suspects struct {
	// Count is zero until the bisect has both a good and a bad commit.
	Count int `json:"count"`
	// Next is the one to test. It is empty once no test can tell more.
	Next Hash `json:"next"`
}

// Suspects chooses the commit that halves them best.
func (r *HistoryReader) Suspects(ctx context.Context, b Bisect) (Suspects, error) {
	if b.Bad == "" || len(b.Good) == 0 {
		return Suspects{}, nil
	}
	out, err := r.git.Run(ctx, run.Command{
		Name:  "rev-list",
		Flags: []string{"--bisect-all", "--stdin"},
		Stdin: Range{Include: []Hash{b.Bad}, Exclude: b.Good}.input(),
	})
	lines := out.Records("\n")
	if err != nil || len(lines) == 0 {
		return Suspects{}, err
	}
	// A good commit on another line says nothing of the place where the two part.
	base, err := r.MergeBaseWithAny(ctx, b.Bad, b.Good)
	if err != nil {
		return Suspects{}, err
	}
	if base != "" && !slices.Contains(b.Good, base) && !slices.Contains(b.Skipped, base) {
		return Suspects{Count: len(lines) + 1, Next: base}, nil
	}
	for _, line := range lines {
		id, _, _ := strings.Cut(line, " ")
		if Hash(id) != b.Bad && !slices.Contains(b.Skipped, Hash(id)) {
			return Suspects{Count: len(lines), Next: Hash(id)}, nil
		}
	}
	return Suspects{Count: len(lines)}, nil
}
