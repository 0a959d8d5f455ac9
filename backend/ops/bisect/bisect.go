// Package bisect holds the operations of a search for the commit that broke something.
package bisect

import (
	"cmp"
	"context"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/write"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/state"
)

// Reasons to refuse a step of a bisect.
const (
	ErrNotBisecting fault.Code = "not_bisecting"
	ErrBadVerdict   fault.Code = "bad_verdict"
	ErrBadIsBelow   fault.Code = "bad_below_good"
)

const (
	titleBad  message.Key = "title.bisect_bad"
	titleGood message.Key = "title.bisect_good"
	titleSkip message.Key = "title.bisect_skip"
	titleEnd  message.Key = "title.bisect_end"

	noteNext message.Key = "note.bisect_next"
)

// Mark says whether a commit is good or bad, and checks out the next one to test. It begins a
// bisect if there is none.
var Mark = ops.Declare(ops.Declaration{Action: "bisect_mark"}, prepareMark)

// MarkArgs are those of [Mark].
type MarkArgs struct {
	Target  string `json:"target" help:"the commit, by default HEAD"`
	Verdict string `json:"verdict" help:"good, bad or skip"`
}

func prepareMark(ctx context.Context, s *state.State, args MarkArgs) (*ops.Prepared, error) {
	marked, err := s.ResolveForMove(ctx, cmp.Or(args.Target, string(git.HeadRef)))
	if err != nil {
		return nil, err
	}
	before, err := s.Repo.Bisect(ctx)
	if err != nil {
		return nil, err
	}
	isNew := before == nil
	if isNew {
		before = new(git.NewBisect(s.Head))
	}
	after := without(*before, marked.ID)
	var term string
	var title message.Message
	switch args.Verdict {
	case "bad":
		term = after.BadTerm
		title = titleBad.With("subject", marked.Subject)
		after.Bad = marked.ID
	case "good":
		term = after.GoodTerm
		title = titleGood.With("subject", marked.Subject)
		after.Good = append(after.Good, marked.ID)
	case git.SkipTerm:
		term = git.SkipTerm
		title = titleSkip.With("subject", marked.Subject)
		after.Skipped = append(after.Skipped, marked.ID)
	default:
		return nil, ErrBadVerdict.With("verdict", args.Verdict)
	}

	next, err := nextHead(ctx, s, after)
	if err != nil {
		return nil, err
	}
	p, err := switching(ctx, s, next, title, func(ctx context.Context, w *write.Writer) error {
		if isNew {
			if err := w.StartBisect(after); err != nil {
				return err
			}
		}
		if err := w.UpdateRefs(ctx, "bisect", updates(*before, after)); err != nil {
			return err
		}
		return w.LogBisect(term, marked.ID)
	})
	if err != nil {
		return nil, err
	}
	p.Preview.Target = marked.ID
	p.Pin(string(marked.ID))
	p.Also = before
	return p, describeNext(ctx, s, p)
}

// without takes back an earlier mark of a commit.
func without(b git.Bisect, id git.Hash) git.Bisect {
	isIt := func(other git.Hash) bool { return other == id }
	b.Good = slices.DeleteFunc(slices.Clone(b.Good), isIt)
	b.Skipped = slices.DeleteFunc(slices.Clone(b.Skipped), isIt)
	if b.Bad == id {
		b.Bad = ""
	}
	return b
}

// nextHead stays where it is if there is nothing to test.
func nextHead(ctx context.Context, s *state.State, b git.Bisect) (git.Head, error) {
	suspects, err := s.Repo.Suspects(ctx, b)
	switch {
	case err != nil:
		return git.Head{}, err
	case suspects.Count == 0 && b.Bad != "" && len(b.Good) > 0:
		return git.Head{}, ErrBadIsBelow
	case suspects.Next == "":
		return s.Head, nil
	}
	return git.Head{Commit: suspects.Next}, nil
}

func describeNext(ctx context.Context, s *state.State, p *ops.Prepared) error {
	if p.Head == s.Head {
		return nil
	}
	next, err := s.Scratch.Commit(ctx, git.Revision(p.Head.Commit))
	p.Preview.Note(noteNext.With("subject", next.Subject))
	return err
}

// End forgets a bisect, and returns to where it began.
var End = ops.Declare(ops.Declaration{Action: "bisect_end"}, prepareEnd)

func prepareEnd(ctx context.Context, s *state.State, _ ops.NoArgs) (*ops.Prepared, error) {
	if err := s.CheckIdle(); err != nil {
		return nil, err
	}
	before, err := s.Repo.Bisect(ctx)
	if err != nil {
		return nil, err
	}
	if before == nil {
		return nil, ErrNotBisecting
	}
	start := s.Head // for when its branch has been deleted since
	if ref := s.Refs.Find(git.BranchRef(string(before.Start))); ref.Name != "" {
		start = git.Head{Branch: ref.Name, Commit: ref.Commit}
	} else if found, err := s.Resolve(ctx, string(before.Start)); err == nil {
		start = git.Head{Commit: found.ID}
	}
	if err := s.CheckFree(ctx, start.Branch); err != nil {
		return nil, err
	}

	p, err := switching(ctx, s, start, titleEnd.With(), func(ctx context.Context, w *write.Writer) error {
		if err := w.UpdateRefs(ctx, "bisect", updates(*before, git.Bisect{})); err != nil {
			return err
		}
		return w.EndBisect()
	})
	if err == nil {
		p.Also = before
	}
	return p, err
}

// switching checks out a head, with uncommitted work, and then changes the bisect's record.
func switching(ctx context.Context, s *state.State, to git.Head, title message.Message, record ops.Run) (*ops.Prepared, error) {
	p, err := ops.BeginSwitch(ctx, s, to)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = title
	p.Run = record
	if to == s.Head {
		return p, nil
	}
	transition, err := ops.Directly(ctx, s, write.Switch(to, false), to.Commit)
	if err != nil {
		return nil, err
	}
	return p, p.AddTransition(ctx, transition)
}

func updates(before, after git.Bisect) (all []write.RefUpdate) {
	from := before.Marks()
	to := after.Marks()
	for name, id := range from {
		all = append(all, write.RefUpdate{Name: name, From: id, To: to[name]})
	}
	for name, id := range to {
		if from[name] == "" {
			all = append(all, write.RefUpdate{Name: name, To: id})
		}
	}
	return all
}
