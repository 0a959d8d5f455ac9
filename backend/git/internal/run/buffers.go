package run

import "bytes"

// cappedBuffer keeps output up to a limit, and reports the first byte past it.
type cappedBuffer struct {
	data     bytes.Buffer
	limit    int
	full     bool
	overflow func()
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	room := b.limit - b.data.Len()
	b.data.Write(p[:min(len(p), room)])
	if len(p) > room {
		b.full = true
		b.overflow()
	}
	return len(p), nil
}

// tailBuffer keeps the end of a stream, which is where a failure is explained.
type tailBuffer struct {
	data  []byte
	limit int
}

func (b *tailBuffer) Write(p []byte) (int, error) {
	b.data = append(b.data, p...)
	b.data = b.data[max(0, len(b.data)-b.limit):]
	return len(p), nil
}

func (b *tailBuffer) String() string { return string(b.data) }
