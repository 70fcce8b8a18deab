package kinds_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/generated/cnpg"
	"github.com/kindsmith/kindsmith/generated/k8s"
	"github.com/kindsmith/kindsmith/kinds/crd"
	"github.com/kindsmith/kindsmith/kinds/document"
)

func numbered(count int, format string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, ", ")
}

// Without its limit, each of these takes hours or all memory.
func TestWhatWouldNeverEndIsRefused(t *testing.T) {
	rule := func(schema, rule string) string {
		return fmt.Sprintf("{%s, x-kubernetes-validations: [{rule: %q}]}", schema, rule)
	}
	long := strings.Repeat("a", 100_000)
	defaults := "{type: object, default: {}}"
	for range 12 {
		defaults = "{type: array, default: [null, null, null, null, null, null, null, null, null], items: " + defaults + "}"
	}
	for name, c := range map[string]struct{ schema, value, want string }{
		"nested loops":  {rule("type: array, items: {type: integer}", "self.all(a, self.all(b, self.all(c, a+b+c >= 0)))"), "[" + numbered(200, "%d") + "]", "costs more"},
		"replace":       {rule("type: string", "self.replace('a', self) != ''"), long, "past the limit"},
		"small replace": {rule("type: string", "self.replace('a', self, 1) == ''"), long, "fails the rule"},
		"join":          {rule("type: string", "self.split('').join(self) != ''"), long, "past the limit"},
		"quantity":      {rule("type: string", "quantity(self).isGreaterThan(quantity('1m'))"), "'1e999999999'", "10000 digits"},
		"alternatives":  {strings.Repeat("{anyOf: [", 60) + "{minimum: 5}" + strings.Repeat("]}", 60), "1", "nearest, 1 must be at least 5"},
		"defaults":      {"{type: object, properties: {a: " + defaults + "}}", "{}", "defaults expand past"},
	} {
		definition := "{spec: {group: a.io, scope: Cluster, names: {kind: A}, versions: [{name: v1, served: true, schema: {openAPIV3Schema: {type: object, properties: {spec: " + c.schema + "}}}}]}}"
		var roots []document.Node
		for doc := range document.All(append([]byte(definition+"\n---\n"), object("a.io/v1", "A", "spec: "+c.value)...)) {
			roots = append(roots, doc.Root)
		}
		versions, err := crd.Read(&roots[0])
		if err != nil {
			t.Fatal(name, err)
		}
		if found := versions[0].CheckNode(&roots[1]).Findings; len(found) != 1 || !strings.Contains(found[0].Message, c.want) || name == "small replace" && strings.Contains(found[0].Message, "limit") {
			t.Errorf("%s: got %.300v", name, found)
		}
	}
}

func TestAnEndlessQuantityReachesNoGoType(t *testing.T) {
	for _, quantity := range []string{"1e-999999999", "1e999999999", strings.Repeat("9", 1_000_000)} {
		resources := "resources: {requests: {cpu: '" + quantity + "'}, limits: {cpu: 1m}}"
		_, err := k8s.DecodePod(object("v1", "Pod", "spec: {containers: [{name: a, image: a, "+resources+"}]}"))
		if got := brief(err); got != "format spec.containers[0].resources.requests[cpu]" {
			t.Errorf("a Pod: %s", got)
		}
		_, err = cnpg.DecodeCluster(object("postgresql.cnpg.io/v1", "Cluster", "spec: {instances: 1, "+resources+"}"))
		if got := brief(err); got != "go-cannot-read spec.resources.requests[cpu]" {
			t.Errorf("a Cluster: %s", got)
		}
	}
}

func TestEveryOneOfManyFaultsIsReported(t *testing.T) {
	const count = 5000
	_, err := k8s.DecodeNamespace([]byte("{apiVersion: v1, kind: Namespace, metadata: {name: a, labels: {" + numbered(count, "k%[1]d: _%[1]d") + "}}}"))
	if got := strings.Count(brief(err), "invalid-value metadata.labels"); got != count {
		t.Errorf("%d are reported", got)
	}
}
