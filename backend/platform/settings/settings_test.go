package settings_test

import (
	"github.com/google/go-cmp/cmp"

	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"belay/backend/git"
	"belay/backend/git/gittest"
	"belay/backend/platform/settings"
)

func stored(t *testing.T, content string) (file settings.File[settings.Settings], path string) {
	t.Helper()
	t.Setenv("BELAY_HOME", t.TempDir())
	path = filepath.Join(os.Getenv("BELAY_HOME"), "settings.json")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return gittest.Must(settings.FindHome()).Settings(), path
}

func setDark(s *settings.Settings) { s.Theme = "dark" }

func TestAFileReadsTheSameHoweverAnEditorSavedIt(t *testing.T) {
	const clean = "{\n\"theme\": \" Dark\", \"recovery\": {\"days\": \"30\", \"megabytes\": 2048.0}, \"assistant\": {\"model\": \"模型\"}\n}\n"
	want := settings.Defaults()
	want.Theme, want.Assistant.Model = "dark", "模型"
	for name, content := range map[string]string{
		"clean": clean, "BOM": "\uFEFF" + clean, "CRLF": strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16": gittest.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
	} {
		file, _ := stored(t, content)
		if got, err := file.Load(); err != nil || !cmp.Equal(got, want) {
			t.Errorf("%s: got %+v and %v", name, got, err)
		}
	}
}

func TestUnknownKeysSurviveARewrite(t *testing.T) {
	file, path := stored(t, `{"future": 12345678901234567890, "assistant": {"later": [1]}}`)
	gittest.Must(file.Update(setDark))
	content := string(gittest.Must(os.ReadFile(path)))
	for _, part := range []string{`"future": 12345678901234567890`, `"later"`, `"theme": "dark"`, `"version": 1`} {
		if !strings.Contains(content, part) {
			t.Errorf("no %s in %s", part, content)
		}
	}
}

func TestAFileThatCannotBeReadIsNamedAndKept(t *testing.T) {
	for content, want := range map[string]string{
		"{\n\"theme\": \"dark\",\n}":             "line 3",
		"{\n\"assistant\": {\"model\": 7}\n}":    "line 2",
		`{"version": 2, "theme": {"new": true}}`: "newer Belay",
		`{"recovery": {"days": 0}}`:              "recovery.days must be a whole number from 1",
		`{"theme": "Dusk"}`:                      "theme cannot be “Dusk”",
	} {
		file, path := stored(t, content)
		_, err := file.Update(setDark)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", content, err)
		}
		if now := string(gittest.Must(os.ReadFile(path))); now != content {
			t.Errorf("it was overwritten with %s", now)
		}
	}
}

func TestTheLastOpenedRepositoryComesFirstAndOnce(t *testing.T) {
	t.Setenv("BELAY_HOME", t.TempDir())
	file := gittest.Must(settings.FindHome()).Repositories()
	for _, path := range []git.Path{"/caf\xe9", "/b", "/caf\xe9"} {
		gittest.Must(file.Update(func(list *settings.Repositories) { list.Remember(path) }))
	}
	if got := gittest.Must(file.Load()).Recent; len(got) != 2 || got[0].Path != "/caf\xe9" {
		t.Errorf("got %v", got)
	}
}
