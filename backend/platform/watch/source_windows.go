package watch

import (
	"errors"
	"io/fs"
	"path/filepath"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

// notifyBufferSize is the most that Windows allows for a folder on a network.
const notifyBufferSize = 64 << 10

const notifyFilter = windows.FILE_NOTIFY_CHANGE_FILE_NAME |
	windows.FILE_NOTIFY_CHANGE_DIR_NAME |
	windows.FILE_NOTIFY_CHANGE_ATTRIBUTES |
	windows.FILE_NOTIFY_CHANGE_SIZE |
	windows.FILE_NOTIFY_CHANGE_LAST_WRITE

// directoryChanges is one recursive ReadDirectoryChangesW. Between two reads, the system
// gathers changes by itself.
type directoryChanges struct {
	root   string
	folder windows.Handle
	// stopping is an event that is set to end the watch.
	stopping windows.Handle

	// The system writes to these while a read is under way.
	overlapped windows.Overlapped
	buffer     []byte
}

func watchRoot(root string, report reporter) (stop func(), err error) {
	d := &directoryChanges{root: root, buffer: make([]byte, notifyBufferSize)}
	if err := d.open(); err != nil {
		d.close()
		return nil, &fs.PathError{Op: "watch", Path: root, Err: err}
	}
	var draining sync.WaitGroup
	draining.Go(func() {
		if err := d.drain(report); err != nil {
			report(event{kind: ended})
		}
	})
	return func() {
		_ = windows.SetEvent(d.stopping) // it fails only for a handle that is closed
		draining.Wait()
		d.close()
	}, nil
}

// open returns with the first read under way.
func (d *directoryChanges) open() error {
	name, err := windows.UTF16PtrFromString(d.root)
	if err != nil {
		return err
	}
	const (
		// Others may do anything to the folder, even delete it.
		sharing = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
		flags   = windows.FILE_FLAG_BACKUP_SEMANTICS | windows.FILE_FLAG_OVERLAPPED
		// An event that is reset by hand stays set for all who wait on it.
		manualReset = 1
	)
	folder, err := windows.CreateFile(name, windows.FILE_LIST_DIRECTORY, sharing, nil, windows.OPEN_EXISTING, flags, 0)
	if err != nil {
		return err
	}
	d.folder = folder
	if d.stopping, err = windows.CreateEvent(nil, manualReset, 0, nil); err != nil {
		return err
	}
	if d.overlapped.HEvent, err = windows.CreateEvent(nil, manualReset, 0, nil); err != nil {
		return err
	}
	return d.beginRead()
}

func (d *directoryChanges) close() {
	for _, handle := range []windows.Handle{d.folder, d.stopping, d.overlapped.HEvent} {
		if handle != 0 {
			_ = windows.CloseHandle(handle) // nothing can be done about a failure
		}
	}
}

func (d *directoryChanges) beginRead() error {
	const isRecursive = true
	return windows.ReadDirectoryChanges(d.folder, &d.buffer[0], notifyBufferSize, isRecursive, notifyFilter, nil, &d.overlapped, 0)
}

// drain returns with no read under way, and with no error if it was stopped.
func (d *directoryChanges) drain(report reporter) error {
	for {
		signalled, waitErr := windows.WaitForMultipleObjects([]windows.Handle{d.stopping, d.overlapped.HEvent}, false, windows.INFINITE)
		isOver := waitErr != nil || signalled == windows.WAIT_OBJECT_0
		if isOver {
			_ = windows.CancelIoEx(d.folder, &d.overlapped) // the read may just have ended
		}
		var size uint32
		err := windows.GetOverlappedResult(d.folder, &d.overlapped, &size, true)
		switch {
		case isOver:
			return waitErr
		case errors.Is(err, windows.ERROR_NOTIFY_ENUM_DIR), err == nil && size == 0:
			report(event{kind: overflowed})
		case err != nil:
			return err // as when the folder is deleted
		default:
			d.reportRecords(report)
		}
		if err := d.beginRead(); err != nil {
			return err
		}
	}
}

func (d *directoryChanges) reportRecords(report reporter) {
	for offset := uint32(0); ; {
		record := (*windows.FileNotifyInformation)(unsafe.Pointer(&d.buffer[offset]))
		const bytesPerUnit = 2
		name := windows.UTF16ToString(unsafe.Slice(&record.FileName, record.FileNameLength/bytesPerUnit))
		kind := moved
		if record.Action == windows.FILE_ACTION_MODIFIED {
			kind = edited
		}
		report(event{kind: kind, path: filepath.Join(d.root, name)})

		if record.NextEntryOffset == 0 {
			return
		}
		offset += record.NextEntryOffset
	}
}
