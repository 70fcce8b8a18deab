package kinds

import (
	"fmt"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/decls"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// guards refuse a call that would take all memory or time by itself. A rule's cost is counted only after each call.
var guards = map[string]func(args []ref.Val) error{
	"quantity":   guardQuantity,
	"isQuantity": guardQuantity,
	"replace": func(args []ref.Val) error {
		count := strings.Count(textOf(args[0]), textOf(args[1]))
		if most, ok := args[len(args)-1].(types.Int); ok && most >= 0 {
			count = min(count, int(most))
		}
		return guardGrowth(count, args[2])
	},
	"join": func(args []ref.Val) error {
		if list, ok := args[0].(traits.Lister); ok && len(args) > 1 {
			return guardGrowth(int(list.Size().(types.Int)), args[1])
		}
		return nil
	},
}

func textOf(v ref.Val) string {
	text, _ := v.(types.String)
	return string(text)
}

func guardQuantity(args []ref.Val) error {
	if isEndlessQuantity(textOf(args[0])) {
		return errEndlessQuantity
	}
	return nil
}

func guardGrowth(times int, text ref.Val) error {
	if times*len(textOf(text)) > document.MaxSize {
		return fmt.Errorf("it would make a text past the limit of %d MiB", document.MaxSize>>20)
	}
	return nil
}

// guarded returns the environment with each guard before its function. It panics if the pinned libraries lack one.
func guarded(env *cel.Env) *cel.Env {
	var options []cel.EnvOption
	functions := env.Functions()
	for name, guard := range guards {
		for _, overload := range functions[name].OverloadDecls() {
			options = append(options, cel.Function(name, guardedOverload(functions[name], overload, guard)))
		}
	}
	env, err := env.Extend(options...)
	if err != nil {
		panic(err)
	}
	return env
}

func guardedOverload(function *decls.FunctionDecl, overload *decls.OverloadDecl, guard func([]ref.Val) error) cel.FunctionOpt {
	declare := cel.Overload
	if overload.IsMemberFunction() {
		declare = cel.MemberOverload
	}
	bindings, err := function.Bindings()
	for _, binding := range bindings {
		if binding.Operator != overload.ID() {
			continue
		}
		return declare(overload.ID(), overload.ArgTypes(), overload.ResultType(), cel.FunctionBinding(func(args ...ref.Val) ref.Val {
			switch err := guard(args); {
			case err != nil:
				return types.WrapErr(err)
			case binding.Function != nil:
				return binding.Function(args...)
			case len(args) == 1:
				return binding.Unary(args[0])
			default:
				return binding.Binary(args[0], args[1])
			}
		}))
	}
	panic(fmt.Errorf("%s has no binding: %w", overload.ID(), err))
}
