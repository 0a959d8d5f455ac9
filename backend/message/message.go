// Package message holds sentences as a key and values, so that the window can
// translate them and a terminal or an agent can read them in English.
package message

import (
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
func (m Message) String() string {
	section, name, _ := strings.Cut(string(m.Key), ".")
	plural := "_other"
	if m.Values["count"] == "1" {
		plural = "_one"
	}
	template, ok := english()[section][name+plural]
	if !ok {
		template = english()[section][name]
	}
	var replacements []string
	if m.Topic != nil {
		replacements = append(replacements, "{{topic}}", m.Topic.String())
	}
	for name, value := range m.Values {
		replacements = append(replacements, "{{"+name+"}}", value)
	}
	return strings.NewReplacer(replacements...).Replace(template)
}

// The window loads the same file, in i18next's format, so each sentence is
// written once.
//
//go:embed en.json
var catalog []byte

var english = sync.OnceValue(func() (sections map[string]map[string]string) {
	if err := json.Unmarshal(catalog, &sections); err != nil {
		panic(err)
	}
	return sections
})
