package policy

import (
	"regexp"
	"slices"
)

const (
	// A shorter run of letters and digits may be an abbreviation, such as x86 or k8s.
	minRandomRun = 8
	// A longer run is not a name that someone made up.
	maxWordsRun = 30
	// A run with fewer distinct characters is filler, such as xxxxxxxx.
	minDistinct = 5
)

var (
	alphanumericRun = regexp.MustCompile(`[A-Za-z0-9]+`)
	// words matches what people write: accessToken, OAUTH2CLIENT, i18next, 20240718.
	words = regexp.MustCompile(`^(?:(?:[A-Za-z]\d{1,2})?(?:(?:[A-Z]?[a-z]{2,}|[A-Z]{2,})\d{0,4})+|\d{1,14})$`)
)

// looksRandom tells a generated token from a placeholder such as YOUR_API_KEY_HERE,
// and from a name such as sk-fading-circle.
func looksRandom(text string) bool {
	return slices.ContainsFunc(alphanumericRun.FindAllString(text, -1), isRandomRun)
}

func isRandomRun(run string) bool {
	if len(run) < minRandomRun {
		return false
	}
	characters := []byte(run)
	slices.Sort(characters)
	if len(slices.Compact(characters)) < minDistinct {
		return false
	}
	return len(run) > maxWordsRun || !words.MatchString(run)
}
