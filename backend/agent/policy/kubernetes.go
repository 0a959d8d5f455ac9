package policy

import (
	"regexp"
	"strings"
)

const quotedString = `"(?:[^"\\]|\\.)*"`

var (
	secretKind = regexp.MustCompile(`kind"?:[ \t]*["']?[Ss]ecret\b`)

	// A Secret's data is either a block of indented lines, or in braces as in JSON.
	blockStart = regexp.MustCompile(`^(?:data|stringData):\s*(?:#.*)?$`)
	blockEntry = regexp.MustCompile(`^[\w."'-]+:(?:\s+|$)`)
	braced     = regexp.MustCompile(`\b(?:data|stringData)"?:\s*\{(?:` + quotedString + `|[^{}"])*`)
	bracedPair = regexp.MustCompile(`([\w."'-]+:\s*)(` + quotedString + `|[^,\s]+)`)

	// noValue is what follows a key whose value is empty, or is on the next lines.
	noValue = regexp.MustCompile(`^(?:[|>][-+\d]*|""|''|)$`)
	// interruption is a line that does not end a block, however it is indented.
	interruption = regexp.MustCompile(`^(?:$|#|\{\{|<{7}|={7}|>{7}|\|{7})`)
)

// withoutKubernetesData hides the values of each Kubernetes Secret, and keeps their keys.
// It goes by lines, since a template or a file in conflict is not YAML that would parse.
func withoutKubernetesData(text string) string {
	if !secretKind.MatchString(text) {
		return text
	}
	const separator = "\n---"
	documents := strings.Split(text, separator)
	for i, document := range documents {
		if secretKind.MatchString(document) {
			documents[i] = braced.ReplaceAllStringFunc(hideBlocks(document), hideBraced)
		}
	}
	return strings.Join(documents, separator)
}

func hideBlocks(document string) string {
	const outside = -1
	blockIndent := outside
	entryIndent := 0
	var kept strings.Builder
	for line := range strings.Lines(document) {
		content := strings.TrimSpace(line)
		indent := strings.Index(line, content)
		isIndented := blockIndent != outside && indent > blockIndent
		switch {
		case isIndented:
			key := blockEntry.FindString(content)
			if entryIndent == 0 && key != "" {
				entryIndent = indent
			}
			if indent > entryIndent {
				key = "" // the line belongs to a long value
			}
			line = line[:indent] + key + hideValue(content[len(key):]) + line[indent+len(content):]
		case blockStart.MatchString(content):
			blockIndent = indent
			entryIndent = 0
		case !interruption.MatchString(content):
			blockIndent = outside
		}
		kept.WriteString(line)
	}
	return kept.String()
}

func hideBraced(data string) string {
	opening, pairs, _ := strings.Cut(data, "{")
	return opening + "{" + bracedPair.ReplaceAllStringFunc(pairs, func(pair string) string {
		parts := bracedPair.FindStringSubmatch(pair)
		return parts[1] + hideValue(parts[2])
	})
}

func hideValue(value string) string {
	if noValue.MatchString(value) || !isLiteral(value) {
		return value
	}
	return hide(value)
}
