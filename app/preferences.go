package app

import (
	"context"
	"strings"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"belay/backend/fault"
	"belay/backend/platform/settings"
)

// Preferences reads and changes settings.json.
type Preferences struct {
	file  settings.File[settings.Settings]
	state settings.File[settings.State]
}

// Loaded is the settings, which are the defaults if the file has a problem.
type Loaded struct {
	Settings settings.Settings `json:"settings"`
	Problem  *fault.Error      `json:"problem,omitempty"`
}

// Load reads the file afresh, so that edits by hand take effect.
func (p *Preferences) Load() Loaded {
	loaded, err := p.file.Load()
	return Loaded{Settings: loaded, Problem: fault.From(err)}
}

// SetTheme saves "system", "light" or "dark".
func (p *Preferences) SetTheme(theme string) error {
	_, err := p.file.Update(func(s *settings.Settings) { s.Theme = settings.Theme(theme) })
	return err
}

// SetBackgroundFetch switches the window's own fetching on or off.
func (p *Preferences) SetBackgroundFetch(on bool) error {
	_, err := p.file.Update(func(s *settings.Settings) { s.Fetch.Background = on })
	return err
}

// SetLanguage saves "en", "zh-CN", or nothing to follow the system.
func (p *Preferences) SetLanguage(language string) error {
	_, err := p.file.Update(func(s *settings.Settings) { s.Language = settings.Language(language) })
	return err
}

// SetTools saves the commands that open an editor and a terminal.
func (p *Preferences) SetTools(editor, terminal string) error {
	_, err := p.file.Update(func(s *settings.Settings) {
		s.Editor = strings.TrimSpace(editor)
		s.Terminal = strings.TrimSpace(terminal)
	})
	return err
}

// Views returns what the frontend has stored.
func (p *Preferences) Views() (map[string]string, error) {
	state, err := p.state.Load()
	return state.Views, err
}

// SaveViews stores some records, and leaves the others.
func (p *Preferences) SaveViews(views map[string]string) error {
	_, err := p.state.Update(func(s *settings.State) { s.Views = views }) // a rewrite keeps the keys that it lacks
	return err
}

// rememberSize keeps the last size that was not the whole screen.
func (p *Preferences) rememberSize(wails context.Context) {
	if runtime.WindowIsMinimised(wails) || runtime.WindowIsFullscreen(wails) {
		return
	}
	isMaximised := runtime.WindowIsMaximised(wails)
	width, height := runtime.WindowGetSize(wails)
	_, _ = p.state.Update(func(s *settings.State) { // the size is not worth keeping the window open for
		s.Maximised = isMaximised
		if !isMaximised && width > 0 && height > 0 {
			s.Width = width
			s.Height = height
		}
	})
}
