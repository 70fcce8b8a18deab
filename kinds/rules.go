package kinds

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/interpreter"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// activation gives a rule its variables on a create.
type activation struct{ self ref.Val }

func (s *shape) activation(self any) *activation {
	return &activation{common.UnstructuredToVal(self, s.celSchema())}
}

func (a *activation) Parent() interpreter.Activation { return nil }

func (a *activation) ResolveName(name string) (any, bool) {
	switch name {
	case "self":
		return a.self, true
	case "oldSelf":
		return types.OptionalNone, true
	default:
		return nil, false
	}
}

// outcome is what one expression gave, and what it cost.
type outcome struct {
	value ref.Val
	err   error
	cost  int64
}

func evaluate(compile func() (cel.Program, error), vars *activation) outcome {
	program, err := compile()
	if err != nil {
		return outcome{err: err}
	}
	value, details, err := program.Eval(vars)
	if cost := details.ActualCost(); cost != nil && *cost <= celconfig.PerCallLimit {
		return outcome{value, err, int64(*cost)}
	}
	return outcome{err: err, cost: math.MaxInt32} // more than any budget
}

func (w *walker) checkRules(v *document.Node, s *shape) {
	if before := w.path.follow(w.passed); before != nil && document.Equal(v, before) {
		return
	}
	read := s.readByRules(v)
	var vars *activation
	variables := func() *activation {
		if vars == nil {
			vars = s.activation(read.Value())
		}
		return vars
	}
	var key []byte
	if !w.metUnknown && weight(read) <= heaviestRemembered {
		key = read.AppendJSON(make([]byte, 0, heaviestRemembered))
	}
	cost, held := s.held.find(key)
	held = held && cost <= w.budget
	budget, findings := w.budget, len(w.findings)
	for i := range s.rules {
		switch rule := &s.rules[i]; {
		case rule.NeedsStored:
			w.skipped = append(w.skipped, FieldRule{Path: w.path.String(), Rule: *rule.Rule})
		case held || w.budget < 0 || w.metUnknown && rule.readsUnknown(v):
		case rule.reads != nil && v.Kind == document.Object && !slices.ContainsFunc(rule.reads, func(key string) bool { return v.Get(key) != nil }):
			w.judge(v, rule, rule.unset(), variables)
		default:
			w.judge(v, rule, evaluate(rule.program, variables()), variables)
		}
	}
	if held {
		w.budget -= cost
	} else if key != nil && len(w.findings) == findings && w.budget >= 0 {
		s.held.add(key, budget-w.budget)
	}
}

// readByRules returns the part of a value that the shape's rules can see.
func (s *shape) readByRules(v *document.Node) *document.Node {
	if v.Kind != document.Object || slices.ContainsFunc(s.rules, func(r linkedRule) bool { return r.reads == nil && !r.NeedsStored }) {
		return v
	}
	part := document.Node{Kind: document.Object}
	for i := range v.Children {
		if slices.ContainsFunc(s.rules, func(r linkedRule) bool { return !r.NeedsStored && slices.Contains(r.reads, v.Children[i].Key) }) {
			part.Children = append(part.Children, v.Children[i])
		}
	}
	return &part
}

func (r *linkedRule) readsUnknown(v *document.Node) bool {
	return v.Kind == document.Unknown || slices.ContainsFunc(v.Children, func(child document.Node) bool {
		return (r.reads == nil || slices.Contains(r.reads, child.Key)) && child.HasUnknown()
	})
}

func (w *walker) judge(v *document.Node, rule *linkedRule, result outcome, variables func() *activation) {
	if w.budget -= result.cost; result.value == types.True && w.budget >= 0 {
		return
	}
	message := oneLine(cmp.Or(rule.Message, "fails the rule "+rule.Rule.Rule))
	switch {
	case w.budget < 0:
		w.fail(CodeRule, "the rule costs more than the API server allows, so no further rule was run: %s", message)
	case result.err != nil:
		w.fail(CodeRule, "%s (the rule could not be evaluated: %v)", message, result.err)
	default:
		if rule.MessageExpression != "" {
			// If this fails, the plain message stands in.
			text, _ := evaluate(rule.message, variables()).value.(types.String)
			message = cmp.Or(oneLine(string(text)), message)
		}
		below := rulePath(rule.FieldPath)
		at := w.path.position()
		if below != "" {
			at = cmp.Or(positionOf(v, below), at)
		}
		w.findings = append(w.findings, NewFinding(CodeRule, joinPath(w.path.String(), below), at, "%s%s", message, variableHint(v)))
	}
}

// rulePath turns a rule's fieldPath, such as .a['b.c'], into a finding's path.
func rulePath(fieldPath string) string {
	return strings.TrimPrefix(strings.NewReplacer("['", "[", "']", "]").Replace(fieldPath), ".")
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
