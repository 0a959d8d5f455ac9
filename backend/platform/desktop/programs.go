package desktop

import (
	"os"
	"path/filepath"
	"strings"

	"belay/backend/fault"
)

// ErrTranslocated means that macOS runs Belay from a temporary copy, as it does with an
// application that is still where it was downloaded.
const ErrTranslocated fault.Code = "translocated"

// Belay's two programs.
const (
	// CommandLine has no window, so it starts faster. On Windows it has a console.
	CommandLine = "belay-cli"
	Windowed    = "belay"
)

// OwnProgram returns the full path of one of them, or that of this one if the other is not beside it.
func OwnProgram(name string) (string, error) {
	program, err := os.Executable()
	if strings.Contains(program, "/AppTranslocation/") {
		return "", ErrTranslocated
	}
	beside := filepath.Join(filepath.Dir(program), name+filepath.Ext(program))
	if info, statErr := os.Stat(beside); statErr == nil && info.Mode().IsRegular() {
		program = beside
	}
	return program, err
}
