package assistant

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"belay/backend/agent/policy"
	"belay/backend/fault"
	"belay/backend/view/diff"
)

// Reasons why no resolution is offered.
const (
	ErrBlockRedacted fault.Code = "block_redacted"
	ErrNoResolution  fault.Code = "model_no_resolution"
)

// blockContext is how many lines around a block the model sees.
const blockContext = 15

// Resolution is a text on offer for a block. Nothing writes it.
type Resolution struct {
	Text string `json:"text"`
	// Diff leads to it from the two sides, one after the other.
	Diff diff.File `json:"diff"`
}

func (e *exchange) suggest(ctx context.Context) error {
	block := cmp.Or(e.question.Block, new(Block))
	b, err := e.briefOnBlock(ctx, *block)
	if err != nil {
		return err
	}
	show := e.output.text()
	said, err := e.askOnce(ctx, b, show)
	if err != nil {
		return err
	}
	explanation, text, isFound := lastCodeBlock(said)
	if !isFound || policy.IsRedacted(text) || strings.Contains("\n"+text, "\n<<<<<<< ") {
		return ErrNoResolution
	}
	if !strings.HasSuffix(cmp.Or(block.Ours.Text, block.Theirs.Text), "\n") {
		text = strings.TrimSuffix(text, "\n") // as the file ends
	}
	show(explanation)
	e.output.add(Part{Resolution: &Resolution{Text: text, Diff: diff.Between(block.Ours.Text+block.Theirs.Text, text)}})
	return nil
}

func (e *exchange) briefOnBlock(ctx context.Context, block Block) (briefing, error) {
	reader, err := e.Rules.Policy.Reader(ctx, e.host.Repository(), e.host.Past())
	if err != nil {
		return briefing{}, err
	}
	// Screened as one text, so that a key which spans the parts is found.
	parts := []string{block.Before, block.Ours.Text, block.Theirs.Text, block.After}
	if parts, err = reader.Parts(ctx, e.question.Path, parts...); err != nil {
		return briefing{}, err
	}
	if parts[1] != block.Ours.Text || parts[2] != block.Theirs.Text {
		return briefing{}, ErrBlockRedacted
	}
	base, err := reader.Parts(ctx, e.question.Path, block.Base)
	if err != nil {
		return briefing{}, err
	}
	before := slices.Collect(strings.Lines(parts[0]))
	after := slices.Collect(strings.Lines(parts[3]))
	b := briefing{task: e.question.inLanguage(prompt("suggest"))}
	above := strings.Join(before[max(0, len(before)-blockContext):], "")
	below := strings.Join(after[:min(len(after), blockContext)], "")
	b.add(fmt.Sprintf("Lines before the conflict in %q", e.question.Path), above)
	b.add("The conflict's lines before either side changed them", between(base[0], before, after))
	for _, side := range []Side{block.Ours, block.Theirs} {
		title := fmt.Sprintf("The side %q", e.redactor.Redact(side.Name))
		b.sections = append(b.sections, section{title: title, text: side.Text, isWhole: true})
	}
	b.add("Lines after the conflict", below)
	return b, nil
}

// between returns what lies in base between the lines around a block, if they are there.
func between(base string, before, after []string) string {
	const anchor = 2
	above := strings.Join(before[max(0, len(before)-anchor):], "")
	below := strings.Join(after[:min(len(after), anchor)], "")
	if above != "" && strings.Count(base, above) != 1 {
		return ""
	}
	_, rest, _ := strings.Cut(base, above)
	if below == "" {
		return rest
	}
	if inside, _, isFound := strings.Cut(rest, below); isFound {
		return inside
	}
	return ""
}

// lastCodeBlock separates the last fenced block of some Markdown from the rest.
func lastCodeBlock(markdown string) (rest, code string, isFound bool) {
	lines := slices.Collect(strings.Lines(markdown))
	var fence string
	var opened int
	for i, line := range lines {
		trimmed := strings.TrimSpace(line)
		run := trimmed[:len(trimmed)-len(strings.TrimLeft(trimmed, "`"))]
		switch {
		case fence == "" && len(run) >= len("```"):
			fence = run
			opened = i
			isFound = false
		case fence != "" && run == trimmed && len(run) >= len(fence):
			fence = ""
			isFound = true
			rest = strings.Join(slices.Concat(lines[:opened], lines[i+1:]), "")
			code = strings.Join(lines[opened+1:i], "")
		}
	}
	return strings.TrimSpace(rest), code, isFound
}
