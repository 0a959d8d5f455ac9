package login

import (
	"context"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows/registry"
)

// The keys under which Windows keeps the variables of new processes.
const (
	userEnvironment   = `Environment`
	systemEnvironment = `SYSTEM\CurrentControlSet\Control\Session Manager\Environment`
)

// read only adds to the PATH, since on Windows every program inherits the user's variables.
// The registry has the folders that were added after Belay's parent started, and that of a
// Git for Windows which was installed for Git Bash alone.
func read(context.Context) []string {
	lists := []string{
		os.Getenv("PATH"),
		expandedValue(registry.LOCAL_MACHINE, systemEnvironment, "Path"),
		expandedValue(registry.CURRENT_USER, userEnvironment, "Path"),
	}
	for _, hive := range []registry.Key{registry.CURRENT_USER, registry.LOCAL_MACHINE} {
		if folder := expandedValue(hive, `Software\GitForWindows`, "InstallPath"); folder != "" {
			lists = append(lists, filepath.Join(folder, "cmd"))
		}
	}
	return []string{pathVariable(lists...)}
}

// expandedValue is empty if there is no such value.
func expandedValue(hive registry.Key, path, name string) string {
	key, err := registry.OpenKey(hive, path, registry.QUERY_VALUE)
	if err != nil {
		return ""
	}
	defer key.Close()
	value, _, _ := key.GetStringValue(name)
	expanded, _ := registry.ExpandString(value)
	return expanded
}
