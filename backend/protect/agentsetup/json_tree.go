package agentsetup

import (
	"bytes"
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// node is a value in a JSON file. Its methods change only what they are asked to, and keep
// all else as it was written: order, spacing and comments.
type node struct {
	*hujson.Value
	// margin starts the value's own line, and step is one more level of it.
	margin, step string
}

func rootOf(value *hujson.Value) node {
	root := node{Value: value, step: "  "}
	if members := root.members(); len(members) > 0 {
		before := string(members[0].Name.BeforeExtra)
		if i := strings.LastIndexByte(before, '\n'); i >= 0 {
			root.step = cmp.Or(before[i+1:], root.step)
		}
	}
	return root
}

func (n node) inner(value *hujson.Value) node {
	return node{Value: value, margin: n.margin + n.step, step: n.step}
}

func (n node) asObject() *hujson.Object {
	object, _ := n.Value.Value.(*hujson.Object)
	return object
}

func (n node) asArray() *hujson.Array {
	array, _ := n.Value.Value.(*hujson.Array)
	return array
}

func (n node) members() []hujson.ObjectMember {
	if object := n.asObject(); object != nil {
		return object.Members
	}
	return nil
}

func nameOf(member hujson.ObjectMember) string {
	name, _ := member.Name.Value.(hujson.Literal)
	return name.String()
}

func (n node) find(name string) (_ node, exists bool) {
	members := n.members()
	for i := range members {
		if nameOf(members[i]) == name {
			return n.inner(&members[i].Value), true
		}
	}
	return node{}, false
}

func (n node) elements() (elements []node) {
	if array := n.asArray(); array != nil {
		for i := range array.Elements {
			elements = append(elements, n.inner(&array.Elements[i]))
		}
	}
	return elements
}

func (n node) isEmpty() bool { return len(n.members())+len(n.elements()) == 0 }

func (n node) text() string {
	literal, _ := n.Value.Value.(hujson.Literal)
	return literal.String()
}

// equals goes by meaning.
func (n node) equals(value any) bool {
	standard := n.Clone()
	standard.Standardize()
	encoded, _ := json.Marshal(value) // it holds only text and numbers
	var own, other any
	return json.Unmarshal(standard.Pack(), &own) == nil && json.Unmarshal(encoded, &other) == nil && reflect.DeepEqual(own, other)
}

// written is a value as it looks one level inside this one.
func (n node) written(value any) hujson.Value {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(n.margin+n.step, n.step)
	_ = encoder.Encode(value) // it holds only text and numbers
	parsed, _ := hujson.Parse(bytes.TrimSpace(text.Bytes()))
	return parsed
}

// openLine makes room for a last item. It takes what stands before the closing bracket, and
// returns what is to stand before the item. A comment stays with the item that it was beside.
func (n node) openLine(closing *hujson.Extra) hujson.Extra {
	comments := strings.TrimRight(string(*closing), " \t\n")
	*closing = hujson.Extra("\n" + n.margin)
	return hujson.Extra(comments + "\n" + n.margin + n.step)
}

// closeLine undoes [node.openLine].
func closeLine(before hujson.Extra, next *hujson.Extra, isEmpty bool) {
	comments := strings.TrimRight(string(before), " \t\n")
	if *next = hujson.Extra(comments + string(*next)); isEmpty && len(bytes.TrimSpace(*next)) == 0 {
		*next = nil
	}
}

// keepTrailingComma is for a value that becomes the last in another's place. The library writes
// a comma after the last value unless what follows that is nil.
func keepTrailingComma(was hujson.Value, is *hujson.Value) {
	if was.AfterExtra == nil {
		is.AfterExtra = nil
	} else if is.AfterExtra == nil {
		is.AfterExtra = hujson.Extra{}
	}
}

// set adds a member to an object, or replaces it.
func (n node) set(name string, value any) node {
	written := n.written(value)
	if old, exists := n.find(name); exists {
		if !old.equals(value) {
			old.Value.Value = written.Value
		}
		return old
	}
	object := n.asObject()
	written.BeforeExtra = hujson.Extra(" ")
	if last := len(object.Members) - 1; last >= 0 {
		keepTrailingComma(object.Members[last].Value, &written)
	}
	key := hujson.Value{BeforeExtra: n.openLine(&object.AfterExtra), Value: hujson.String(name)}
	object.Members = append(object.Members, hujson.ObjectMember{Name: key, Value: written})
	return n.inner(&object.Members[len(object.Members)-1].Value)
}

// push adds an element to an array.
func (n node) push(value any) {
	array := n.asArray()
	written := n.written(value)
	if last := len(array.Elements) - 1; last >= 0 {
		keepTrailingComma(array.Elements[last], &written)
	}
	written.BeforeExtra = n.openLine(&array.AfterExtra)
	array.Elements = append(array.Elements, written)
}

// delete removes a member, if the node is an object that has it.
func (n node) delete(name string) (wasThere bool) {
	i := slices.IndexFunc(n.members(), func(member hujson.ObjectMember) bool { return nameOf(member) == name })
	if i < 0 {
		return false
	}
	object := n.asObject()
	next := &object.AfterExtra
	if i+1 < len(object.Members) {
		next = &object.Members[i+1].Name.BeforeExtra
	}
	closeLine(object.Members[i].Name.BeforeExtra, next, len(object.Members) == 1)
	if i > 0 && i == len(object.Members)-1 {
		keepTrailingComma(object.Members[i].Value, &object.Members[i-1].Value)
	}
	object.Members = slices.Delete(object.Members, i, i+1)
	return true
}

// deleteElements removes those that isGone chooses, if the node is an array.
func (n node) deleteElements(isGone func(node) bool) (anyWent bool) {
	array := n.asArray()
	for i, element := range slices.Backward(n.elements()) {
		if !isGone(element) {
			continue
		}
		next := &array.AfterExtra
		if i+1 < len(array.Elements) {
			next = &array.Elements[i+1].BeforeExtra
		}
		closeLine(element.BeforeExtra, next, len(array.Elements) == 1)
		if i > 0 && i == len(array.Elements)-1 {
			keepTrailingComma(array.Elements[i], &array.Elements[i-1])
		}
		array.Elements = slices.Delete(array.Elements, i, i+1)
		anyWent = true
	}
	return anyWent
}
