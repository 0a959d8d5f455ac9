package settings

import (
	"os"
	"path/filepath"
	"runtime"
)

// Home is where one instance of Belay keeps its files.
type Home struct {
	config, logs, data string
}

// FindHome uses BELAY_HOME if it is set, and otherwise the platform's folders.
func FindHome() (Home, error) {
	if dir := os.Getenv("BELAY_HOME"); dir != "" {
		dir, err := filepath.Abs(dir)
		return HomeIn(dir), err
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return Home{}, err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return Home{}, err
	}
	data, err := userDataDir()
	return Home{config: filepath.Join(config, "belay"), logs: filepath.Join(cache, "belay"), data: filepath.Join(data, "belay")}, err
}

// HomeIn keeps everything in one folder.
func HomeIn(dir string) Home { return Home{config: dir, logs: dir, data: dir} }

// userDataDir is for what is large, and must be neither cleaned away nor roamed.
func userDataDir() (string, error) {
	switch dir := os.Getenv("XDG_DATA_HOME"); {
	case runtime.GOOS == "windows":
		return os.UserCacheDir() // which is %LocalAppData%
	case runtime.GOOS == "darwin":
		return os.UserConfigDir()
	case filepath.IsAbs(dir):
		return dir, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

// ProjectsDir has the second home of each project's recovery points.
func (h Home) ProjectsDir() string { return filepath.Join(h.data, "projects") }

// SessionsDir has what outside agents are doing just now.
func (h Home) SessionsDir() string { return filepath.Join(h.data, "sessions") }

// ServiceLock is held by the process that protects all repositories with no window.
func (h Home) ServiceLock() string { return filepath.Join(h.data, "service.lock") }

// ChosenHome is BELAY_HOME as a whole path, or empty. A program that the system or an agent
// starts must be told it.
func ChosenHome() string {
	dir := os.Getenv("BELAY_HOME")
	if dir != "" {
		dir, _ = filepath.Abs(dir) // FindHome reports the error
	}
	return dir
}

// Settings returns settings.json.
func (h Home) Settings() File[Settings] {
	return File[Settings]{path: filepath.Join(h.config, "settings.json"), version: 1, defaults: Defaults}
}

// Repositories returns repositories.json.
func (h Home) Repositories() File[Repositories] {
	return File[Repositories]{
		path:     filepath.Join(h.config, "repositories.json"),
		version:  repositoriesVersion,
		defaults: func() Repositories { return Repositories{Recent: []Repository{}} },
	}
}

// LogFile is where the window writes its log.
func (h Home) LogFile() string { return filepath.Join(h.logs, "belay.log") }

// CacheDir has what can be worked out again.
func (h Home) CacheDir() string { return filepath.Join(h.logs, "cache") }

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
