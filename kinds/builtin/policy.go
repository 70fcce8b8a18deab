package builtin

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	plugincel "k8s.io/apiserver/pkg/admission/plugin/cel"
	apiservercel "k8s.io/apiserver/pkg/cel"
	"k8s.io/apiserver/pkg/cel/environment"
	"k8s.io/utils/lru"
)

func policyRules() []rule {
	return []rule{
		on(validatingPolicy), on(mutatingPolicy), on(paramKind), on(validatingBinding),
		on(func(r *report, _ *admissionv1.ParamRef) { r.exactlyOne("name", "selector") }),
		on(func(r *report, spec *admissionv1.MutatingAdmissionPolicyBindingSpec) {
			noDeletes(r, "matchResources", spec.MatchResources)
		}),
	}
}

// expression is a CEL expression and the types that it may give, as upstream's compilers take one.
type expression struct {
	name, text string
	gives      []*cel.Type
}

func (e expression) GetName() string          { return e.name }
func (e expression) GetExpression() string    { return e.text }
func (e expression) ReturnTypes() []*cel.Type { return e.gives }

func baseEnvSet() *environment.EnvSet {
	return environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion())
}

var plainCompiler = sync.OnceValue(func() plugincel.Compiler {
	const remembered = 512
	return rememberingCompiler{plugincel.NewCompiler(baseEnvSet()), lru.New(remembered)}
})

// rememberingCompiler keeps recent faults, or their absence: webhooks and policies repeat their conditions.
type rememberingCompiler struct {
	plugincel.Compiler
	recent *lru.Cache
}

func (c rememberingCompiler) CompileCELExpression(e plugincel.ExpressionAccessor, declare plugincel.OptionalVariableDeclarations, env environment.Type) plugincel.CompilationResult {
	key := fmt.Sprint(declare, e.ReturnTypes(), e.GetExpression())
	fault, known := c.recent.Get(key)
	if !known {
		fault = c.Compiler.CompileCELExpression(e, declare, env).Error
		c.recent.Add(key, fault)
	}
	return plugincel.CompilationResult{Error: fault.(*apiservercel.Error)}
}

// compiler compiles the expressions of one policy or webhook.
type compiler struct {
	plugincel.Compiler
	r       *report
	declare plugincel.OptionalVariableDeclarations
}

func newCompiler(r *report, hasParams bool, variables []admissionv1.Variable) compiler {
	c := compiler{plainCompiler(), r, plugincel.OptionalVariableDeclarations{HasParams: hasParams, HasAuthorizer: true}}
	if len(variables) == 0 {
		return c
	}
	composited, err := plugincel.NewCompositedCompiler(baseEnvSet())
	if err != nil {
		r.invalid("spec.variables", "cannot be compiled: %v", err)
		return c
	}
	for i, variable := range variables {
		if escaped, ok := apiservercel.Escape(variable.Name); ok && escaped == "__"+variable.Name+"__" {
			r.invalid(item("spec.variables", i, "name"), "%q is a reserved word of CEL", variable.Name)
		}
		named := expression{variable.Name, variable.Expression, []*cel.Type{cel.AnyType, cel.DynType}}
		c.report(item("spec.variables", i, "expression"), composited.CompileAndStoreVariable(named, c.declare, environment.NewExpressions))
	}
	c.Compiler = composited
	return c
}

func (c compiler) compile(path, text string, gives ...*cel.Type) {
	c.report(path, c.CompileCELExpression(expression{text: strings.TrimSpace(text), gives: gives}, c.declare, environment.NewExpressions))
}

func (c compiler) report(path string, result plugincel.CompilationResult) {
	if result.Error != nil {
		c.r.invalid(path, "%s", compileProblem(result.Error))
	}
}

// compileProblem leaves out the lines that repeat the expression.
func compileProblem(err *apiservercel.Error) string {
	first, _, _ := strings.Cut(err.Detail, "\n")
	return strings.Replace(first, "ERROR: <input>:", "at ", 1)
}

