package kinds

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	apiservercel "k8s.io/apiserver/pkg/cel"
	"k8s.io/apiserver/pkg/cel/common"
	"k8s.io/apiserver/pkg/cel/environment"
)

// baseEnv is the environment in which the API server runs the rules of a stored CRD.
var baseEnv = sync.OnceValue(func() *cel.Env {
	return guarded(environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()).StoredExpressionsEnv())
})

// linkedRule is a [Rule] on one shape. It is compiled when a document first reaches it.
type linkedRule struct {
	*Rule
	// reads are the fields of self that the rule uses, or nil if it may use self whole.
	reads   []string
	program func() (cel.Program, error)
	message func() (cel.Program, error)
	// unset is the outcome on any object that has none of the fields that the rule reads.
	unset func() outcome
}

func (s *shape) linkRules() []linkedRule {
	var text strings.Builder
	for _, rule := range s.Rules {
		text.WriteString(rule.Rule + " " + rule.MessageExpression + " ")
	}
	envs := map[bool]func() *ruleEnv{}
	for _, optional := range []bool{false, true} {
		envs[optional] = sync.OnceValue(func() *ruleEnv { return envFor(s.celView(text.String()), optional) })
	}
	rules := make([]linkedRule, len(s.Rules))
	for i := range rules {
		rule, env := &rules[i], envs[s.Rules[i].OptionalOldSelf]
		rule.Rule = &s.Rules[i]
		rule.reads = s.fieldsRead(rule.Rule.Rule + " " + rule.MessageExpression)
		rule.program = sync.OnceValues(func() (cel.Program, error) { return env().compile(rule.Rule.Rule, cel.BoolType) })
		rule.message = sync.OnceValues(func() (cel.Program, error) { return env().compile(rule.MessageExpression, cel.StringType) })
		rule.unset = sync.OnceValue(func() outcome { return evaluate(rule.program, s.activation(map[string]any{})) })
	}
	return rules
}

var selfUse = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bself\b(?:\.\??(\w+)(\s*\()?)?`) })

// fieldsRead returns the fields that an expression selects from self, or nil
// if it uses self in any other way.
func (s *shape) fieldsRead(expression string) []string {
	var fields []string
	for _, use := range selfUse().FindAllStringSubmatch(expression, -1) {
		name, _ := apiservercel.Unescape(use[1])
		if isCall := use[2] != ""; isCall || s.Values != nil || s.byName[name] == nil && (!s.Embedded || !isIdentity(name)) {
			return nil
		}
		fields = append(fields, name)
	}
	return fields
}

// ruleEnv compiles the rules of one type of self. Shapes whose rules see the
// same type share one, so the copies of a rule in other versions compile once.
type ruleEnv struct {
	env      func() (*cel.Env, error)
	programs sync.Map
}

var ruleEnvs sync.Map

func envFor(self *celSchema, optionalOldSelf bool) *ruleEnv {
	env, _ := ruleEnvs.LoadOrStore(fmt.Sprint(optionalOldSelf, self.signature()), &ruleEnv{env: sync.OnceValues(func() (*cel.Env, error) {
		declared := common.SchemaDeclType(self, self.row.Embedded)
		if declared == nil {
			return nil, errors.New("its field has no type")
		}
		declared = declared.MaybeAssignTypeName("selfType")
		provider := apiservercel.NewDeclTypeProvider(declared)
		provider.SetRecognizeKeywordAsFieldName(true)
		options, err := provider.EnvOptions(baseEnv().CELTypeProvider())
		if err != nil {
			return nil, err
		}
		oldSelf := declared.CelType()
		if optionalOldSelf {
			oldSelf = types.NewOptionalType(oldSelf)
		}
		return baseEnv().Extend(append(options, cel.Variable("self", declared.CelType()), cel.Variable("oldSelf", oldSelf))...)
	})})
	return env.(*ruleEnv)
}

func (e *ruleEnv) compile(expression string, want *cel.Type) (cel.Program, error) {
	compiled, _ := e.programs.LoadOrStore([2]string{expression, want.String()}, sync.OnceValues(func() (cel.Program, error) {
		env, err := e.env()
		if err != nil {
			return nil, err
		}
		checked, issues := env.Compile(expression)
		if issues.Err() != nil {
			return nil, errors.New(issues.Errors()[0].Message)
		}
		if !checked.OutputType().IsExactType(want) {
			return nil, fmt.Errorf("it gives %s, not %s", checked.OutputType(), want)
		}
		keepLoopsLinear(checked.NativeRep())
		// Running needs no declared type, and each environment would bind every function anew.
		return baseEnv().Program(checked)
	}))
	return compiled.(func() (cel.Program, error))()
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
