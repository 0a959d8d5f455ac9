package recovery

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"slices"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/git/vault"
	"belay/backend/recovery/internal/storage"
	"belay/backend/recovery/mirror"
)

// Mirror keeps a store's second home up to date. A save only adds to it, so that damage
// to the project cannot spread there. Only [Upkeep] takes anything out.
type Mirror struct {
	states
	st       *storage.Storage
	projects mirror.Projects
}

// secondHome is a project's, while it is locked.
type secondHome struct {
	states
	project mirror.Project
	vault   *vault.Vault
}

func (m *Mirror) homeOf(project mirror.Project) secondHome {
	return secondHome{
		states:  states{points: pointsIn(project.StoreDir()), journal: journalIn(project.StoreDir(), "")},
		project: project,
		vault:   project.Vault(m.st.Repo.ObjectFormat()),
	}
}

// Projects is where all second homes are.
func (m *Mirror) Projects() mirror.Projects { return m.projects }

// Project is the one that the store belongs to, if it has a second home.
func (m *Mirror) Project() (_ mirror.Project, isKept bool) {
	project, err := m.projects.Of(m.st.Repo)
	return project, err == nil && string(project.CommonDir) == m.st.Repo.CommonDir()
}

// Update gives the second home the points that it lacks.
func (m *Mirror) Update(ctx context.Context) error {
	return m.claimed(ctx, func(home secondHome) error { return m.update(ctx, home) })
}

func (m *Mirror) updateOrLog(ctx context.Context) {
	if err := m.Update(ctx); err != nil && ctx.Err() == nil {
		slog.Warn("cannot update the store's second home", "error", err, "detail", fault.From(err).Detail)
	}
}

// claimed does nothing for a store that has no points, or is to have no second home.
func (m *Mirror) claimed(ctx context.Context, work func(secondHome) error) (err error) {
	if _, err := os.Stat(m.points.dir); m.projects == "" || err != nil {
		return nil
	}
	defer func() {
		if err != nil && ctx.Err() == nil {
			err = ErrNotMirrored.With("path", m.projects).Detailed(err.Error())
		}
	}()
	unlockJob, err := m.st.LockJob(ctx, "mirror")
	if err != nil {
		return err
	}
	defer unlockJob()
	project, unlock, err := m.projects.Claim(ctx, m.st.Repo)
	if err != nil {
		return err
	}
	defer unlock()

	home := m.homeOf(project)
	if err := home.vault.Create(ctx); err != nil {
		return err
	}
	return work(home)
}

// update lists the records before it copies the objects, and copies the records last. So
// the second home never has a point without its objects.
func (m *Mirror) update(ctx context.Context, home secondHome) error {
	points, err := m.points.differingFrom(home.points.records)
	if err != nil {
		return err
	}
	entries, err := m.journal.entries.differingFrom(home.journal.entries)
	if err != nil || len(points)+len(entries) == 0 && !home.vault.MayShareDamage(m.st.Vault) {
		return err
	}
	if err := m.copyObjects(ctx, home, slices.Concat(points, entries)); err != nil {
		return err
	}
	if err := m.points.copyTo(home.points.records, points); err != nil {
		return err
	}
	if err := m.journal.entries.copyTo(home.journal.entries, entries); err != nil {
		return err
	}
	return m.removeDroppedEntries(home)
}

// removeDroppedEntries is for the operations that turned out to change nothing.
func (m *Mirror) removeDroppedEntries(home secondHome) error {
	ids, err := home.journal.entries.ids()
	failures := []error{err}
	for _, id := range ids[:min(len(ids), recentPoints)] {
		if !m.journal.entries.has(id) && m.points.has(id) {
			failures = append(failures, home.journal.entries.remove(id))
		}
	}
	return errors.Join(failures...)
}

// copyObjects gives the second home at least what some records need.
func (m *Mirror) copyObjects(ctx context.Context, home secondHome, ids []ID) error {
	room, isWhole, err := m.room(home)
	if err != nil {
		return err
	}
	if isWhole {
		if err := home.vault.Mirror(ctx, m.st.Vault); err != nil {
			return err
		}
		return home.setPartial(false)
	}
	parts, err := m.partsOf(ctx, func(state stored) bool { return slices.Contains(ids, state.point.ID) })
	if err != nil {
		return err
	}
	if err := home.setPartial(true); err != nil {
		return err
	}
	for i, part := range parts {
		isMissing, err := home.vault.Missing(ctx, part)
		if err != nil {
			return err
		}
		lacking := slices.DeleteFunc(part, func(id git.Hash) bool { return !isMissing[id] })
		sizes, err := m.st.Vault.Sizes(ctx, lacking)
		if err != nil {
			return err
		}
		if room -= total(sizes); room < 0 && i == 0 {
			return errNoRoom
		} else if room < 0 {
			return nil
		}
		if err := m.st.Vault.CopyTo(ctx, home.vault, lacking); err != nil {
			return err
		}
	}
	return nil
}

