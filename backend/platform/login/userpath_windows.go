package login

import (
	"errors"
	"slices"
	"strings"

	"golang.org/x/sys/windows/registry"
)

// SetOnUserPath puts a folder at the end of the user's own PATH, or takes it off. The other
// folders stay as they were written, with any %VARIABLE% in them.
func SetOnUserPath(folder string, isOn bool) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, userEnvironment, registry.QUERY_VALUE|registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	list, _, err := key.GetStringValue("Path")
	if err != nil && !errors.Is(err, registry.ErrNotExist) {
		return err
	}
	return key.SetExpandStringValue("Path", withFolder(list, folder, isOn))
}

func withFolder(list, folder string, isOn bool) string {
	folders := slices.DeleteFunc(strings.Split(list, ";"), func(other string) bool {
		return other == "" || strings.EqualFold(strings.TrimRight(other, `\`), folder)
	})
	if isOn {
		folders = append(folders, folder)
	}
	return strings.Join(folders, ";")
}
