package policy

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestPassagesMissNothingThatTheWholeTextHas(t *testing.T) {
	t.Parallel()
	whole := newDetector(leakRules())
	random := rand.New(rand.NewPCG(1, 1))
	drawn := func(alphabet string, length int) string {
		text := make([]byte, length)
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(text)
	}
	const hex, alphanumeric = "0123456789abcdef", "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	var count int
	for range 30 {
		var text strings.Builder
		for _, assignment := range []string{
			drawn("xz_", random.IntN(60)) + "API_KEY" + drawn("xz_", random.IntN(21)) + ` = "` + drawn(alphanumeric, 20+random.IntN(900)) + `"`,
			"İ token:\n  " + drawn(alphanumeric, 150),
			"typeform" + drawn("xz_", 20) + " := 'tfp_" + drawn(hex, 59) + "'",
			"ATATT3" + drawn(alphanumeric, 186),
			"datadog: " + drawn(hex, 40),
		} {
			text.WriteString(drawn("xz( \n", random.IntN(700)) + "\n" + assignment + "\n")
		}
		found := leaks().find(t.Context(), "", text.String())
		for _, finding := range whole.DetectString(text.String()) {
			if count++; !slices.Contains(found, finding.Secret) {
				t.Errorf("%s missed %s", finding.RuleID, finding.Match)
			}
		}
	}
	if count < 100 {
		t.Errorf("only %d were found at all", count)
	}
}

func TestEncodedDataIsHiddenAndWhatFollowsIsStillSearched(t *testing.T) {
	t.Parallel()
	const line = "TG9yZW0gaXBzdW0gZG9sb3Igc2l0IGFtZXQsIGNvbnNlY3RldHVyIGFkaXBpc2NpbmcgZWxpdC4g"
	const next, hidden = `api_key: "q8Zr3Lw0Xv7Tn5Bd"`, `api_key: "[REDACTED]"`
	for text, want := range map[string]string{
		"data:;base64," + strings.Repeat(line, 300) + "\n" + next: "data:;base64,[REDACTED]\n" + hidden,
		strings.Repeat(line+"\r\n", 300) + next:                   strings.Repeat("[REDACTED]\r\n", 300) + hidden,
		strings.Repeat(line+"\n", 100):                            strings.Repeat(line+"\n", 100),
		strings.Repeat("word\n", 5000):                            strings.Repeat("word\n", 5000),
		strings.Repeat("x", 20_000):                               strings.Repeat("x", 20_000),
	} {
		if got := Redact(text); got != want {
			t.Errorf("%.20s… became %.60q…", text, got)
		}
	}
}
