package cli

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"belay/backend/fault"
	"belay/backend/git"
	"belay/backend/plan"
)

// Reasons to refuse the value of a flag.
const (
	ErrNotJSON fault.Code = "flag_not_json"
	ErrNoSteps fault.Code = "no_steps"
)

// The flag --path stands for either of these arguments, whichever its action takes.
const (
	pathArgument  = "path"
	pathsArgument = "paths"
)

// argumentFlags are the flags of `belay preview`: one for each argument of any action.
type argumentFlags struct {
	set *pflag.FlagSet
	// values has what each flag writes to, by the name of its argument.
	values map[string]any
}

func addArgumentFlags(set *pflag.FlagSet) argumentFlags {
	flags := argumentFlags{set: set, values: map[string]any{}}
	for _, signature := range plan.Signatures() {
		for _, parameter := range signature.Parameters {
			if flags.values[parameter.Name] == nil {
				flags.values[parameter.Name] = addFlag(set, parameter)
			}
		}
	}
	set.Lookup("steps").Usage = "with no ACTION, the steps of a plan: a `JSON` list of objects, each with an action and its arguments; " +
		set.Lookup("steps").Usage
	return flags
}

// jsonText is the value of a flag whose argument is no plain text, number or list of paths.
type jsonText string

func addFlag(set *pflag.FlagSet, parameter plan.Parameter) any {
	name := flagName(parameter.Name)
	usage := usageOf(parameter.Name)
	t := parameter.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch {
	case t == reflect.TypeFor[git.Path](), t == reflect.TypeFor[[]git.Path]():
		return set.StringArray(name, nil, usage+"; a `PATH` counts from the repository's root, and the flag can be repeated")
	case parameter.Name == "message":
		return set.StringP(name, "m", "", usage)
	case t.Kind() == reflect.String:
		return set.String(name, "", usage)
	case t.Kind() == reflect.Int:
		return set.Int(name, 0, usage)
	case t.Kind() == reflect.Bool:
		return set.Bool(name, false, usage)
	}
	return (*jsonText)(set.String(name, "", usage+", as `JSON`"))
}

var capital = regexp.MustCompile(`[A-Z]`)

// flagName makes include-untracked of includeUntracked.
func flagName(argument string) string {
	return strings.ToLower(capital.ReplaceAllString(argument, "-$0"))
}

// usageOf says what an argument is, or if that depends on the action, where to look.
func usageOf(argument string) string {
	var actions, meanings []string
	for _, signature := range plan.Signatures() {
		if parameter, isTaken := signature.Parameter(argument); isTaken {
			actions = append(actions, string(signature.Action))
			meanings = append(meanings, parameter.Help)
		}
	}
	if len(slices.Compact(meanings)) > 1 {
		return "see the actions above"
	}
	return "for " + strings.Join(actions, ", ") + ": " + meanings[0]
}

// actionsHelp lists each action with its flags.
func actionsHelp() string {
	var text strings.Builder
	for _, signature := range plan.Signatures() {
		fmt.Fprintf(&text, "\n  %s", signature.Action)
		for _, parameter := range signature.Parameters {
			fmt.Fprintf(&text, "\n      --%-18s %s", flagName(parameter.Name), parameter.Help)
		}
	}
	return text.String()
}

// request reads the flags that were given. words are an action, and perhaps its operand.
func (f argumentFlags) request(words []string) (plan.Request, error) {
	args, err := f.arguments()
	if err != nil {
		return plan.Request{}, err
	}
	if len(words) == 0 {
		return planOf(args)
	}
	signatures := plan.Signatures()
	signature := signatures[slices.Index(plan.Actions(), plan.Action(words[0]))]
	placePaths(args, signature)
	if len(words) > 1 {
		placeOperand(args, signature, words[1])
	}
	return plan.NewRequest(signature.Action, args), nil
}

func (f argumentFlags) arguments() (plan.Args, error) {
	args := plan.Args{}
	for name, value := range f.values {
		if !f.set.Changed(flagName(name)) {
			continue
		}
		switch value := value.(type) {
		case *[]string:
			var paths []git.Path
			for _, typed := range *value {
				paths = append(paths, git.Path(typed))
			}
			args[name] = paths
		case *jsonText:
			var parsed any
			if err := json.Unmarshal([]byte(*value), &parsed); err != nil {
				return nil, ErrNotJSON.With("flag", flagName(name), "cause", err)
			}
			args[name] = parsed
		default:
			args[name] = reflect.ValueOf(value).Elem().Interface()
		}
	}
	return args, nil
}

func planOf(args plan.Args) (request plan.Request, _ error) {
	text, err := json.Marshal(args)
	if err == nil {
		err = json.Unmarshal(text, &request)
	}
	if err != nil {
		return plan.Request{}, ErrNotJSON.With("flag", "steps", "cause", err)
	}
	if len(request.Steps) == 0 {
		return plan.Request{}, ErrNoSteps
	}
	return request, nil
}

// placePaths gives every --path to an action that takes only a list, and the last to any other.
func placePaths(args plan.Args, signature plan.Signature) {
	typed, isGiven := args[pathArgument].([]git.Path)
	if !isGiven {
		return
	}
	_, takesOne := signature.Parameter(pathArgument)
	_, takesList := signature.Parameter(pathsArgument)
	if takesOne || !takesList {
		args[pathArgument] = typed[len(typed)-1]
		return
	}
	delete(args, pathArgument)
	others, _ := args[pathsArgument].([]git.Path)
	args[pathsArgument] = append(others, typed...)
}

// placeOperand takes the word after the action for its target, unless the action has
// another operand that no flag has given.
func placeOperand(args plan.Args, signature plan.Signature, word string) {
	for _, parameter := range signature.Parameters {
		if !parameter.IsOperand {
			continue
		}
		if parameter.Type == reflect.TypeFor[[]git.Path]() {
			paths, _ := args[parameter.Name].([]git.Path)
			args[parameter.Name] = append(paths, git.Path(word))
			return
		}
		if args[parameter.Name] == nil || args[parameter.Name] == "" {
			args[parameter.Name] = reflect.ValueOf(word).Convert(parameter.Type).Interface()
			return
		}
	}
	args["target"] = word
}