func matchConditions(r *report, conditions []admissionv1.MatchCondition, inPolicy bool) {
	for i, condition := range conditions {
		at := item("matchConditions", i, "expression")
		if inPolicy {
			at = "spec." + at
		}
		newCompiler(r, inPolicy && r.has("spec.paramKind"), nil).compile(at, condition.Expression, cel.BoolType)
	}
}

func policyMatch(r *report, constraints *admissionv1.MatchResources, conditions []admissionv1.MatchCondition) {
	if constraints != nil && len(constraints.ResourceRules) == 0 {
		r.required("spec.matchConstraints.resourceRules", "a policy needs a rule to match by")
	}
	matchConditions(r, conditions, true)
}

func validatingPolicy(r *report, policy *admissionv1.ValidatingAdmissionPolicy) {
	spec := &policy.Spec
	policyMatch(r, spec.MatchConstraints, spec.MatchConditions)
	if len(spec.Validations)+len(spec.AuditAnnotations) == 0 {
		r.required("spec.validations", "a policy needs validations or auditAnnotations")
	}
	c := newCompiler(r, spec.ParamKind != nil, spec.Variables)
	forMessages := c
	forMessages.declare.HasAuthorizer = false
	for i, v := range spec.Validations {
		c.compile(item("spec.validations", i, "expression"), v.Expression, cel.BoolType)
		if v.MessageExpression != "" {
			forMessages.compile(item("spec.validations", i, "messageExpression"), v.MessageExpression, cel.StringType)
		}
		if message := strings.TrimSpace(v.Message); message == "" && v.Message != "" || strings.Contains(message, "\n") {
			r.invalid(item("spec.validations", i, "message"), "must be one line that is not blank")
		}
	}
	for i, annotation := range spec.AuditAnnotations {
		r.format(item("spec.auditAnnotations", i, "key"), r.name()+"/"+annotation.Key, labelKey)
		c.compile(item("spec.auditAnnotations", i, "valueExpression"), annotation.ValueExpression, cel.StringType, cel.NullType)
	}
}

func mutatingPolicy(r *report, policy *admissionv1.MutatingAdmissionPolicy) {
	spec := &policy.Spec
	policyMatch(r, spec.MatchConstraints, spec.MatchConditions)
	noDeletes(r, "spec.matchConstraints", spec.MatchConstraints)
	c := newCompiler(r, spec.ParamKind != nil, spec.Variables)
	c.declare.HasPatchTypes = true
	for i, mutation := range spec.Mutations {
		at := item("spec.mutations", i)
		switch isPatch := mutation.PatchType == admissionv1.PatchTypeJSONPatch; {
		case isPatch != (mutation.JSONPatch != nil) || isPatch == (mutation.ApplyConfiguration != nil):
			r.invalid(at, "needs the one of jsonPatch and applyConfiguration that its patchType names")
		case isPatch:
			c.compile(at+".jsonPatch.expression", mutation.JSONPatch.Expression, cel.ListType(cel.ObjectType("JSONPatch")))
		default:
			c.compile(at+".applyConfiguration.expression", mutation.ApplyConfiguration.Expression, cel.ObjectType("Object"))
		}
	}
}

func noDeletes(r *report, at string, match *admissionv1.MatchResources) {
	if match == nil {
		return
	}
	for i, rule := range match.ResourceRules {
		if slices.Contains(rule.Operations, admissionv1.Delete) {
			r.invalid(item(at+".resourceRules", i, "operations"), "a DELETE has no object to mutate")
		}
	}
}

func paramKind(r *report, kind *admissionv1.ParamKind) {
	group, version, hasGroup := strings.Cut(kind.APIVersion, "/")
	if !hasGroup {
		group, version = "", group
	}
	r.optionalFormat("apiVersion", group, longName)
	r.problems("apiVersion", version, validation.IsDNS1035Label(version))
}

func validatingBinding(r *report, spec *admissionv1.ValidatingAdmissionPolicyBindingSpec) {
	if slices.Contains(spec.ValidationActions, admissionv1.Deny) && slices.Contains(spec.ValidationActions, admissionv1.Warn) {
		r.invalid("validationActions", "must not have both Deny and Warn")
	}
}
