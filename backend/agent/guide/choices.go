package guide

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	// maxOptions is how many a small model can tell apart.
	maxOptions  = 12
	noneOfThese = "none of these"
)

// choices are real things, each under the words by which the model sees it.
type choices[T any] struct {
	labels []string
	values map[string]T
}

// add keeps the first value of a label.
func (c *choices[T]) add(label string, value T) {
	if c.values == nil {
		c.values = map[string]T{}
	}
	if _, isKnown := c.values[label]; !isKnown {
		c.labels = append(c.labels, label)
		c.values[label] = value
	}
}

// choose asks which of some things the wish means. If it names none, the exchange before it may.
func choose[T any](ctx context.Context, i *interview, asked string, among choices[T], ifNone error) (none T, _ error) {
	labels := likeliest(among.labels, i.wish.Text)
	if len(labels) == 0 {
		return none, ifNone
	}
	texts := []string{i.wish.Text}
	if i.wish.Earlier != "" {
		texts = append(texts, i.wish.Earlier+"\n"+i.wish.Text)
	}
	for _, text := range texts {
		text = fmt.Sprintf("Options: %s\nMessage: %s\nQuestion: %s", quoted(labels), text, asked)
		label, err := i.pick(ctx, "choice", text, append(labels, noneOfThese)...)
		if err != nil || label != noneOfThese {
			return among.values[label], err
		}
	}
	return none, ifNone
}

func quoted(labels []string) string {
	all := make([]string, len(labels))
	for n, label := range labels {
		all[n] = strconv.Quote(label)
	}
	return strings.Join(all, ", ")
}

// likeliest keeps the labels that have most in common with a text, if there are too many to offer.
// Among equals it keeps the first.
func likeliest(labels []string, text string) []string {
	if len(labels) <= maxOptions {
		return slices.Clip(labels)
	}
	text = strings.ToLower(text)
	scores := map[string]int{}
	for _, label := range labels {
		scores[label] = likeness(strings.ToLower(label), text)
	}
	ranked := slices.Clone(labels)
	slices.SortStableFunc(ranked, func(a, b string) int { return cmp.Compare(scores[b], scores[a]) })
	return slices.Clip(ranked[:maxOptions])
}

var word = regexp.MustCompile(`\p{Han}{2}|[\p{Latin}\d]{2,}`)

// likeness counts the letters of a label's words that a text has, and more if it has the whole label.
func likeness(label, text string) (score int) {
	for _, part := range word.FindAllString(label, -1) {
		if strings.Contains(text, part) {
			score += len(part)
		}
	}
	if strings.Contains(text, label) {
		score += len(label)
	}
	return score
}

// asTyped returns some words as a text has them, or nothing if the model made them up. A small model
// copies words better than it tells whether there are any.
func asTyped(words, text string) string {
	return regexp.MustCompile("(?i)" + regexp.QuoteMeta(strings.TrimSpace(words))).FindString(text)
}

// given asks for words that the wish gives to something new, such as a commit's message.
func (i *interview) given(ctx context.Context, prompt string) (string, error) {
	said, err := i.pick(ctx, prompt, i.wish.Text)
	words := asTyped(said, i.wish.Text)
	if words == "" || words == i.wish.Text {
		return "", err
	}
	i.newWords = append(i.newWords, words, "…")
	return words, err
}

// withoutNewWords is the wish without those, which could be taken for the name of a file or a commit.
func (i *interview) withoutNewWords() string {
	return strings.NewReplacer(i.newWords...).Replace(i.wish.Text)
}
