package tools

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"belay/backend/agent/arguments"
	"belay/backend/plan"
)

// planForm is the arguments of create_operation_plan, made from the signatures of the
// operations that an agent may propose. It is one flat object, since many servers take no
// schema with alternatives. Each step has the same arguments, which are explained only once.
func planForm(agent plan.Origin) arguments.Form {
	step := []reflect.StructField{field("action", reflect.TypeFor[string](), "", true)}
	whole := []reflect.StructField{field("action", reflect.TypeFor[string](), "", false)}
	for _, parameter := range agentParameters(agent) {
		step = append(step, field(parameter.Name, parameter.Type, "", false))
		whole = append(whole, field(parameter.Name, parameter.Type, helpOn(agent, parameter.Name), false))
	}
	reason := field("reason", reflect.TypeFor[string](), "one sentence for the user", false)
	step = append(step, field("reason", reflect.TypeFor[string](), "", false))
	steps := field("steps", reflect.SliceOf(reflect.StructOf(step)),
		"in place of action: several actions that run in order, each on the result of the one before, with one approval and one undo", false)
	whole = append(whole, steps, reason)

	var actions []any
	for _, signature := range agentSignatures(agent) {
		actions = append(actions, string(signature.Action))
	}
	return arguments.ForType(reflect.StructOf(whole), arguments.Choices{"action": actions})
}

func field(name string, t reflect.Type, help string, isRequired bool) reflect.StructField {
	tag := fmt.Sprintf("json:%q", name+",omitempty")
	if isRequired {
		tag = fmt.Sprintf("json:%q", name)
	}
	if help != "" {
		tag += fmt.Sprintf(" jsonschema:%q", help)
	}
	return reflect.StructField{Name: strings.ToUpper(name), Type: t, Tag: reflect.StructTag(tag)}
}

// agentSignatures leaves out an action that has steps of its own, since the form has another use for that name.
func agentSignatures(agent plan.Origin) []plan.Signature {
	return slices.DeleteFunc(plan.Signatures(), func(signature plan.Signature) bool {
		_, hasSteps := signature.Parameter("steps")
		return hasSteps || !signature.IsFor(agent)
	})
}

// agentParameters has each argument that an agent may send to any action, once.
func agentParameters(agent plan.Origin) (parameters []plan.Parameter) {
	for _, signature := range agentSignatures(agent) {
		for _, parameter := range signature.Parameters {
			isListed := slices.ContainsFunc(parameters, func(other plan.Parameter) bool { return other.Name == parameter.Name })
			if parameter.ForAgents && !isListed {
				parameters = append(parameters, parameter)
			}
		}
	}
	return parameters
}

// helpOn says what an argument is to each action that takes it.
func helpOn(agent plan.Origin, name string) string {
	var meanings []string
	actionsOf := map[string][]string{}
	for _, signature := range agentSignatures(agent) {
		parameter, isTaken := signature.Parameter(name)
		if !isTaken || !parameter.ForAgents {
			continue
		}
		if actionsOf[parameter.Help] == nil {
			meanings = append(meanings, parameter.Help)
		}
		actionsOf[parameter.Help] = append(actionsOf[parameter.Help], string(signature.Action))
	}
	var lines []string
	for _, meaning := range meanings {
		lines = append(lines, strings.Join(actionsOf[meaning], ", ")+": "+meaning)
	}
	return strings.Join(lines, ". ")
}

// hints are what the actions' names do not tell a model.
func hints(agent plan.Origin) string {
	var sentences []string
	for _, signature := range agentSignatures(agent) {
		if signature.Hint != "" {
			sentences = append(sentences, signature.Hint)
		}
	}
	return strings.Join(sentences, " ")
}
