package settings

import "path/filepath"

// In version 2, the records of a draft, of the ticks and of a conflict's edits also name
// the commit or the merge that they belong to. An older one belongs to the present.
const stateVersion = 2

// State is the content of state.json: how the window was left.
type State struct {
	Width     int  `json:"width"`
	Height    int  `json:"height"`
	Maximised bool `json:"maximised"`
	// Views holds the frontend's own records, each as JSON in a string.
	Views map[string]string `json:"views"`
}

// State returns state.json.
func (h Home) State() File[State] {
	return File[State]{
		path:     filepath.Join(h.config, "state.json"),
		version:  stateVersion,
		defaults: func() State { return State{Width: 1440, Height: 860, Views: map[string]string{}} },
	}
}
