// Package autostart makes the system start one command of Belay's at each login, for this
// user alone. It only writes the entry, and starts nothing.
package autostart

// Entry says where the system's entry is, and whether it exists.
type Entry struct {
	Place       string `json:"place"`
	IsInstalled bool   `json:"isInstalled"`
}
