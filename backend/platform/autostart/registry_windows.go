package autostart

import (
	"errors"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

const (
	runKey    = `Software\Microsoft\Windows\CurrentVersion\Run`
	valueName = "Belay"
)

func withKey(use func(registry.Key) error) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	if err := use(key); !errors.Is(err, registry.ErrNotExist) {
		return err
	}
	return nil
}

// Find reads the entry.
func Find() (Entry, error) {
	entry := Entry{Place: `HKEY_CURRENT_USER\` + runKey + `\` + valueName}
	err := withKey(func(key registry.Key) error {
		_, _, err := key.GetStringValue(valueName)
		entry.IsInstalled = err == nil
		return err
	})
	return entry, err
}

// Install replaces any earlier entry.
func Install(command []string) error {
	return withKey(func(key registry.Key) error {
		return key.SetStringValue(valueName, windows.ComposeCommandLine(command))
	})
}

// Remove does nothing if there is no entry.
func Remove() error {
	return withKey(func(key registry.Key) error { return key.DeleteValue(valueName) })
}
