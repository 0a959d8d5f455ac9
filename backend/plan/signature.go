package plan

import (
	"cmp"
	"reflect"
	"slices"
)

// Signature is all that a caller needs to know of an operation. The tool schema, the
// command line's flags and the frontend's types are made from these. They are kept here,
// and not with the operations, because an agent's code may link nothing that can run one.
type Signature struct {
	Action Action
	// Hint tells a model what the action's name does not, if anything.
	Hint string
	// ForAgents is set if an agent may propose it.
	ForAgents bool
	// ForAssistant is set if the assistant may, and no other agent.
	ForAssistant bool
	Parameters   []Parameter
}

// IsFor reports whether an agent of some kind may propose it.
func (s Signature) IsFor(agent Origin) bool {
	return s.ForAgents || s.ForAssistant && agent == FromAssistant
}

// Parameter is one argument of an action. A name has the same type in every action.
type Parameter struct {
	Name string
	Help string
	Type reflect.Type
	// ForAgents is set if an agent may send it.
	ForAgents bool
	// Limits is set if it narrows its action. To ignore it would change more than was asked for.
	Limits bool
	// IsOperand is set if it is what a person types after the action on the command line.
	IsOperand bool
}

// signatures is written only while packages are initialised.
var signatures []Signature

// Register adds a signature. It panics if that clashes with another.
func Register(added Signature) {
	for _, known := range signatures {
		if known.Action == added.Action {
			panic("plan: two operations are named " + string(added.Action))
		}
		for _, parameter := range added.Parameters {
			if other, isShared := known.Parameter(parameter.Name); isShared && other.Type != parameter.Type {
				panic("plan: the argument " + parameter.Name + " has two types")
			}
		}
	}
	signatures = append(signatures, added)
	slices.SortFunc(signatures, func(a, b Signature) int { return cmp.Compare(a.Action, b.Action) })
}

// Signatures lists every operation, in order of name.
func Signatures() []Signature { return slices.Clone(signatures) }

// Actions lists the name of every operation, in order.
func Actions() []Action { return actionsWhere(func(Signature) bool { return true }) }

// AgentActions lists those that an agent of some kind may propose.
func AgentActions(agent Origin) []Action {
	return actionsWhere(func(s Signature) bool { return s.IsFor(agent) })
}

func actionsWhere(isWanted func(Signature) bool) (actions []Action) {
	for _, signature := range signatures {
		if isWanted(signature) {
			actions = append(actions, signature.Action)
		}
	}
	return actions
}

// Parameter finds an argument by its name.
func (s Signature) Parameter(name string) (Parameter, bool) {
	i := slices.IndexFunc(s.Parameters, func(parameter Parameter) bool { return parameter.Name == name })
	if i < 0 {
		return Parameter{}, false
	}
	return s.Parameters[i], true
}
