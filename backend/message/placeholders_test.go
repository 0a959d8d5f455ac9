package message_test

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"
	"strings"
	"testing"

	"belay/backend/message"
)

const (
	keyType  = "belay/backend/message.Key"
	codeType = "belay/backend/fault.Code"
)

// TestEverySentenceGetsTheValuesThatItNeeds finds each place where a key becomes a
// sentence, follows the key back to its constants, and renders each of them with the
// names that are passed there.
func TestEverySentenceGetsTheValuesThatItNeeds(t *testing.T) {
	s := loadSource(t)
	c := callers{t: t, source: s, all: s.assignments(), catalog: readCatalog(t), rendered: map[message.Key]bool{}}

	for _, file := range s.files {
		for _, declaration := range file.Decls {
			c.checkCalls(declaration)
		}
	}
	for _, a := range c.all {
		if c.makesAnError(a) {
			c.follow(a.value, values{}, nil)
		}
	}

	// A key that was reached from nowhere is unused, or is used in a way that this test
	// cannot follow. Package fault makes the two that are left out.
	for _, key := range declaredKeys() {
		if !c.rendered[key] && key != "error.unexpected" && key != "error.cancelled" {
			t.Errorf("nothing was found that says %s", key)
		}
	}
}

// callers checks the places that make sentences.
type callers struct {
	t *testing.T
	*source
	all      []assignment
	catalog  map[string]string
	rendered map[message.Key]bool
}

// values is what is known of a sentence's values.
type values struct {
	names []string
	// rest is the variadic parameter through which a function's caller adds more, if any.
	rest types.Object
}

func (c callers) checkCalls(declaration ast.Decl) {
	calls := map[string][]*ast.CallExpr{}
	for node := range ast.Preorder(declaration) {
		if call, ok := node.(*ast.CallExpr); ok {
			calls[c.calleeOf(call)] = append(calls[c.calleeOf(call)], call)
		}
	}
	// A topic is added once the message is made, so one anywhere in the function counts.
	var given values
	if len(calls["(belay/backend/message.Message).About"]) > 0 {
		given.names = []string{"topic"}
	}
	for _, call := range slices.Concat(calls["("+keyType+").With"], calls["("+codeType+").With"]) {
		c.follow(receiverOf(call), c.withPairs(given, call.Args, call.Ellipsis.IsValid()), nil)
	}
	for _, call := range calls["("+codeType+").Error"] {
		c.follow(receiverOf(call), values{}, nil)
	}
}

func receiverOf(call *ast.CallExpr) ast.Expr { return call.Fun.(*ast.SelectorExpr).X }

// makesAnError reports whether a bare code is handed on as an error, and so with no values.
func (c callers) makesAnError(a assignment) bool {
	isCompared := a.call != nil && c.calleeOf(a.call) == "errors.Is"
	return c.TypeOf(a.value).String() == codeType && types.IsInterface(a.toType) && !isCompared
}

// withPairs adds the names among alternating names and values.
func (c callers) withPairs(given values, args []ast.Expr, isSpread bool) values {
	if isSpread {
		return c.withSlice(given, args[0])
	}
	for pair := range slices.Chunk(args, 2) {
		name := c.Types[pair[0]].Value
		if name == nil || name.Kind() != constant.String || len(pair) != 2 {
			c.t.Errorf("%s: want a constant name, and then a value", c.positions.Position(pair[0].Pos()))
			continue
		}
		given.names = append(slices.Clip(given.names), constant.StringVal(name))
	}
	return given
}

// withSlice adds the names in append(pairs, …), in a literal's variable, or in a variadic parameter.
func (c callers) withSlice(given values, pairs ast.Expr) values {
	if appended, ok := pairs.(*ast.CallExpr); ok {
		return c.withPairs(c.withSlice(given, appended.Args[0]), appended.Args[1:], false)
	}
	for _, a := range c.all {
		if literal, ok := a.value.(*ast.CompositeLit); ok && a.call == nil && a.to == c.objectOf(pairs) {
			return c.withPairs(given, literal.Elts, false)
		}
	}
	given.rest = c.objectOf(pairs)
	return given
}

// follow renders each constant that an expression may hold. The trail is the
// variables that led to it.
func (c callers) follow(expr ast.Expr, given values, trail []types.Object) {
	if known := c.Types[expr]; known.Value != nil {
		c.render(expr, known, given.names)
		return
	}
	switch expr := ast.Unparen(expr).(type) {
	case *ast.CompositeLit:
		for _, element := range expr.Elts {
			c.follow(element, given, trail)
		}
	case *ast.KeyValueExpr:
		c.follow(expr.Value, given, trail)
	case *ast.CallExpr:
		if signature, ok := c.TypeOf(expr.Fun).(*types.Signature); ok {
			for result := range signature.Results().Variables() {
				c.followVariable(result, given, trail)
			}
		}
	default:
		c.followVariable(c.objectOf(expr), given, trail)
	}
}

func (c callers) followVariable(variable types.Object, given values, trail []types.Object) {
	if variable == nil || slices.Contains(trail, variable) {
		return
	}
	for _, a := range c.all {
		if a.to == variable {
			c.follow(a.value, c.withRestOf(a.call, given), append(trail, variable))
		}
	}
}

// withRestOf adds the pairs that one call passes for given.rest.
func (c callers) withRestOf(call *ast.CallExpr, given values) values {
	if call == nil || given.rest == nil {
		return given
	}
	var args []ast.Expr
	for _, a := range c.argumentsOf(call) {
		if a.to == given.rest {
			args = append(args, a.value)
		}
	}
	return c.withPairs(values{names: given.names}, args, len(args) > 0 && call.Ellipsis.IsValid())
}

func (c callers) render(at ast.Expr, known types.TypeAndValue, names []string) {
	prefix, isSentence := map[string]string{keyType: "", codeType: "error."}[known.Type.String()]
	if !isSentence || constant.StringVal(known.Value) == "" {
		return
	}
	key := message.Key(prefix + constant.StringVal(known.Value))
	c.rendered[key] = true
	place := c.positions.Position(at.Pos())

	// The window finds no plural sentence at all without a count.
	if c.catalog[string(key)+"_other"] != "" && !slices.Contains(names, "count") {
		c.t.Errorf("%s: %s needs a count", place, key)
	}
	for _, value := range []int{1, 2} {
		var pairs []any
		for _, name := range names {
			pairs = append(pairs, name, value)
		}
		if sentence := key.With(pairs...).String(); sentence == "" || strings.Contains(sentence, "{{") {
			c.t.Errorf("%s: given %q, %s reads %q", place, names, key, sentence)
			return
		}
	}
}
