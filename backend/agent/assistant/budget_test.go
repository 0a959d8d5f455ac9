package assistant

import "testing"

func TestATextThatJustFitsIsNotCut(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"plain\n", "+你好\n", "修复", "café 🙂"} {
		if kept := cutTo(text, tokensOf(text)); kept != text {
			t.Errorf("%q became %q", text, kept)
		}
	}
}
