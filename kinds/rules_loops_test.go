package kinds

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/google/cel-go/cel"
)

// runLoop returns the value, the cost and the error of an expression as text, and the room that the cost tracker's stack came to.
func runLoop(t *testing.T, expression string, self []any, change bool) (outcome string, stack int) {
	t.Helper()
	env, err := baseEnv().Extend(cel.Variable("self", cel.ListType(cel.DynType)))
	if err != nil {
		t.Fatal(err)
	}
	checked, issues := env.Compile(expression)
	if issues.Err() != nil {
		t.Fatal(issues.Err())
	}
	if change {
		keepLoopsLinear(checked.NativeRep())
	}
	program, err := env.Program(checked)
	if err != nil {
		t.Fatal(err)
	}
	value, details, err := program.Eval(map[string]any{"self": self})
	tracker := reflect.ValueOf(details).Elem().FieldByName("costTracker").Elem()
	return fmt.Sprint(value, *details.ActualCost(), err), tracker.FieldByName("stack").Cap()
}

func listeners(n int) (items []any) {
	for i := range n {
		items = append(items, map[string]any{"name": fmt.Sprint("web-", i), "port": i % 5, "hosts": []any{"a", fmt.Sprint(i)}})
	}
	return items
}

func TestLinearLoopsKeepTheirValueAndCost(t *testing.T) {
	lacking := append(listeners(3), map[string]any{"name": "bare"}, listeners(1)[0])
	for _, expression := range []string{
		"self.all(a, a.port >= 0)",
		"self.all(a, a.port < 3)",
		"self.exists(a, a.name.endsWith('7'))",
		"self.exists_one(a, a.port == 0 || has(a.tls))",
		"self.all(a, self.exists_one(b, a.name == b.name && (has(a.port) ? a.port == b.port : !has(b.port))))",
		"self.filter(a, a.port > 1).map(a, a.hosts[0] + a.name).size() > 2",
		"self.map(a, a.port > 1, [a.name]).all(a, a.all(b, b.matches('^web')))",
		"self.all(a, a.hosts.exists(h, h in a.hosts.map(x, x + x)) || 10 / a.port > 1)",
		"self.all(i, a, self[i].name == a.name)",
		"self.transformList(i, a, i + a.port).sum()",
		"self.all(a, a.?port.optMap(p, p + 1).orValue(1) > 0)",
		"self.sortBy(a, string(a.name)).size()",
	} {
		for _, self := range [][]any{nil, listeners(1), listeners(20), lacking} {
			want, _ := runLoop(t, expression, self, false)
			if got, _ := runLoop(t, expression, self, true); got != want {
				t.Errorf("%s on %d items gives %s, and upstream %s", expression, len(self), got, want)
			}
		}
	}
}

func TestALoopsStackDoesNotGrowWithItsLength(t *testing.T) {
	const expression, length = "self.all(a, a.hosts.exists(h, h == 'a')) && self.filter(a, a.port > 1).size() > 0", 1000
	if _, stack := runLoop(t, expression, listeners(length), true); stack > 32 {
		t.Errorf("the stack grows to %d values", stack)
	}
	if _, stack := runLoop(t, expression, listeners(length), false); stack < length {
		t.Errorf("cel-go's own stack has only %d values: delete keepLoopsLinear", stack)
	}
}
