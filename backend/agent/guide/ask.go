package guide

import (
	"context"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"belay/backend/agent/llm"
)

// answers has all that the model has said about one wish, so that nothing is asked twice. An answer
// is one value, unless a list was asked for.
type answers struct {
	given map[string][]string
	// doubtful is the first question whose first value may be runnerUp instead.
	doubtful, runnerUp string
}

func (a *answers) doubt(q question, runnerUp string) {
	if a.doubtful == "" {
		a.doubtful = q.key()
		a.runnerUp = runnerUp
	}
}

// takeRunnerUp changes the doubtful answer, and reports whether there is one.
func (a *answers) takeRunnerUp() bool {
	if a.doubtful == "" {
		return false
	}
	a.given[a.doubtful] = append([]string{a.runnerUp}, a.given[a.doubtful][1:]...)
	return true
}

// question is one for the model.
type question struct {
	// prompt names the instructions and the examples.
	prompt string
	text   string
	// options is empty if any text will do.
	options []string
	// most is how many values a list may have. It is zero if one value is wanted.
	most int
}

// pick asks for one of some options.
func (i *interview) pick(ctx context.Context, prompt, text string, options ...string) (string, error) {
	values, err := i.ask(ctx, question{prompt: prompt, text: text, options: options})
	if err != nil {
		return "", err
	}
	return values[0], nil
}

// ask returns at least one value.
func (i *interview) ask(ctx context.Context, q question) ([]string, error) {
	if known, isKnown := i.answers.given[q.key()]; isKnown {
		return known, nil
	}
	said, err := i.Ask(ctx, q.messages(), q.form())
	if err != nil {
		return nil, err
	}
	values, isValid := q.parse(said.Content)
	if !isValid {
		return nil, ErrOffForm.With().Detailed(said.Content)
	}
	values = q.withoutAfterthoughts(values, said.NearMisses)
	i.answers.given[q.key()] = values
	if runnerUp := q.runnerUp(values[0], said.NearMisses); runnerUp != "" {
		i.answers.doubt(q, runnerUp)
	}
	return values, nil
}

func (q question) key() string { return q.prompt + "\n" + q.text }

// messages puts all that never changes first, so that a local server reads that only once.
func (q question) messages() []llm.Message {
	p := promptNamed(q.prompt)
	messages := []llm.Message{{Role: "system", Content: p.instructions}}
	for _, shown := range slices.Concat(p.examples, p.nearestSpares(q.text)) {
		messages = append(messages,
			llm.Message{Role: "user", Content: shown.text},
			llm.Message{Role: "assistant", Content: q.written(q.valuesOf(shown)...)})
	}
	return append(messages, llm.Message{Role: "user", Content: q.text})
}

func (q question) valuesOf(shown example) []string {
	if q.most == 0 {
		return []string{shown.answer}
	}
	return strings.Split(shown.answer, ", ")
}

// written is an answer as the model is to write it.
func (q question) written(values ...string) string {
	if q.most > 0 {
		return `{"answer": [` + quoted(values) + `]}`
	}
	return `{"answer": ` + quoted(values) + `}`
}

func (q question) form() *jsonschema.Schema {
	value := &jsonschema.Schema{Type: "string"}
	for _, option := range q.options {
		value.Enum = append(value.Enum, option)
	}
	if q.most > 0 {
		value = &jsonschema.Schema{Type: "array", Items: value, MinItems: new(1), MaxItems: new(q.most)}
	}
	return llm.FormOf("answer", value)
}

// parse checks the answer, since a server may ignore the form.
func (q question) parse(text string) (values []string, isValid bool) {
	var one struct{ Answer string }
	var list struct{ Answer []string }
	switch {
	case llm.Decode(text, &list) == nil:
		values = slices.Compact(list.Answer)
	case llm.Decode(text, &one) == nil:
		values = []string{one.Answer}
	}
	isUnknown := func(value string) bool { return len(q.options) > 0 && !slices.Contains(q.options, value) }
	return values, len(values) > 0 && len(values) <= max(q.most, 1) && !slices.ContainsFunc(values, isUnknown)
}

// withoutAfterthoughts ends a list where the model nearly did. Small models tend to run on.
func (q question) withoutAfterthoughts(values, nearMisses []string) []string {
	for count := 1; count < len(values); count++ {
		shorter := withoutSpace(q.written(values[:count]...))
		isThat := func(miss string) bool { return strings.HasPrefix(withoutSpace(miss), strings.TrimSuffix(shorter, "}")) }
		if slices.ContainsFunc(nearMisses, isThat) {
			return values[:count]
		}
	}
	return values
}

// runnerUp is the only other option that begins as a near miss does.
func (q question) runnerUp(chosen string, nearMisses []string) string {
	for _, miss := range nearMisses {
		begun := slices.DeleteFunc(slices.Clone(q.options), func(option string) bool {
			return !strings.HasPrefix(withoutSpace(q.written(option)), withoutSpace(miss))
		})
		if len(begun) == 1 && begun[0] != chosen {
			return begun[0]
		}
	}
	return ""
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }
