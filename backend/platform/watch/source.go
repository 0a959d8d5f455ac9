package watch

// source is one system's way to tell of changes to files. Each system's file has an
// openSource, which takes the function to report to.
type source interface {
	// cover makes events come for all that is in scope, and perhaps for more. It is called
	// again whenever the folders in scope may have changed.
	cover(scope) error
	// close returns once no more events will be reported.
	close()
}

// reporter takes a source's events, from any goroutine. It never waits for the source or
// for a listener, so the system's own queue is always being drained.
type reporter func(event)

// event is one thing that a source has seen.
type event struct {
	kind eventKind
	// path is absolute, and spelled as the scope spells its roots.
	path string
}

type eventKind int

const (
	// edited means that a path's content has changed.
	edited eventKind = iota
	// touched means that only a path's permissions or times have.
	touched
	// moved means that a path was made, removed or renamed.
	moved
	// overflowed means that events were dropped, so anything may have changed.
	overflowed
	// aged means that the scope was read long ago. It comes from a clock, and from no source.
	aged
	// ended means that the source no longer covers all that it did.
	ended
)
