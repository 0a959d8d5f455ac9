package message_test

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"belay/backend/git/gittest"
)

// source is Belay's own code, with its types.
type source struct {
	types.Info
	positions *token.FileSet
	files     []*ast.File
}

// listedPackage is what `go list` says of a package.
type listedPackage struct {
	ImportPath, Dir, Export string
	GoFiles                 []string
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

// loadSource leaves out the files of message and fault, which pass on any key.
func loadSource(t *testing.T) *source {
	t.Helper()
	s := &source{positions: token.NewFileSet(), Info: types.Info{
		Types: map[ast.Expr]types.TypeAndValue{},
		Defs:  map[*ast.Ident]types.Object{},
		Uses:  map[*ast.Ident]types.Object{},
	}}
	exports := map[string]string{}
	compiled := importer.ForCompiler(s.positions, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	checked := map[string]*types.Package{}
	config := types.Config{Importer: importerFunc(func(path string) (*types.Package, error) {
		if pkg := checked[path]; pkg != nil {
			return pkg, nil
		}
		return compiled.Import(path)
	})}

	for _, pkg := range listPackages(t) {
		if !strings.HasPrefix(pkg.ImportPath, "belay/") {
			exports[pkg.ImportPath] = pkg.Export
			continue
		}
		var files []*ast.File
		for _, name := range pkg.GoFiles {
			files = append(files, gittest.Must(parser.ParseFile(s.positions, filepath.Join(pkg.Dir, name), nil, parser.SkipObjectResolution)))
		}
		checked[pkg.ImportPath] = gittest.Must(config.Check(pkg.ImportPath, s.positions, files, &s.Info))
		if pkg.ImportPath != "belay/backend/message" && pkg.ImportPath != "belay/backend/fault" {
			s.files = append(s.files, files...)
		}
	}
	return s
}

// listPackages puts each package after those that it imports.
func listPackages(t *testing.T) (packages []listedPackage) {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "go", "list", "-deps", "-export", "-json=ImportPath,Dir,Export,GoFiles", "belay/app", "belay/app/cli")
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go list: %v\n%s", err, &stderr)
	}
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var pkg listedPackage
		if err := decoder.Decode(&pkg); err != nil {
			t.Fatal(err)
		}
		packages = append(packages, pkg)
	}
	return packages
}

// objectOf returns the variable, field or function that an expression names, if
// any. An element stands for its whole slice or map.
func (s *source) objectOf(expr ast.Expr) types.Object {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return s.ObjectOf(expr)
	case *ast.SelectorExpr:
		return s.ObjectOf(expr.Sel)
	case *ast.IndexExpr:
		return s.objectOf(expr.X)
	}
	return nil
}

// calleeOf returns the full name of the function or method that is called, if it has one.
func (s *source) calleeOf(call *ast.CallExpr) string {
	if callee, ok := s.objectOf(call.Fun).(*types.Func); ok {
		return callee.FullName()
	}
	return ""
}

// assignment is a value on its way into a variable, a field, a parameter or a result.
type assignment struct {
	// to is nil for an element of a literal slice or map.
	to     types.Object
	toType types.Type
	value  ast.Expr
	// call is set if value is one of its arguments.
	call *ast.CallExpr
}

func (s *source) assignments() (all []assignment) {
	for _, file := range s.files {
		ast.PreorderStack(file, nil, func(node ast.Node, parents []ast.Node) bool {
			all = append(all, s.assignmentsOf(node, parents)...)
			return true
		})
	}
	return all
}

func (s *source) assignmentsOf(node ast.Node, parents []ast.Node) (found []assignment) {
	assign := func(to types.Object, value ast.Expr) {
		if to != nil {
			found = append(found, assignment{to: to, toType: to.Type(), value: value})
		}
	}
	switch node := node.(type) {
	case *ast.AssignStmt:
		for i, left := range node.Lhs {
			assign(s.objectOf(left), node.Rhs[min(i, len(node.Rhs)-1)])
		}
	case *ast.ValueSpec:
		for i, value := range node.Values {
			assign(s.objectOf(node.Names[i]), value)
		}
	case *ast.RangeStmt:
		assign(s.objectOf(node.Key), node.X)
		assign(s.objectOf(node.Value), node.X)
	case *ast.ReturnStmt:
		results := s.innermostFunction(parents).Results()
		for i, value := range node.Results {
			assign(results.At(i), value)
		}
	case *ast.CompositeLit:
		return s.elementsOf(node)
	case *ast.CallExpr:
		return s.argumentsOf(node)
	}
	return found
}

func (s *source) innermostFunction(parents []ast.Node) (signature *types.Signature) {
	for _, parent := range parents {
		switch parent := parent.(type) {
		case *ast.FuncDecl:
			signature = s.TypeOf(parent.Name).(*types.Signature)
		case *ast.FuncLit:
			signature = s.TypeOf(parent).(*types.Signature)
		}
	}
	return signature
}

func (s *source) elementsOf(literal *ast.CompositeLit) (found []assignment) {
	kind := s.TypeOf(literal).Underlying()
	if pointer, ok := kind.(*types.Pointer); ok { // an element whose &T is left out
		kind = pointer.Elem().Underlying()
	}
	for i, value := range literal.Elts {
		var key ast.Expr
		if pair, ok := value.(*ast.KeyValueExpr); ok {
			key, value = pair.Key, pair.Value
		}
		switch kind := kind.(type) {
		case *types.Struct:
			var field types.Object = kind.Field(i)
			if key != nil {
				field = s.objectOf(key)
			}
			found = append(found, assignment{to: field, toType: field.Type(), value: value})
		case interface{ Elem() types.Type }:
			found = append(found, assignment{toType: kind.Elem(), value: value})
		}
	}
	return found
}

func (s *source) argumentsOf(call *ast.CallExpr) (found []assignment) {
	signature, ok := s.TypeOf(call.Fun).Underlying().(*types.Signature)
	if !ok || s.Types[call.Fun].IsType() {
		return nil
	}
	last := signature.Params().Len() - 1
	for i, value := range call.Args {
		parameter := signature.Params().At(min(i, last))
		toType := parameter.Type()
		if rest, ok := toType.(*types.Slice); ok && signature.Variadic() && i >= last {
			toType = rest.Elem()
		}
		found = append(found, assignment{to: parameter, toType: toType, value: value, call: call})
	}
	return found
}
