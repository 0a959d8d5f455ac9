package workspace

import (
	"context"
	"sync"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/ops"
	"belay/backend/plan"
)

// ErrPreviewOutdated means that the state which a preview described is gone.
const ErrPreviewOutdated fault.Code = "preview_outdated"

// lastPreview keeps the objects of one preview, for its diffs.
type lastPreview struct {
	mu       sync.Mutex
	prepared *ops.Prepared
	closed   bool
}

func (l *lastPreview) keep(prepared *ops.Prepared) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.closed {
		l.prepared, prepared = prepared, l.prepared
	}
	if prepared != nil {
		prepared.Close()
	}
}

func (l *lastPreview) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.prepared != nil {
		l.prepared.Close()
	}
	l.prepared = nil
	l.closed = true
}

func (l *lastPreview) patch(ctx context.Context, fingerprint string, file git.Change) (patch []byte, isKept bool, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.prepared == nil {
		return nil, false, nil
	}
	shown := l.prepared.Find(fingerprint)
	if shown == nil {
		return nil, false, nil
	}
	patch, err = shown.Patch(ctx, file)
	return patch, true, err
}

// Patch compares one file before and after the preview that has this fingerprint, which
// is the request's own or that of one of its steps.
func (p *Pipeline) Patch(ctx context.Context, origin plan.Origin, req plan.Request, fingerprint string, file git.Change) ([]byte, error) {
	if patch, isKept, err := p.last.patch(ctx, fingerprint, file); isKept {
		return patch, err
	}
	prepared, _, err := p.prepareAnywhere(ctx, origin, &req)
	if err != nil {
		return nil, err
	}
	defer p.last.keep(prepared)
	shown := prepared.Find(fingerprint)
	if shown == nil {
		return nil, ErrPreviewOutdated
	}
	return shown.Patch(ctx, file)
}
