package guide

import (
	"cmp"
	"embed"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
)

// nearSpares is how many spare examples a question gets at most.
const nearSpares = 5

//go:embed prompts
var promptFiles embed.FS

// prompt is one file of prompts/, whose parts have a line "---" between them. An example is a line
// "text => answer", in which "\n" stands for a line break, and commas part the values of a list.
type prompt struct {
	instructions string
	// examples are always shown. Of the spares, only those that are most like the question are, since
	// a small model learns most from these, and reads slowly.
	examples, spares []example
}

type example struct{ text, answer string }

func promptNamed(name string) prompt {
	file, _ := promptFiles.ReadFile("prompts/" + name + ".txt") // they are compiled in
	instructions, rest, _ := strings.Cut(string(file), "\n---\n")
	examples, spares, _ := strings.Cut(rest, "\n---\n")
	return prompt{instructions: instructions, examples: parseExamples(examples), spares: parseExamples(spares)}
}

func parseExamples(lines string) (all []example) {
	for line := range strings.Lines(lines) {
		text, answer, _ := strings.Cut(line, " =>")
		all = append(all, example{text: strings.ReplaceAll(text, `\n`, "\n"), answer: strings.TrimSpace(answer)})
	}
	return all
}

// nearestSpares has the nearest last. It goes by the terms that they share with a text, of which the
// rare ones count most.
func (p prompt) nearestSpares(text string) []example {
	users := map[string]float64{}
	for _, spare := range p.spares {
		for term := range termsOf(spare.text) {
			users[term]++
		}
	}
	wanted := termsOf(text)
	nearness := map[example]float64{}
	for _, spare := range p.spares {
		var shared, all float64
		for _, term := range slices.Sorted(maps.Keys(termsOf(spare.text))) { // so that the sum never varies
			weight := math.Pow(math.Log(float64(len(p.spares))/users[term]), 2)
			all += weight
			if wanted[term] {
				shared += weight
			}
		}
		nearness[spare] = shared / math.Sqrt(all)
	}
	ranked := slices.SortedStableFunc(slices.Values(p.spares), func(a, b example) int { return cmp.Compare(nearness[a], nearness[b]) })
	ranked = slices.DeleteFunc(ranked, func(spare example) bool { return nearness[spare] == 0 })
	return ranked[max(0, len(ranked)-nearSpares):]
}

var wordOrCharacter = regexp.MustCompile(`\p{Han}|[a-z]+|[?？]`)

// termsOf returns each word, or each character of Chinese, and each pair of them.
func termsOf(text string) map[string]bool {
	terms := map[string]bool{}
	var last string
	for _, word := range wordOrCharacter.FindAllString(strings.ToLower(text), -1) {
		word = strings.TrimSuffix(word, "s")
		terms[word] = true
		terms[last+" "+word] = true
		last = word
	}
	return terms
}
