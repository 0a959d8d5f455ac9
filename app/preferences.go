package app

import (
	"belay/backend/fault"
	"belay/backend/settings"
)

// Preferences reads and changes settings.json.
type Preferences struct {
	file settings.File[settings.Settings]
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
