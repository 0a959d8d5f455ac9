package guide

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"belay/backend/git"
)

// Inquiry says what must be looked at to answer a question, besides how the repository stands. With
// no field set, that is enough.
type Inquiry struct {
	// Edits is set for the uncommitted changes.
	Edits  bool
	Commit git.Hash
	Branch string
	// Keyword is to be searched for in the code, and Files to be read.
	Keyword string
	Files   []git.Path
	// Since is set for what agents have done.
	Since time.Time
}

// topics finds what each kind of question needs. prompts/steps.txt explains them.
var topics = map[string]func(*interview, context.Context) (Inquiry, error){
	"ask_overview": needs(Inquiry{}),
	"ask_advice":   (*interview).adviceAskedOf,
	"ask_edits":    needs(Inquiry{Edits: true}),
	"ask_commit":   (*interview).commitAskedOf,
	"ask_branch":   (*interview).branchAskedOf,
	"ask_code":     (*interview).codeAskedOf,
	"ask_agent":    (*interview).timeAskedOf,
}

func needs(inquiry Inquiry) func(*interview, context.Context) (Inquiry, error) {
	return func(*interview, context.Context) (Inquiry, error) { return inquiry, nil }
}

// readQuestion does without a thing that cannot be told, since the answer can still say what there is.
func (i *interview) readQuestion(ctx context.Context, topic string) (Reading, error) {
	inquiry, err := topics[topic](i, ctx)
	if errors.Is(err, ErrWhichBranch) || errors.Is(err, ErrWhichCommit) {
		err = nil
	}
	return Reading{Inquiry: &inquiry}, err
}

// adviceAskedOf looks at a branch that it names, since the advice may turn on what only that has.
func (i *interview) adviceAskedOf(context.Context) (Inquiry, error) {
	names := i.named(i.branch)
	if len(names) == 0 {
		return Inquiry{}, nil
	}
	return Inquiry{Branch: names[0]}, nil
}

func (i *interview) branchAskedOf(ctx context.Context) (Inquiry, error) {
	name, err := i.whichBranch(ctx, "Which branch do they ask about?")
	return Inquiry{Branch: name}, err
}

func (i *interview) commitAskedOf(ctx context.Context) (Inquiry, error) {
	here, err := i.recent(ctx)
	if err != nil {
		return Inquiry{}, err
	}
	elsewhere, err := i.elsewhere(ctx)
	if err != nil {
		return Inquiry{}, err
	}
	meant, err := i.whichCommits(ctx, here, elsewhere)
	if len(meant) != 1 {
		return Inquiry{}, err
	}
	return Inquiry{Commit: meant[0].ID}, err
}

func (i *interview) codeAskedOf(ctx context.Context) (inquiry Inquiry, err error) {
	if inquiry.Keyword, err = i.pick(ctx, "keyword", i.wish.Text); err != nil {
		return Inquiry{}, err
	}
	files, err := i.repo().Files(ctx)
	if err != nil {
		return Inquiry{}, err
	}
	var options choices[git.Path]
	if i.wish.Path != "" {
		options.add("this file, "+i.wish.Path.String(), i.wish.Path)
	}
	for _, path := range files {
		options.add(path.String(), path)
	}
	chosen, err := choose(ctx, i, "Which file most likely has the answer?", options, nil)
	inquiry.Files = slices.Compact([]git.Path{chosen, i.namedAmong(files)})
	return inquiry, err
}

// namedAmong returns the file whose path has most in common with the wish, if any has something.
func (i *interview) namedAmong(files []git.Path) (best git.Path) {
	var most int
	text := strings.ToLower(i.wish.Text)
	for _, path := range files {
		if score := likeness(strings.ToLower(path.String()), text); score > most {
			best = path
			most = score
		}
	}
	return best
}

func (i *interview) timeAskedOf(ctx context.Context) (Inquiry, error) {
	const day = 24 * time.Hour
	now := time.Now()
	at := func(hour int) time.Time {
		start := time.Date(now.Year(), now.Month(), now.Day(), hour, 0, 0, 0, now.Location())
		if start.After(now) {
			return start.AddDate(0, 0, -1)
		}
		return start
	}
	var options choices[time.Time]
	options.add("just now, or the last hour", now.Add(-time.Hour))
	options.add("the last few hours", now.Add(-4*time.Hour))
	options.add("since noon", at(12))
	options.add("today", at(0))
	options.add("since yesterday", at(0).AddDate(0, 0, -1))
	options.add("the last week", now.Add(-7*day))
	since, err := choose(ctx, i, "Which time do they ask about?", options, nil)
	return Inquiry{Since: cmp.Or(since, now.Add(-day))}, err
}
