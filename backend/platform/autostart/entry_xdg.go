//go:build unix && !darwin

package autostart

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Every desktop runs these, and with the session's bus, which notifications need.
func entryFile() (string, error) {
	config, err := os.UserConfigDir()
	return filepath.Join(config, "autostart", "belay.desktop"), err
}

var plainWord = regexp.MustCompile(`^[\w/.-]+$`)

// A word is escaped for its quotes, and then again as a value of the file.
var (
	inQuotes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "`", "\\`", "$", `\$`, "%", "%%")
	inValue  = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\t", `\t`)
)

func entryText(command []string) string {
	words := make([]string, len(command))
	for i, word := range command {
		words[i] = word
		if !plainWord.MatchString(word) {
			words[i] = `"` + inValue.Replace(inQuotes.Replace(word)) + `"`
		}
	}
	return `[Desktop Entry]
Type=Application
Name=Belay
Comment=Saves recovery points for your repositories
Exec=` + strings.Join(words, " ") + `
Icon=belay
Terminal=false
`
}
