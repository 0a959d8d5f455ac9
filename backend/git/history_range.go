package git

import (
	"cmp"
	"context"
	"strings"

	"belay/backend/fault"
)

// ResolveRange reads "a..b" and "a...b" as `git diff` does: the second starts where the two
// part. from is empty for a single revision.
func (r *HistoryReader) ResolveRange(ctx context.Context, typed string) (from, to Hash, err error) {
	older, newer, isFromFork := SplitRange(typed)
	if to, err = r.objects.Resolve(ctx, newer); err != nil || older == "" {
		return "", to, err
	}
	if from, err = r.objects.Resolve(ctx, older); err != nil || !isFromFork {
		return from, to, err
	}
	if from, err = r.MergeBase(ctx, from, to); err == nil && from == "" {
		err = ErrNoMergeBase.With("branch", newer, "other", older)
	}
	return from, to, err
}

// ErrNoMergeBase means that two commits have no history in common.
const ErrNoMergeBase fault.Code = "unrelated_histories"

// SplitRange takes a side that is left out for HEAD. older is empty for a single revision.
func SplitRange(typed string) (older, newer Revision, isFromFork bool) {
	left, right, isRange := strings.Cut(strings.TrimSpace(typed), "..")
	if !isRange {
		return "", Revision(left), false
	}
	right, isFromFork = strings.CutPrefix(right, ".")
	return cmp.Or(Revision(left), "HEAD"), cmp.Or(Revision(right), "HEAD"), isFromFork
}
