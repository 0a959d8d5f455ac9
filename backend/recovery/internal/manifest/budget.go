package manifest

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"strings"
	"time"

	"belay/backend/git"
	"belay/backend/recovery/internal/storage"
)

// largeFile is the size past which a file is bulk by itself.
const largeFile = 1 << 20

// Kinship is what the files of one download, dump or build have in common: their outermost
// folder, and their extension.
type Kinship struct{ folder, extension string }

// FewFiles are never bulk for being kindred.
const FewFiles = 20

// KinshipOf is that of one file.
func KinshipOf(file git.Path) Kinship {
	folder, _, isInside := strings.Cut(string(file), "/")
	if !isInside {
		folder = ""
	}
	return Kinship{folder: folder, extension: path.Ext(string(file))}
}

// BulkSize is the space past which kindred files, or the versions of one file, are bulk.
func BulkSize(limit int64) int64 { return min(16<<20, limit/16) }

// markBulk picks out the files that are large, or untracked and of a large kin.
func (s *WorktreeScan) markBulk(waiting []*unsaved) {
	if len(waiting) == 0 {
		return
	}
	const block = 4 << 10
	sizes := map[Kinship]int64{}
	counts := map[Kinship]int{}
	for file := range s.untracked {
		sizes[KinshipOf(file)] += max(s.listing[file].Stamp.Size, block)
		counts[KinshipOf(file)]++
	}
	for _, file := range waiting {
		kin := KinshipOf(file.path)
		isOfLargeKin := s.untracked[file.path] && counts[kin] > FewFiles && sizes[kin] > BulkSize(s.rules.Cap)
		file.isBulk = file.stamp.Size > largeFile || isOfLargeKin
	}
}

// budget says which new content one save may store. What gives way is bulk once the
// store or the disk is nearly full, and a churning file until it is quiet.
type budget struct {
	scan        *WorktreeScan
	isAutomatic bool
	// room is for bulk, and nil until some is met. churn is nil until it is needed.
	room  *int64
	churn map[git.Path]churn

	hasDeferred, hasRefused bool
}

// churn is what a file's recent versions have cost.
type churn struct {
	Since    time.Time
	Versions int
	Bytes    int64
}

const (
	churnPeriod = 10 * time.Minute
	// QuietTime is how long a churning file must be left alone before it is saved again.
	QuietTime = time.Minute
)

func newBudget(scan *WorktreeScan, urgency Urgency) *budget {
	return &budget{scan: scan, isAutomatic: urgency.Automatic}
}

func (b *budget) admit(ctx context.Context, file *unsaved) (bool, error) {
	if file.path.Within(b.scan.atRisk) {
		return true, nil
	}
	if b.isChurning(file) {
		b.hasDeferred = true
		return false, nil
	}
	if file.isBulk {
		if hasRoom, err := b.takeRoom(ctx, file.blob.Size); err != nil || !hasRoom {
			b.hasRefused = true
			return false, err
		}
	}
	b.noteVersion(file)
	return true, nil
}

func (b *budget) takeRoom(ctx context.Context, size int64) (bool, error) {
	if b.room == nil {
		room, err := b.scan.st.RoomForBulk(ctx, b.scan.rules.Cap)
		if err != nil {
			return false, err
		}
		b.room = &room
	}
	if size > *b.room {
		return false, nil
	}
	*b.room -= size
	return true, nil
}

// canChurn leaves out the small tracked files, which are the work itself, and the tiny ones.
func (b *budget) canChurn(file *unsaved) bool {
	const tiny = 32 << 10
	isTracked := !b.scan.untracked[file.path] && !b.scan.isIgnored(file.path)
	return b.isAutomatic && (file.stamp.Size > largeFile || file.stamp.Size > tiny && !isTracked)
}

func (b *budget) isChurning(file *unsaved) bool {
	if !b.canChurn(file) {
		return false
	}
	if b.churn == nil {
		b.churn = map[git.Path]churn{}
		readCache(b.churnFile(), &b.churn)
		maps.DeleteFunc(b.churn, func(_ git.Path, past churn) bool { return time.Since(past.Since) > churnPeriod })
	}
	past := b.churn[file.path]
	isQuiet := time.Since(time.Unix(0, file.stamp.Modified)).Abs() > QuietTime
	return past.Versions >= 3 && past.Bytes > b.scan.rules.Cap/64 && !isQuiet
}

func (b *budget) noteVersion(file *unsaved) {
	if !b.canChurn(file) {
		return
	}
	past, isKnown := b.churn[file.path]
	if !isKnown {
		past.Since = time.Now()
	}
	past.Versions++
	past.Bytes += file.blob.Size
	b.churn[file.path] = past
}

func (b *budget) churnFile() string {
	return filepath.Join(b.scan.st.Vault.Dir(), "churn-"+b.scan.st.Repo.WorktreeID())
}

// close keeps what the next save, and the next tidying, must know.
func (b *budget) close() error {
	if b.hasRefused {
		if err := b.scan.st.Mark(storage.Crowded); err != nil {
			return err
		}
	}
	if b.churn == nil {
		return nil
	}
	return writeCache(b.churnFile(), b.churn)
}
