package workspace_test

import (
	"reflect"
	"testing"

	"belay/backend/agent/tools"
	"belay/backend/workspace"
)

// A type assertion would reach any method beyond those that the tools declare.
func TestAnAgentsHostHasNoOtherMethodOrField(t *testing.T) {
	t.Parallel()
	host := reflect.TypeFor[workspace.Host]()
	for method := range reflect.PointerTo(host).Methods() {
		if _, declared := reflect.TypeFor[tools.Host]().MethodByName(method.Name); !declared {
			t.Errorf("it has the method %s", method.Name)
		}
	}
	for field := range host.Fields() {
		if field.IsExported() {
			t.Errorf("it has the field %s", field.Name)
		}
	}
}
