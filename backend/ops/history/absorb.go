package history

import (
	"context"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/message"
	"belay/backend/ops"
	"belay/backend/ops/commit"
	"belay/backend/ops/pathlist"
	"belay/backend/ops/state"
	"belay/backend/plan"
	"belay/backend/view/branches"
	"belay/backend/view/compare"
	"belay/backend/view/diff"
)

// ErrNothingToAbsorb means that no changed line was last touched by one of the branch's own commits.
const ErrNothingToAbsorb fault.Code = "nothing_to_absorb"

const (
	titleAbsorb     message.Key = "title.absorb"
	titleAbsorbLast message.Key = "title.absorb_last"

	noteAbsorbed   message.Key = "note.absorbed"
	noteUnabsorbed message.Key = "note.unabsorbed"
)

const absorbAction plan.Action = "absorb"

// Absorb puts each uncommitted hunk into the commit that last touched its lines, among those
// that the main branch lacks. It is a plan of two steps: a commit of those hunks, hooks and
// all, and then [AbsorbLast].
var Absorb = ops.Declare(ops.Declaration{Action: absorbAction}, prepareAbsorb)

// AbsorbArgs are those of [Absorb].
type AbsorbArgs struct {
	Paths []git.Path  `json:"paths" arg:"limits" help:"the files, by default all that are modified"`
	Lines []git.Lines `json:"lines" arg:"limits,user" help:"single lines of some of the files"`
	Carrying
}

func prepareAbsorb(ctx context.Context, s *state.State, args AbsorbArgs) (*ops.Prepared, error) {
	head, err := s.ResolveForMove(ctx, string(git.HeadRef))
	if err != nil {
		return nil, err
	}
	commits, err := ownCommits(ctx, s, head.ID)
	if err != nil {
		return nil, err
	}
	files, others, err := traceUncommitted(ctx, s, commits, args)
	if err != nil {
		return nil, err
	}
	var content commit.Content
	oldest := len(commits)
	for _, file := range files {
		lines := git.Lines{Path: file.path, Versions: file.script.Versions}
		for _, edit := range file.absorbed() {
			lines.Removed = append(lines.Removed, edit.Old.Numbers()...)
			lines.Added = append(lines.Added, edit.New.Numbers()...)
			oldest = min(oldest, edit.into)
		}
		content.Paths = append(content.Paths, file.path)
		content.Lines = append(content.Lines, lines)
	}
	if len(files) == 0 {
		return nil, ErrNothingToAbsorb
	}

	p, err := ops.Compose(ctx, s,
		commit.Commit.Request(commit.Args{Message: "fixup! " + commits[oldest].Subject, Content: content}),
		AbsorbLast.Request(ops.NoArgs{}),
	)
	if err != nil {
		return nil, err
	}
	p.Preview.Title = titleAbsorb.With("branch", s.BranchName())
	p.Preview.Added = 0
	p.Preview.Messages = nil
	if len(others) > 0 {
		p.Preview.Note(pathlist.Sentence(noteUnabsorbed, others))
	}
	again := ops.NewRequest(absorbAction, AbsorbArgs{Paths: args.Paths, Lines: args.Lines, Carrying: alone})
	return args.carry(ctx, s, p, again, unshifted(commits[oldest:]))
}

// traceUncommitted returns the files that have something to absorb, and the paths that also,
// or only, have other changes.
func traceUncommitted(ctx context.Context, s *state.State, commits []git.Commit, args AbsorbArgs) (files []tracedFile, others []git.Path, _ error) {
	status, err := s.Status(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, path := range args.Paths {
		if _, err := status.Find(path); err != nil {
			return nil, nil, err
		}
	}
	touched, err := s.Scratch.ChangedEntries(ctx, commits[0].FirstParent(), s.Head.Commit)
	if err != nil {
		return nil, nil, err
	}

	for _, change := range status.Changes {
		if len(args.Paths) > 0 && !slices.Contains(args.Paths, change.Path) {
			continue
		}
		var file tracedFile
		if change.Kind == git.Modified && touched[change.Path].IsFile() {
			if file, err = trace(ctx, s, commits, git.PatchRequest{File: change, From: s.Head.Commit}); err != nil {
				return nil, nil, err
			}
		}
		if err := file.keepTo(args.Lines); err != nil {
			return nil, nil, err
		}
		count := len(file.absorbed())
		if count > 0 {
			files = append(files, file)
		}
		if count == 0 || count < len(file.edits) {
			others = append(others, change.Path)
		}
	}
	return files, others, nil
}

// keepTo leaves alone each edit of which a line was not picked, if some of the file's were.
func (f tracedFile) keepTo(picked []git.Lines) error {
	i := slices.IndexFunc(picked, func(lines git.Lines) bool { return lines.Path == f.path })
	if i < 0 {
		return nil
	}
	if picked[i].Versions != f.script.Versions {
		return compare.ErrLinesMoved.With("path", f.path)
	}
	hasAll := func(numbers []int, span diff.LineRange) bool {
		return !slices.ContainsFunc(span.Numbers(), func(number int) bool { return !slices.Contains(numbers, number) })
	}
	for j, edit := range f.edits {
		if !hasAll(picked[i].Removed, edit.Old) || !hasAll(picked[i].Added, edit.New) {
			f.edits[j].into = -1
		}
	}
	return nil
}

// ownCommits lists those up to a tip that can take more, the oldest first: the ones above the last
// merge that the main branch lacks. On the main branch itself, they are the ones not yet pushed.
func ownCommits(ctx context.Context, s *state.State, tip git.Hash) ([]git.Commit, error) {
	trunk, err := s.Trunk(ctx)
	if err != nil {
		return nil, err
	}
	span := git.Range{Include: []git.Hash{tip}, Exclude: trunk.Tips()}
	if trunk.Local.Name == s.Head.Branch {
		span.Exclude = []git.Hash{trunk.Upstream.Commit}
	}
	graph, err := branches.ReadGraph(ctx, s.Scratch.Repository, span)
	if err != nil {
		return nil, err
	}
	var ids []git.Hash
	for id := range graph.Line(tip) {
		if graph.IsMerge(id) || len(ids) == maxRewritten {
			break
		}
		ids = append(ids, id)
	}
	if len(ids) == 0 {
		return nil, ErrNothingToAbsorb
	}
	slices.Reverse(ids)
	return s.Scratch.Commits(ctx, ids...)
}