var errNoRoom = errors.New("the project's files do not fit within the size cap, or on that disk")

// room is how many more bytes the second home may take, and whether that is enough for the
// whole vault. On the same disk it always is, since links take none.
func (m *Mirror) room(home secondHome) (bytes int64, isWhole bool, _ error) {
	if home.vault.CanLink(m.st.Vault) {
		return 0, true, nil
	}
	kept, err := home.vault.Usage(nil)
	if err != nil {
		return 0, false, err
	}
	lacking, err := m.st.Vault.Usage([]string{home.vault.ObjectDir()})
	spare := storage.SpareAt(home.project.Dir())
	bytes = min(m.st.Rules().Cap-kept.Total(), spare.ForWork)
	return bytes, lacking.Own <= min(bytes, spare.ForBulk), err
}

// partsOf returns the objects of the files, and then the history that no remote has.
func (m *Mirror) partsOf(ctx context.Context, isWanted func(stored) bool) ([][]git.Hash, error) {
	needs, err := m.needs(isWanted)
	if err != nil {
		return nil, err
	}
	parts, err := needs.Parts(ctx, m.st, func(name git.RefName) bool { return name.Kind() == git.RemoteBranch })
	return [][]git.Hash{parts.Files, parts.History}, err
}

func (h secondHome) setPartial(isPartial bool) error {
	if h.project.IsPartial == isPartial {
		return nil
	}
	h.project.IsPartial = isPartial
	return h.project.Write()
}

// remove is called before the store's own records go. Otherwise the store would seem to
// have lost them, and get a new second home.
func (m *Mirror) remove(ids []ID) error {
	project, isKept := m.Project()
	if !isKept || !project.IsOwnedBy(m.st.Repo) {
		return nil
	}
	return m.homeOf(project).removeRecords(ids)
}

func (h secondHome) removeRecords(ids []ID) error {
	var failures []error
	for _, id := range ids {
		failures = append(failures, h.journal.entries.remove(id), h.points.remove(id))
	}
	return errors.Join(failures...)
}

// lendObjects gives the store back any file that it has lost, and the second home has.
func (m *Mirror) lendObjects() error {
	project, isKept := m.Project()
	if !isKept || project.IsPartial {
		return nil
	}
	err := m.st.Vault.Hold([]string{m.homeOf(project).vault.ObjectDir()})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// removeLoose frees objects that the store has let go of. A link would keep their space.
func (m *Mirror) removeLoose(ids []git.Hash) error {
	project, isKept := m.Project()
	if !isKept || !project.IsOwnedBy(m.st.Repo) {
		return nil
	}
	return m.homeOf(project).vault.RemoveLoose(ids)
}

// prune takes out all that the store has let go of. It follows a compaction.
func (m *Mirror) prune(ctx context.Context, unwanted []git.Hash) error {
	return m.claimed(ctx, func(home secondHome) error {
		ids, err := home.points.ids()
		if err != nil {
			return err
		}
		if err := home.removeRecords(slices.DeleteFunc(ids, m.points.has)); err != nil {
			return err
		}
		updateErr := m.update(ctx, home)
		if updateErr != nil && !errors.Is(updateErr, errNoRoom) {
			return updateErr
		}
		_, isWhole, err := m.room(home)
		if err != nil {
			return err
		}
		if !isWhole {
			return m.prunePartial(ctx, home, unwanted)
		}
		if err := m.copyObjects(ctx, home, nil); err != nil {
			return err
		}
		return home.vault.RemoveFilesNotIn(m.st.Vault)
	})
}

// prunePartial keeps what the points need and no remote has, and then sees what more fits.
func (m *Mirror) prunePartial(ctx context.Context, home secondHome, unwanted []git.Hash) error {
	parts, err := m.partsOf(ctx, anyState)
	if err != nil {
		return err
	}
	compaction, err := home.vault.BeginCompaction(ctx, nil)
	if err != nil {
		return err
	}
	defer compaction.Close()
	if err := compaction.Keep(ctx, without(slices.Concat(parts...), unwanted)); err != nil {
		return err
	}
	if err := errors.Join(home.setPartial(true), compaction.Finish()); err != nil {
		return err
	}
	ids, err := m.points.ids()
	if err != nil {
		return err
	}
	if err := m.copyObjects(ctx, home, ids); !errors.Is(err, errNoRoom) {
		return err
	}
	return nil // a save reports it
}
