package main

import (
	"reflect"
	"strconv"
	"strings"
	"testing"

	"belay/backend/plan"
)

type Item struct {
	Name  string `json:"name"`
	Lines []int  `json:"lines,omitempty"`
}

func TestEachActionHasItsOwnArguments(t *testing.T) {
	source, err := generate([]plan.Signature{
		{Action: "stop"},
		{Action: "sort", Parameters: []plan.Parameter{
			{Name: "items", Help: "what to sort", Type: reflect.TypeFor[[]Item]()},
			{Name: "first", Help: "what leads", Type: reflect.TypeFor[*Item]()},
			{Name: "choices", Help: "what to keep", Type: reflect.TypeFor[map[string]bool]()},
		}},
	})
	if err != nil {
		t.Fatal(err)
	}
	want := header + `
export type ActionRequest =
  | (Common & {
      action: "stop";
    })
  | (Common & {
      action: "sort";
      /** what to sort */
      items?: Item[];
      /** what leads */
      first?: Item;
      /** what to keep */
      choices?: Record<string, boolean>;
    });

export interface Item {
  name: string;
  lines?: number[];
}
`
	if source != want {
		t.Errorf("got:\n%s\nwant:\n%s", source, want)
	}
}

func TestATypeThatWouldComeOutWrongIsRefused(t *testing.T) {
	outer := reflect.TypeFor[Item]()
	type Item struct{}
	type Untagged struct{ Name string }
	for name, other := range map[string]reflect.Type{
		"a function":           reflect.TypeFor[[]func()](),
		"a field with no name": reflect.TypeFor[Untagged](),
		"a name that is taken": reflect.TypeFor[Item](),
	} {
		parameters := []plan.Parameter{{Name: "one", Type: outer}, {Name: "other", Type: other}}
		_, err := generate([]plan.Signature{{Action: "sort", Parameters: parameters}})
		if err == nil || !strings.HasPrefix(err.Error(), "other of sort: ") {
			t.Errorf("%s: got %v, want an error that names the argument", name, err)
		}
	}
}

func TestEveryOperationIsInTheUnion(t *testing.T) {
	source, err := generate(plan.Signatures())
	if err != nil {
		t.Fatal(err)
	}
	if len(plan.Actions()) == 0 {
		t.Fatal("no operation is declared")
	}
	for _, action := range plan.Actions() {
		if !strings.Contains(source, "action: "+strconv.Quote(string(action))) {
			t.Errorf("%s is missing", action)
		}
	}
}
