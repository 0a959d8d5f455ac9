// Package guide turns what a person types into a request, for a model that cannot use tools well.
// It asks the model small questions, each with few possible answers, all of which are real. The
// model only chooses; the facts and the plan come from here.
package guide

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"belay/backend/agent/llm"
	"belay/backend/agent/tools"
	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/plan"
)

// Reasons why a wish leads nowhere.
const (
	ErrOffForm        fault.Code = "model_off_form"
	ErrNoIntent       fault.Code = "unclear_intent"
	ErrWhichBranch    fault.Code = "unclear_branch"
	ErrWhichCommit    fault.Code = "unclear_commit"
	ErrWhichPoint     fault.Code = "unclear_point"
	ErrWhichFile      fault.Code = "unclear_file"
	ErrOneAtATime     fault.Code = "one_at_a_time"
	ErrFirstCommit    fault.Code = "first_commit"
	ErrNothingChecked fault.Code = "nothing_checked"
	ErrNoName         fault.Code = "unclear_name"
	ErrNoMessage      fault.Code = "unclear_message"
)

// Guide finds out what a person wants.
type Guide struct {
	Host tools.Host
	// Ask puts one question to the model, and wants the answer in a form.
	Ask func(context.Context, []llm.Message, *jsonschema.Schema) (llm.Message, error)
	// Redact screens the repository's own words, such as a commit's subject.
	Redact func(string) string
	// DraftMessage writes a commit message for the checked changes among some files, or for all.
	DraftMessage func(context.Context, []git.Path) (string, error)
}

// Wish is what a person has typed.
type Wish struct {
	Text string
	// Earlier is the exchange before it, to which a word such as "it" may point.
	Earlier string
	// Commit and Path are what is selected, if anything.
	Commit git.Revision
	Path   git.Path
}

// Reading is one way to take a wish: as a request, an inquiry or a draft.
type Reading struct {
	Request *plan.Request
	// UnusedBranch is one that the wish names and the request leaves alone, which makes that doubtful.
	UnusedBranch string

	Inquiry *Inquiry
	// WantsDraft is set if a commit message is all that is asked for.
	WantsDraft bool
}

// Read returns the likeliest reading, and a second if the model nearly chose that.
func (g Guide) Read(ctx context.Context, wish Wish) ([]Reading, error) {
	status, err := g.Host.Repository().Status(ctx)
	if err != nil {
		return nil, err
	}
	refs, err := g.Host.Repository().RefSummaries(ctx)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(refs, func(a, b git.RefSummary) int { return cmp.Compare(b.Time, a.Time) })
	answers := &answers{given: map[string][]string{}}
	read := func() (Reading, error) {
		i := interview{
			Guide:   g,
			wish:    wish,
			status:  status,
			refs:    refs,
			answers: answers,
			branch:  status.Branch,
			head:    git.Revision(git.HeadRef),
		}
		return i.read(ctx)
	}
	first, err := read()
	if err != nil {
		return nil, err
	}
	if !answers.takeRunnerUp() {
		return []Reading{first}, nil
	}
	second, err := read()
	if err != nil || reflect.DeepEqual(first, second) {
		return []Reading{first}, ctx.Err()
	}
	return []Reading{first, second}, nil
}

// interview is one pass through the questions that a wish raises.
type interview struct {
	Guide
	wish   Wish
	status git.Status
	// refs has the newest first.
	refs    []git.RefSummary
	answers *answers

	// steps are those found so far, and branch is the one that they end on.
	steps  []plan.Request
	branch string
	// head is the commit that they end on. It is empty if that cannot be known before they run.
	head git.Revision
	// usedBranches are those that they have to do with.
	usedBranches []string
	// hasChosenFiles is set once one of them has taken only some of the changed files.
	hasChosenFiles bool
	// intents are those of all the steps.
	intents []string
	// newWords has each name or message that the wish has given so far, and what stands in for it.
	newWords []string
}

func (i *interview) repo() *git.Repository { return i.Host.Repository() }
