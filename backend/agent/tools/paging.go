package tools

import (
	"cmp"
	"slices"

	"belay/backend/agent/policy"
)

const (
	// maxListed is the number of items in one list of a result.
	maxListed = 200
	// textPage is the number of characters of a file or a patch in one result.
	textPage = 18_000
	// maxTextLength bounds a subject or a label, in characters.
	maxTextLength = 4000
)

// skipArg is embedded in the arguments of a tool whose list may be cut.
type skipArg struct {
	Skip uint32 `json:"skip,omitempty" jsonschema:"items to skip, to get the rest of a truncated list"`
}

// clip cuts a list to size, and sets truncated if it had to.
func clip[T any](list []T, truncated *bool) []T { return page(list, 0, maxListed, truncated) }

// page never returns nil.
func page[T any](list []T, skip uint32, limit int, truncated *bool) []T {
	list = list[min(uint(skip), uint(len(list))):]
	*truncated = *truncated || len(list) > limit
	return append([]T{}, list[:min(len(list), limit)]...)
}

func limitOf(asked, byDefault, most uint) int { return int(min(cmp.Or(asked, byDefault), most)) }

// more is embedded in a result that holds a page of a text.
type more struct {
	// Redacted is set if a token or an address was taken out of this page.
	Redacted   bool `json:"redacted,omitempty"`
	Truncated  bool `json:"truncated"`
	NextOffset uint `json:"nextOffset,omitempty"`
}

// pageOf ends a page with a whole line, unless that would leave it nearly empty.
func pageOf(text string, offset uint) (string, more) {
	rest := []rune(text)
	rest = rest[min(offset, uint(len(rest))):]
	var next more
	if len(rest) > textPage {
		end := textPage
		for i, char := range slices.Backward(rest[textPage/2 : textPage]) {
			if char == '\n' {
				end = textPage/2 + i + 1
				break
			}
		}
		rest = rest[:end]
		next = more{Truncated: true, NextOffset: offset + uint(end)}
	}
	next.Redacted = policy.IsRedacted(string(rest))
	return string(rest), next
}

// shareable is a subject, a name or a label as a model may see it.
func (t Table) shareable(text string) string { return cut(t.redactor.Redact(text), maxTextLength) }

func cut(text string, length int) string {
	count := 0
	for i := range text {
		count++
		if count > length {
			return text[:i] + "… [truncated]"
		}
	}
	return text
}
