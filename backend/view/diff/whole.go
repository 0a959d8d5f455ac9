package diff

import (
	"fmt"
	"slices"
	"strings"
)

const contextLines = 3

// Rewrite changes a version of a file, and keeps the number of its lines.
type Rewrite func(version string) (string, error)

// Narrow turns a patch that holds every line of its files into an ordinary one.
// Each version passes through rewrite whole, so rewrite sees what lies outside
// the hunks too. Blob ids are left out, since they no longer fit the text.
func Narrow(whole string, rewrite Rewrite) (string, error) {
	var patch strings.Builder
	lines := slices.Collect(strings.Lines(whole))
	for len(lines) > 0 {
		line := lines[0]
		lines = lines[1:]
		if !strings.HasPrefix(line, "@@") {
			if !strings.HasPrefix(line, "index ") {
				patch.WriteString(line)
			}
			continue
		}
		end := slices.IndexFunc(lines, func(line string) bool { return !strings.ContainsAny(line[:1], ` +-\`) })
		if end < 0 {
			end = len(lines)
		}
		body, err := rewriteVersions(lines[:end], rewrite)
		if err != nil {
			return "", err
		}
		writeHunks(&patch, body)
		lines = lines[end:]
	}
	return patch.String(), nil
}

func rewriteVersions(body []string, rewrite Rewrite) ([]string, error) {
	result := slices.Clone(body)
	for _, sign := range []byte("-+") {
		var places []int
		var version strings.Builder
		for i, line := range body {
			if line[0] == ' ' || line[0] == sign {
				places = append(places, i)
				version.WriteString(line[1:])
			}
		}
		rewritten, err := rewrite(version.String())
		if err != nil {
			return nil, err
		}
		lines := slices.Collect(strings.Lines(rewritten))
		if len(lines) != len(places) {
			return nil, fmt.Errorf("diff: %d lines were rewritten as %d", len(places), len(lines))
		}
		for n, i := range places {
			if lines[n] != body[i][1:] { // a shared line keeps a change made in either version
				result[i] = body[i][:1] + lines[n]
			}
		}
	}
	return result, nil
}

func writeHunks(patch *strings.Builder, body []string) {
	shown := make([]bool, len(body)+1)
	for i, line := range body {
		switch line[0] {
		case '+', '-':
			for near := max(0, i-contextLines); near < min(len(body), i+contextLines+1); near++ {
				shown[near] = true
			}
		case '\\': // "No newline at end of file" goes with the line before it
			shown[i] = i > 0 && shown[i-1]
		}
	}
	var before, after lineCounter
	start := 0
	for i, line := range body {
		before.count(line[0] == ' ' || line[0] == '-', shown[i])
		after.count(line[0] == ' ' || line[0] == '+', shown[i])
		if !shown[i] {
			start = i + 1
		} else if !shown[i+1] {
			fmt.Fprintf(patch, "@@ -%s +%s @@\n%s", before.end(), after.end(), strings.Join(body[start:i+1], ""))
		}
	}
}

// lineCounter counts one version's lines: all so far, and those in the hunk under way.
type lineCounter struct{ passed, length int }

func (c *lineCounter) count(hasLine, isShown bool) {
	if hasLine {
		c.passed++
	}
	if hasLine && isShown {
		c.length++
	}
}

// end returns the hunk's range as its header has it, and starts the next.
func (c *lineCounter) end() string {
	length := c.length
	c.length = 0
	switch length {
	case 0:
		return fmt.Sprintf("%d,0", c.passed)
	case 1:
		return fmt.Sprint(c.passed)
	}
	return fmt.Sprintf("%d,%d", c.passed-length+1, length)
}
