package message_test

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"belay/backend/git/gittest"
	"belay/backend/message"
)

func TestAUsersTextIsNeverReadAsAPlaceholder(t *testing.T) {
	topic := message.Key("title.reset_hard").With("branch", "{{subject}}", "subject", "{{branch}} {{topic}}")
	if got := message.Key("title.undo").With().About(topic).String(); got != "Undo: Hard reset {{subject}} to “{{branch}} {{topic}}”" {
		t.Errorf("got %s", got)
	}
}

var declaration = regexp.MustCompile(`(Code|message\.Key) += "([\w.]+)"`)

// declaredKeys lists the constants of every platform, in order.
func declaredKeys() []message.Key {
	declared, root := map[message.Key]bool{}, os.DirFS("../..")
	for _, dir := range []string{"app", "backend"} {
		_ = fs.WalkDir(root, dir, func(name string, _ fs.DirEntry, _ error) error {
			if strings.HasSuffix(name, ".go") {
				for _, match := range declaration.FindAllStringSubmatch(string(gittest.Must(fs.ReadFile(root, name))), -1) {
					declared[message.Key(map[string]string{"Code": "error."}[match[1]]+match[2])] = true
				}
			}
			return nil
		})
	}
	return slices.Sorted(maps.Keys(declared))
}

// readCatalog returns each sentence under "section.name".
func readCatalog(t *testing.T) map[string]string {
	t.Helper()
	var sections map[string]map[string]string
	if err := json.Unmarshal(gittest.Must(os.ReadFile("en.json")), &sections); err != nil {
		t.Fatal(err)
	}
	catalog := map[string]string{}
	for section, sentences := range sections {
		for name, sentence := range sentences {
			catalog[section+"."+name] = sentence
		}
	}
	return catalog
}

func TestTheCatalogHasEverySentenceAndNoOther(t *testing.T) {
	written := map[message.Key]bool{}
	for name := range readCatalog(t) {
		written[message.Key(strings.TrimSuffix(strings.TrimSuffix(name, "_one"), "_other"))] = true
	}
	if diff := cmp.Diff(declaredKeys(), slices.Sorted(maps.Keys(written))); diff != "" {
		t.Errorf("-declared in Go, +written in en.json:\n%s", diff)
	}
}
