package kinds

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	apiservercel "k8s.io/apiserver/pkg/cel"
	"k8s.io/apiserver/pkg/cel/common"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// baseEnv is the environment in which the API server runs the rules of a stored CRD.
var baseEnv = sync.OnceValue(func() *cel.Env {
	return environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()).StoredExpressionsEnv()
})

// program is a compiled rule.
type program struct {
	rule cel.Program
	err  error
	// message is compiled only once the rule fails. It gives nil if it cannot be.
	message func() cel.Program
}

// programKey holds all that compiling a rule depends on, so that the copies
// of a rule in other versions and kinds compile once.
type programKey struct {
	rule, message, selfType string
	optionalOldSelf         bool
}

var programs sync.Map

func compileRule(s *shape, rule *Rule) *program {
	self := s.celView(rule.Rule + " " + rule.MessageExpression)
	key := programKey{rule.Rule, rule.MessageExpression, self.signature(), rule.OptionalOldSelf}
	compiled, _ := programs.LoadOrStore(key, sync.OnceValue(func() *program {
		env, err := ruleEnv(common.SchemaDeclType(self, s.Embedded), rule.OptionalOldSelf)
		if err != nil {
			return &program{err: err}
		}
		out := &program{message: sync.OnceValue(func() cel.Program {
			message, _ := compile(env, rule.MessageExpression, cel.StringType) // the plain message stands in
			return message
		})}
		out.rule, out.err = compile(env, rule.Rule, cel.BoolType)
		return out
	}))
	return compiled.(func() *program)()
}

func ruleEnv(self *apiservercel.DeclType, optionalOldSelf bool) (*cel.Env, error) {
	if self == nil {
		return nil, errors.New("its field has no type")
	}
	self = self.MaybeAssignTypeName("selfType")
	provider := apiservercel.NewDeclTypeProvider(self)
	provider.SetRecognizeKeywordAsFieldName(true)
	options, err := provider.EnvOptions(baseEnv().CELTypeProvider())
	if err != nil {
		return nil, err
	}
	oldSelf := self.CelType()
	if optionalOldSelf {
		oldSelf = types.NewOptionalType(oldSelf)
	}
	return baseEnv().Extend(append(options, cel.Variable("self", self.CelType()), cel.Variable("oldSelf", oldSelf))...)
}

func compile(env *cel.Env, expression string, want *cel.Type) (cel.Program, error) {
	checked, issues := env.Compile(expression)
	if issues.Err() != nil {
		return nil, errors.New(issues.Errors()[0].Message)
	}
	if !checked.OutputType().IsExactType(want) {
		return nil, fmt.Errorf("it gives %s, not %s", checked.OutputType(), want)
	}
	return env.Program(checked)
}

// MentionsOldSelf reports whether a CEL expression reads the stored object.
func MentionsOldSelf(expression string) bool {
	if !strings.Contains(expression, "oldSelf") {
		return false
	}
	parsed, issues := baseEnv().Parse(expression)
	if issues.Err() != nil {
		return false
	}
	isOldSelf := func(e ast.NavigableExpr) bool { return e.Kind() == ast.IdentKind && e.AsIdent() == "oldSelf" }
	return len(ast.MatchDescendants(ast.NavigateAST(parsed.NativeRep()), isOldSelf)) > 0
}

// activation gives a rule its variables on a create.
type activation struct{ self ref.Val }

func (a activation) Parent() interpreter.Activation { return nil }

func (a activation) ResolveName(name string) (any, bool) {
	switch name {
	case "self":
		return a.self, true
	case "oldSelf":
		return types.OptionalNone, true
	default:
		return nil, false
	}
}

func (w *walker) checkRules(v *document.Node, s *shape) {
	var vars *activation
	for i := range s.Rules {
		rule := &s.Rules[i]
		if rule.NeedsStored {
			w.skipped = append(w.skipped, FieldRule{Path: w.path.String(), Rule: *rule})
			continue
		}
		if vars == nil {
			if v.HasUnknown() {
				return
			}
			vars = &activation{common.UnstructuredToVal(v.Value(), s.celSchema())}
		}
		if w.budget >= 0 {
			w.checkRule(v, rule, s.programs[i](), vars)
		}
	}
}

func (w *walker) checkRule(v *document.Node, rule *Rule, compiled *program, vars *activation) {
	if compiled.err != nil {
		w.fail(CodeRule, "the schema's rule %s does not compile: %v", oneLine(rule.Rule), compiled.err)
		return
	}
	result, err := w.evaluate(compiled.rule, vars)
	message := oneLine(cmp.Or(rule.Message, "fails the rule "+rule.Rule))
	switch {
	case w.budget < 0:
		w.fail(CodeRule, "the rule costs more than the API server allows, so no further rule was run: %s", message)
	case err != nil:
		w.fail(CodeRule, "%s (the rule could not be evaluated: %v)", message, err)
	case result != types.True:
		if rule.MessageExpression != "" && compiled.message() != nil {
			text, _ := w.evaluate(compiled.message(), vars) // the plain message stands in
			if text, ok := text.(types.String); ok {
				message = cmp.Or(oneLine(string(text)), message)
			}
		}
		below := rulePath(rule.FieldPath)
		at := w.path.position()
		if below != "" {
			at = cmp.Or(positionOf(v, below), at)
		}
		w.findings = append(w.findings, NewFinding(CodeRule, joinPath(w.path.String(), below), at, "%s%s", message, variableHint(v)))
	}
}

// evaluate runs an expression and charges its cost to the document's budget,
// which it leaves negative once either of the server's limits is passed.
func (w *walker) evaluate(expression cel.Program, vars *activation) (ref.Val, error) {
	result, details, err := expression.Eval(vars)
	if cost := details.ActualCost(); cost == nil || *cost > celconfig.PerCallLimit {
		w.budget = -1
	} else {
		w.budget -= int64(*cost)
	}
	return result, err
}

// rulePath turns a rule's fieldPath, such as .a['b.c'], into a finding's path.
func rulePath(fieldPath string) string {
	return strings.TrimPrefix(strings.NewReplacer("['", "[", "']", "]").Replace(fieldPath), ".")
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
