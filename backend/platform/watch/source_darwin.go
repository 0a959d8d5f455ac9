package watch

import (
	"errors"
	"path/filepath"
	"strings"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// errNoStream is all that FSEvents says of a failure.
var errNoStream = errors.New("FSEvents cannot watch this folder")

// streams has the *stream of each FSEventStreamRef that is running.
var streams sync.Map

// stream is one root that FSEvents watches.
type stream struct {
	root string
	// depth is how many names the root's real path has.
	depth  int
	report reporter
}

func watchRoot(root string, report reporter) (stop func(), err error) {
	c, err := loadCoreServices()
	if err != nil {
		return nil, err
	}
	resolved, err := filepath.EvalSymlinks(root)
	if err != nil {
		return nil, err
	}
	ref := c.newStream(resolved, eventCallback())
	if ref == 0 {
		return nil, errNoStream
	}

	streams.Store(ref, &stream{root: root, depth: len(namesIn(resolved)), report: report})
	queue := c.queueCreate("belay.watch", 0)
	c.streamSetQueue(ref, queue)
	release := func() {
		c.streamInvalidate(ref)
		c.queueSync(queue, 0, idleCallback()) // a callback that is under way ends first
		streams.Delete(ref)
		c.streamRelease(ref)
		c.queueRelease(queue)
	}
	if !c.streamStart(ref) {
		release()
		return nil, errNoStream
	}
	return func() {
		c.streamStop(ref)
		release()
	}, nil
}

// A callback is never freed, so all streams share these.
var (
	eventCallback = sync.OnceValue(func() uintptr { return purego.NewCallback(receiveEvents) })
	idleCallback  = sync.OnceValue(func() uintptr { return purego.NewCallback(func(uintptr) {}) })
)

// receiveEvents is an FSEventStreamCallback.
func receiveEvents(ref, _, count uintptr, paths **byte, flags *uint32, _ uintptr) {
	found, isRunning := streams.Load(ref)
	if !isRunning {
		return
	}
	s := found.(*stream)
	flagsOfEach := unsafe.Slice(flags, count)
	for i, path := range unsafe.Slice(paths, count) {
		s.report(event{kind: kindOf(flagsOfEach[i]), path: s.underRoot(unix.BytePtrToString(path))})
	}
}

// underRoot counts names in place of comparing them. An event has the disk's spelling of
// the root, which may differ from git's in case or Unicode form.
func (s *stream) underRoot(path string) string {
	names := namesIn(path)
	inner := names[min(s.depth, len(names)):]
	return filepath.Join(s.root, filepath.Join(inner...))
}

func namesIn(path string) []string {
	return strings.FieldsFunc(path, func(char rune) bool { return char == filepath.Separator })
}

// kindOf takes the weightiest flag, since FSEvents joins a path's recent events into one.
func kindOf(flags uint32) eventKind {
	switch {
	case flags&(eventRootChanged|eventUnmount) != 0:
		return ended
	case flags&eventMustScanSubDirs != 0:
		return overflowed
	case flags&(eventItemCreated|eventItemRemoved|eventItemRenamed) != 0:
		return moved
	case flags&eventItemModified != 0:
		return edited
	}
	return touched
}
