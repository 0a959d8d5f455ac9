package manifest

import (
	"bytes"
	"maps"
	"strings"
	"testing"
)

func FuzzManifestPage(f *testing.F) {
	f.Add("file\x00644\x00aa\x00a/\xff\x00folder\x00755\x00\x00a\x00link\x000\x00../b\x00c\x00")
	f.Add("file\x00999\x00aa\x00a\x00")
	f.Add("file\x00644")
	f.Fuzz(func(t *testing.T, page string) {
		read, again := Manifest{}, Manifest{}
		if read.addPage(strings.NewReader(page)) != nil {
			return
		}
		for _, page := range read.Pages() {
			if err := again.addPage(bytes.NewReader(page)); err != nil {
				t.Fatal(err)
			}
		}
		if !maps.Equal(read, again) {
			t.Errorf("%v became %v", read, again)
		}
	})
}
