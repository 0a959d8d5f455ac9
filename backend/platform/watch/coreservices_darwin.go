package watch

import (
	"math"
	"sync"

	"github.com/ebitengine/purego"
)

// The flags of an event, from FSEvents.h.
const (
	eventMustScanSubDirs = 0x1
	eventRootChanged     = 0x20
	eventUnmount         = 0x80
	eventItemCreated     = 0x100
	eventItemRemoved     = 0x200
	eventItemRenamed     = 0x800
	eventItemModified    = 0x1000
)

// The arguments of a new stream, from FSEvents.h.
const (
	createNoDefer    = 0x2
	createWatchRoot  = 0x4
	createFileEvents = 0x10
	sinceNow         = math.MaxUint64
	latencySeconds   = 0.02
)

// coreServices is the C functions that a stream of FSEvents needs. They are bound when the
// program runs, so that belay-cli needs no cgo.
type coreServices struct {
	stringCreate func(allocator uintptr, path string) uintptr
	arrayCreate  func(allocator uintptr, values *uintptr, count int, callbacks uintptr) uintptr
	release      func(object uintptr)
	// arrayCallbacks make an array retain its values.
	arrayCallbacks uintptr

	streamCreate     func(allocator, callback, context, paths uintptr, since uint64, latency float64, flags uint32) uintptr
	streamSetQueue   func(stream, queue uintptr)
	streamStart      func(stream uintptr) bool
	streamStop       func(stream uintptr)
	streamInvalidate func(stream uintptr)
	streamRelease    func(stream uintptr)

	queueCreate  func(label string, attributes uintptr) uintptr
	queueSync    func(queue, context, callback uintptr)
	queueRelease func(queue uintptr)
}

var loadCoreServices = sync.OnceValues(func() (*coreServices, error) {
	// A search in it goes on to CoreFoundation and libdispatch, on which it depends.
	const path = "/System/Library/Frameworks/CoreServices.framework/CoreServices"
	library, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_GLOBAL)
	if err != nil {
		return nil, err
	}

	c := new(coreServices)
	for name, function := range map[string]any{
		"CFStringCreateWithFileSystemRepresentation": &c.stringCreate,
		"CFArrayCreate":                 &c.arrayCreate,
		"CFRelease":                     &c.release,
		"FSEventStreamCreate":           &c.streamCreate,
		"FSEventStreamSetDispatchQueue": &c.streamSetQueue,
		"FSEventStreamStart":            &c.streamStart,
		"FSEventStreamStop":             &c.streamStop,
		"FSEventStreamInvalidate":       &c.streamInvalidate,
		"FSEventStreamRelease":          &c.streamRelease,
		"dispatch_queue_create":         &c.queueCreate,
		"dispatch_sync_f":               &c.queueSync,
		"dispatch_release":              &c.queueRelease,
	} {
		address, err := purego.Dlsym(library, name)
		if err != nil {
			return nil, err
		}
		purego.RegisterFunc(function, address)
	}
	c.arrayCallbacks, err = purego.Dlsym(library, "kCFTypeArrayCallBacks")
	return c, err
})

// newStream returns a stream that is not yet running, or zero.
func (c *coreServices) newStream(folder string, callback uintptr) uintptr {
	name := c.stringCreate(0, folder)
	if name == 0 {
		return 0
	}
	defer c.release(name)
	names := c.arrayCreate(0, &name, 1, c.arrayCallbacks)
	defer c.release(names)
	return c.streamCreate(0, callback, 0, names, sinceNow, latencySeconds, createNoDefer|createWatchRoot|createFileEvents)
}
