// Package message holds sentences as a key and values, so that the window can
// translate them and a terminal or an agent can read them in English.
package message

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
)

// Key names a sentence in en.json, as "section.name".
type Key string

// With fills the sentence's placeholders from alternating names and values. A
// value named "count" also chooses between singular and plural.
func (k Key) With(pairs ...any) Message {
	values := make(map[string]string, len(pairs)/2)
	for i := 0; i+1 < len(pairs); i += 2 {
		values[fmt.Sprint(pairs[i])] = fmt.Sprint(pairs[i+1])
	}
	return Message{Key: k, Values: values}
}

// Message is a sentence that has no language yet.
type Message struct {
	Key    Key               `json:"key"`
	Values map[string]string `json:"values"`
	// Topic, if set, is another sentence that fills the placeholder "topic".
	Topic *Message `json:"topic,omitempty"`
}

// About returns the message with a topic.
func (m Message) About(topic Message) Message {
	m.Topic = &topic
	return m
}

// String returns the sentence in English.
func (m Message) String() string { return m.in(english()) }

// In returns the sentence in one of the window's languages, or else in English.
func (m Message) In(language string) string {
	if language == "zh-CN" {
		return m.in(chinese())
	}
	return m.String()
}

func (m Message) in(sentences catalog) string {
	section, name, _ := strings.Cut(string(m.Key), ".")
	template := cmp.Or(sentences[section][name+"_other"], sentences[section][name])
	if m.Values["count"] == "1" {
		template = cmp.Or(sentences[section][name+"_one"], template)
	}
	var replacements []string
	if m.Topic != nil {
		replacements = append(replacements, "{{topic}}", m.Topic.in(sentences))
	}
	for name, value := range m.Values {
		replacements = append(replacements, "{{"+name+"}}", value)
	}
	return strings.NewReplacer(replacements...).Replace(template)
}

// catalog has a language's sentences by section and name.
type catalog map[string]map[string]string

// The window loads the same files, in i18next's format, so each sentence is
// written once.
var (
	//go:embed en.json
	englishJSON []byte
	//go:embed zh-CN.json
	chineseJSON []byte

	english = sync.OnceValue(func() catalog { return parse(englishJSON) })
	chinese = sync.OnceValue(func() catalog { return parse(chineseJSON) })
)

func parse(content []byte) (sentences catalog) {
	if err := json.Unmarshal(content, &sentences); err != nil {
		panic(err)
	}
	return sentences
}
