package disk_test

import (
	"testing"

	"belay/backend/platform/disk"
)

func TestAPathIsTakenAsPeoplePasteIt(t *testing.T) {
	t.Setenv("HOME", "/home/me")
	for typed, want := range map[string]string{
		" /code/a b\n": "/code/a b", `"/code/a b"`: "/code/a b", "'~/a b'": "/home/me/a b", "~": "/home/me",
		"/code/users'": "/code/users'", "~backup": "~backup", `"`: `"`, "": "",
	} {
		if path, err := disk.TypedPath(typed); path != want || err != nil {
			t.Errorf("TypedPath(%q) = %q, %v; want %q", typed, path, err, want)
		}
	}
}
