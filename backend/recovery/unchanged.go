package recovery

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"belay/backend/git"
	"belay/backend/recovery/internal/glance"
)

// lastGlance is a worktree as it looked just before a save that left nothing for later. It can
// be deleted at any time.
type lastGlance struct {
	glance.Glance
	// Newest is the repository's newest point after that save.
	Newest ID
	// Skipped are the folders that the look passed over. They were listed at a time, by some settings.
	Skipped  []git.Path
	Listed   time.Time
	Settings string
}

// glanceLifetime is for the user's global ignore rules, at which no glance looks.
const glanceLifetime = 5 * time.Minute

// SaveIfChanged is [Store.SaveQuickly] for a caller who mostly finds nothing changed, and waits.
// It returns the zero point if a glance shows that.
func (s *Store) SaveIfChanged(ctx context.Context, deadline time.Time) (Point, error) {
	if s.st.Repo.IsHome() {
		return s.SaveQuickly(ctx, deadline)
	}
	file := filepath.Join(s.st.Vault.Dir(), "glance-"+s.st.Repo.WorktreeID())
	var last lastGlance
	content, _ := os.ReadFile(file)
	settings := fmt.Sprint(s.st.Rules())
	isUsable := json.Unmarshal(content, &last) == nil && last.Settings == settings && time.Since(last.Listed).Abs() < glanceLifetime

	now := last
	if isUsable {
		now.Glance = glance.Take(s.st.Repo.Layout, last.Skipped, time.Now())
		if now.IsSure && now.Glance == last.Glance && last.Newest == s.NewestID() {
			return Point{}, nil
		}
	}
	if !isUsable || now.Rules != last.Rules {
		now = s.glanceAfresh(ctx)
		now.Settings = settings
	}

	point, err := s.SaveQuickly(ctx, deadline)
	if err == nil {
		now.IsSure = now.IsSure && !point.Snapshot.Partial
		now.Newest = s.NewestID()
		content, _ = json.Marshal(now)         // it holds only text, numbers and a time
		_ = os.WriteFile(file, content, 0o600) // without it, the next save is merely slower
	}
	return point, err
}

// glanceAfresh lists the folders to pass over again.
func (s *Store) glanceAfresh(ctx context.Context) lastGlance {
	listed := time.Now()
	skipped, err := s.Watched().IgnoredFolders(ctx)
	if err != nil {
		return lastGlance{}
	}
	now := lastGlance{Glance: glance.Take(s.st.Repo.Layout, skipped, listed), Skipped: skipped}
	if now.AreRulesSure {
		now.Listed = listed // else they changed under the listing, and the next save makes another
	}
	return now
}
