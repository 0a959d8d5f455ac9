package git

import (
	"cmp"
	"slices"
	"strings"
)

// Verb is a command in the todo list of a rebase, or of a series of picks.
type Verb string

// The verbs that Belay tells apart.
const (
	VerbPick   Verb = "pick"
	VerbRevert Verb = "revert"
	VerbReword Verb = "reword"
	VerbEdit   Verb = "edit"
	VerbSquash Verb = "squash"
	VerbFixup  Verb = "fixup"
	VerbDrop   Verb = "drop"
	VerbBreak  Verb = "break"
	VerbExec   Verb = "exec"
	VerbMerge  Verb = "merge"
	VerbReset  Verb = "reset"
)

var abbreviations = map[string]Verb{
	"p": VerbPick,
	"r": VerbReword,
	"e": VerbEdit,
	"s": VerbSquash,
	"f": VerbFixup,
	"d": VerbDrop,
	"b": VerbBreak,
	"x": VerbExec,
	"m": VerbMerge,
	"t": VerbReset,
}

// StartsCommit reports whether the verb makes a commit of its own.
func (v Verb) StartsCommit() bool {
	return v == VerbPick || v == VerbRevert || v == VerbReword || v == VerbEdit
}

// Joins reports whether the verb amends the commit before it.
func (v Verb) Joins() bool { return v == VerbSquash || v == VerbFixup }

func (v Verb) takesCommit() bool { return v.StartsCommit() || v.Joins() || v == VerbDrop }

// Pauses reports whether the verb hands over to the user.
func (v Verb) Pauses() bool { return v == VerbReword || v == VerbEdit || v == VerbBreak }

// IsOpaque reports whether what the verb does is known only once it has run.
func (v Verb) IsOpaque() bool { return v == VerbExec || v == VerbMerge || v == VerbReset }

// Instruction is one line of a todo list.
type Instruction struct {
	Verb Verb
	// TakesMessage makes a fixup replace the message too, as `fixup -C` does.
	TakesMessage bool
	// Commit is empty for a verb that takes none.
	Commit Revision
	// Rest is the remainder of the line, which is usually the commit's subject.
	Rest string
}

// String is the line as git reads it.
func (in Instruction) String() string {
	words := []string{string(in.Verb)}
	if in.TakesMessage {
		words = append(words, "-C")
	}
	words = append(words, string(in.Commit), in.Rest)
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}

// IsNewMessage reports whether the line is how Belay gives a commit a new message: a
// `fixup -C` with no subject after it.
func (in Instruction) IsNewMessage() bool { return in.TakesMessage && in.Rest == "" }

// isCounted reports whether the line is about one of the user's commits.
func (in Instruction) isCounted() bool {
	if in.Verb == VerbMerge {
		return true
	}
	return in.Commit != "" && !in.IsNewMessage()
}

// Todo is a list of instructions, in the order in which git follows them.
type Todo []Instruction

// String is the list as git reads it.
func (todo Todo) String() string {
	var text strings.Builder
	for _, instruction := range todo {
		text.WriteString(instruction.String() + "\n")
	}
	return text.String()
}

func (todo Todo) countCommits() (count int) {
	for _, instruction := range todo {
		if instruction.isCounted() {
			count++
		}
	}
	return count
}

// parseTodo keeps every line that is not blank, so that writing the list back
// loses nothing. The first word of a line that it does not know is its verb.
func parseTodo(text string) (todo Todo) {
	for line := range strings.Lines(text) {
		word, rest := cutWord(line)
		if word == "" {
			continue
		}
		instruction := Instruction{Verb: cmp.Or(abbreviations[word], Verb(word)), Rest: rest}
		if instruction.Verb.takesCommit() {
			word, rest = cutWord(rest)
			if word == "-C" || word == "-c" {
				instruction.TakesMessage = true
				word, rest = cutWord(rest)
			}
			instruction.Commit = Revision(word)
			instruction.Rest = rest
		}
		todo = append(todo, instruction)
	}
	return todo
}

func cutWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if i := strings.IndexAny(text, " \t"); i >= 0 {
		return text[:i], strings.TrimSpace(text[i:])
	}
	return text, ""
}
