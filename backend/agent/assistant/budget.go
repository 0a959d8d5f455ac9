package assistant

import (
	"cmp"
	"encoding/json"
	"sort"
	"strings"
	"time"
	"unicode"

	"belay/backend/agent/llm"
)

// Budget bounds one answer.
type Budget struct {
	Rounds, ToolCalls int
	Time              time.Duration
	// FirstWord is how long a server may be silent at first, while it loads a model
	// and reads the prompt. NextWord is how long after that.
	FirstWord, NextWord time.Duration
	// ContextTokens is the size of the model's window, for the prompt and the answer.
	ContextTokens int
}

const (
	// roomyContext is the size below which tools are described in fewer words.
	roomyContext   = 12_000
	defaultContext = 64_000
	// tokensOfRole is what a chat template puts around each message.
	tokensOfRole = 8
)

// BudgetFor takes the context size that the user set, or 0 to go by the server.
func BudgetFor(address llm.Address, contextTokens int) Budget {
	return Budget{
		Rounds:        12,
		ToolCalls:     40,
		Time:          10 * time.Minute,
		FirstWord:     3 * time.Minute,
		NextWord:      time.Minute,
		ContextTokens: cmp.Or(contextTokens, address.UsualContext(), defaultContext),
	}
}

// roomForPrompt leaves room for the answer.
func roomForPrompt(contextTokens int) int { return contextTokens - min(contextTokens/6, 4096) }

// tokensOf errs on the high side for common tokenizers, which join letters, give a
// token to each digit, and split characters outside ASCII.
func tokensOf(text string) int {
	var twelfths int
	for _, char := range text {
		switch {
		case char > unicode.MaxASCII:
			twelfths += 18
		case unicode.IsDigit(char), char == '\n':
			twelfths += 12
		case unicode.IsLetter(char), char == ' ':
			twelfths += 3
		default:
			twelfths += 6
		}
	}
	return (twelfths + 11) / 12
}

func tokensIn(value any) int {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // a model sees no escapes
	_ = encoder.Encode(value)    // messages and tools always encode
	return tokensOf(text.String())
}

// cutTo returns the start of text that fits, in whole lines where it can.
func cutTo(text string, tokens int) string {
	if tokensOf(text) <= tokens {
		return text // the search would count half a character as more than the whole
	}
	end := sort.Search(len(text)+1, func(end int) bool { return tokensOf(text[:end]) > tokens }) - 1
	kept := strings.ToValidUTF8(text[:max(end, 0)], "")
	line := strings.LastIndexByte(kept, '\n')
	if end < len(text) && line > len(kept)/2 {
		return kept[:line+1]
	}
	return kept
}

// share divides room so that what wants little gets all of it, and the rest get
// equal parts.
func share(room int, wants []int) []int {
	most := sort.Search(max(room, 0)+1, func(most int) bool {
		total := 0
		for _, want := range wants {
			total += min(want, most)
		}
		return total > room
	}) - 1
	shares := make([]int, len(wants))
	for i, want := range wants {
		shares[i] = max(0, min(want, most))
	}
	return shares
}

const (
	trimmedResult = "[This result was left out to save room.]"
	cutMark       = "\n[The rest was cut to save room.]"
)

// fit makes a conversation take up no more than room. It gives up old data first,
// then whole turns, and last the ends of the newest results.
func fit(past []turn, current []llm.Message, room int) (messages []llm.Message, isTrimmed bool, err error) {
	for _, t := range past {
		messages = append(messages, t.messages...)
	}
	messages = append(messages, current...)
	newest := len(messages)
	for messages[newest-1].Role == "tool" {
		newest--
	}
	excess := tokensIn(messages) - room
	if excess <= 0 {
		return messages, false, nil
	}
	for i := 0; i < newest && excess > 0; i++ {
		saved := tokensOf(messages[i].Content) - tokensOf(messages[i].ShortContent)
		if messages[i].ShortContent != "" && saved > 0 {
			excess -= saved
			messages[i].Content = messages[i].ShortContent
		}
	}
	for _, oldest := range past {
		if tokensIn(messages) <= room {
			break
		}
		messages = messages[len(oldest.messages):]
		newest -= len(oldest.messages)
	}
	err = cutResults(messages[newest:], tokensIn(messages)-room)
	return messages, true, err
}

func cutResults(results []llm.Message, excess int) error {
	if excess <= 0 {
		return nil
	}
	wants := make([]int, len(results))
	room := -excess
	for i, result := range results {
		wants[i] = tokensOf(result.Content)
		room += wants[i] - tokensOf(cutMark)
	}
	if room <= 0 {
		return ErrNoRoom
	}
	for i, tokens := range share(room, wants) {
		if tokens < wants[i] {
			results[i].Content = cutTo(results[i].Content, tokens) + cutMark
		}
	}
	return nil
}
