package settings

import (
	"os"
	"path/filepath"
	"runtime"
)

// Home is where one instance of Belay keeps its files.
type Home struct {
	config, logs string
}

// FindHome uses BELAY_HOME if it is set, and otherwise the platform's folders.
func FindHome() (Home, error) {
	if dir := os.Getenv("BELAY_HOME"); dir != "" {
		dir, err := filepath.Abs(dir)
		return Home{config: dir, logs: dir}, err
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return Home{}, err
	}
	cache, err := os.UserCacheDir()
	return Home{config: filepath.Join(config, "belay"), logs: filepath.Join(cache, "belay")}, err
}

// Settings returns settings.json.
func (h Home) Settings() File[Settings] {
	return File[Settings]{path: filepath.Join(h.config, "settings.json"), version: 1, defaults: Defaults}
}

// Repositories returns repositories.json.
func (h Home) Repositories() File[Repositories] {
	return File[Repositories]{
		path:     filepath.Join(h.config, "repositories.json"),
		version:  1,
		defaults: func() Repositories { return Repositories{Recent: []Repository{}} },
	}
}

// LogFile is where the window writes its log.
func (h Home) LogFile() string { return filepath.Join(h.logs, "belay.log") }

// AuditFile is where each plan is recorded. It is not a cache, so it lies with
// the settings.
func (h Home) AuditFile() string { return filepath.Join(h.config, "audit.jsonl") }

// SocketDir is where the window listens. It does not follow XDG_ variables, since
// some MCP clients start the bridge with nothing but HOME.
func SocketDir() (string, error) {
	if dir := os.Getenv("BELAY_HOME"); dir != "" {
		return filepath.Abs(filepath.Join(dir, "run"))
	}
	home, err := os.UserHomeDir()
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Application Support", "belay", "run"), err
	}
	return filepath.Join(home, ".local", "state", "belay", "run"), err
}
