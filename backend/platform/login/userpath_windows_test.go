package login

import (
	"strings"
	"testing"
)

func TestAFolderIsOnThePathOnceAndTheOthersStayAsWritten(t *testing.T) {
	t.Parallel()
	const folder = `C:\Users\Zoë\AppData\Local\Programs\Belay`
	others := `%USERPROFILE%\bin` + strings.Repeat(`;C:\Program Files (x86)\Tool`, 200)
	for list, without := range map[string]string{
		"":                                      "",
		others:                                  others,
		others + ";":                            others,
		strings.ToLower(folder) + `\;` + others: others,
	} {
		if got := withFolder(list, folder, false); got != without {
			t.Errorf("taken off %q: got %q", list, got)
		}
		if got, want := withFolder(list, folder, true), strings.TrimPrefix(without+";"+folder, ";"); got != want {
			t.Errorf("put on %q: got %q", list, got)
		}
	}
}
