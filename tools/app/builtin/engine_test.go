package builtin_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/app/api"
	"github.com/kindsmith/kindsmith/tools/app/builtin"
)

func shape(bundle *app.Bundle) string {
	var text []string
	for _, group := range append([]app.Group{{Name: bundle.Name, Parts: bundle.Parts}}, bundle.Groups...) {
		text = append(text, group.Name+":")
		for _, p := range group.Parts {
			text = append(text, p.Name)
		}
	}
	return strings.Join(text, " ")
}

func TestOrderIsOnlyWhatIsDeclared(t *testing.T) {
	components := list("{name: a, type: configmap}", "{name: b, type: postgresql, properties: {pooler: {enabled: true}}}", "{name: c, type: secret, annotations: {launcher.gokure.dev/tier: apps}}")
	place := func(name, tier string) string {
		return fmt.Sprintf("{name: place-%s, type: placement, properties: {component: %[1]s, tier: %s}},", name, tier)
	}
	wait := func(name, other string) string {
		return fmt.Sprintf("{name: wait-%s, type: dependency, properties: {rules: [{component: %[1]s, dependsOn: [%s]}]}},", name, other)
	}
	for policies, want := range map[string]string{
		"": "shop: a b b-pooler c",
		place("a", "services") + place("b", "infra"): "shop: shop-infra: b b-pooler shop-services: a shop-apps: c",
		place("a", "apps") + place("c", "infra"):     "shop: shop-00: b b-pooler c shop-apps: a",
		wait("b", "a") + wait("c", "b"):              "shop: shop-00: a shop-01: b b-pooler shop-apps: c",
		wait("b-pooler", "b"):                        "shop: shop-00: a b c shop-01: b-pooler",
	} {
		if got := shape(mustBuild(t, application(policies, components...), app.Options{}).Bundles[0]); got != want {
			t.Errorf("%s gives %q, want %q", policies, got, want)
		}
	}
	play(t, []scenario{
		{name: "a cycle", components: components, policies: wait("a", "b") + wait("b", "a"), problems: list(`a waits for b by policy "wait-a" at app.yaml:8; b waits for a by policy "wait-b"`)},
		{name: "against the tiers", components: components, policies: place("a", "infra") + wait("a", "c"), problems: list(`c is in apps by component "c"`)},
		{name: "no such component", components: components, policies: wait("a", "d"), problems: list(`rules[0].dependsOn[0]: no component is named "d"`)},
		{name: "no such tier", components: list("{name: c, type: secret, annotations: {example.com/tier: late}}"), options: app.Options{Domain: "example.com"}, problems: list("[enum]")},
	})
}

func TestIntentTravelsBesideTheObjects(t *testing.T) {
	parts := mustBuild(t, application("", web("", "{type: prune-protection}"), component("secret", "", "{type: force-replace}")), app.Options{}).Bundles[0].Parts
	if parts[0].Intent != (app.Intent{PruneProtection: true}) || parts[1].Intent != (app.Intent{ForceReplace: true}) {
		t.Errorf("got %+v and %+v", parts[0].Intent, parts[1].Intent)
	}
}

func TestNamesAndMetadata(t *testing.T) {
	hook := func(name string) app.Options {
		return app.Options{Naming: func(r app.NameRequest) (string, bool) {
			return name + r.Default, r.Role == builtin.RoleDeployment || r.Role == builtin.RoleHPA || r.Role == app.RoleObject
		}}
	}
	long := strings.Repeat("a", 250)
	reserved := app.Options{ReservedKeys: []string{"example.com/", "app", "owner"}}
	play(t, []scenario{
		{name: "author, hook, default", options: hook("x-"), components: list(web("", trait("scaler", "maxReplicas: 2, hpaName: mine, enablePDB: true")), component("secret", "")),
			claims: list(`HorizontalPodAutoscaler mine spec.scaleTargetRef.name = "x-web"`, `PodDisruptionBudget web-pdb kind = "PodDisruptionBudget"`, `Secret x-one kind = "Secret"`)},
		{name: "the hook's name is never mended", options: hook("X"), components: list(web("")), problems: list("the naming hook's")},
		{name: "a default is shortened", components: list(component("secret", "", trait("volsync", `schedule: "0 1 * * *", sourcePVC: `+long))),
			claims: list("ReplicationSource " + long[:235] + "-" + app.Digest(long) + `-backup kind = "ReplicationSource"`)},
		{name: "a long component's label", components: list("{name: " + long + ", type: secret}"),
			claims: list("Secret " + long + ` metadata.labels[launcher.gokure.dev/component] = "` + long[:52] + "-" + app.Digest(long) + `"`)},
		{name: "kinds may share a name", components: list(web(""), component("secret", "objectName: web")), claims: list(`Secret web metadata.labels = {"launcher.gokure.dev/component":"one"}`)},
		{name: "components may not", components: list(component("secret", ""), component("configmap", "")), problems: list("[name-collision]")},
		{name: "another's label", components: list(component("secret", "labels: {app: two, launcher.gokure.dev/component: two}")), problems: list("the label app", "the component label")},
		{name: "a selector that rules the label out", components: list(component("replicaset", "selector: {matchExpressions: [{key: launcher.gokure.dev/component, operator: DoesNotExist}]}, template: {spec: {containers: [{name: c, "+image+"}]}}")),
			problems: list("selector")},
		{name: "app is never reserved", options: reserved, components: list(web("")), claims: list(`Service web metadata.labels.app = "web"`)},
		{name: "reserved keys on every carrier", options: reserved, components: list(
			web("", trait("ingress", "annotations: {example.com/a: b}, rules: [{host: a.example.com, paths: [{}]}]")), component("postgresql", "inheritedMetadata: {labels: {owner: me}}"),
			"{name: two, type: passthrough, properties: {object: {apiVersion: v1, kind: PodTemplate, template: {metadata: {annotations: {owner: me}}, spec: {containers: [{name: c, "+image+"}]}}}}}"),
			problems: list("metadata.annotations[example.com/a]", "spec.inheritedMetadata.labels[owner]", "template.metadata.annotations[owner]")},
		{name: "a held kind says why", components: list(component("resourceset", "")), problems: list("the kind is held")},
	})
	if got := app.Shorten("name", "-"+long, 63); len(got) != 63 || !strings.HasPrefix(got, "name-a") {
		t.Errorf("a suffix with no room gives %q", got)
	}
}

type nothing struct{}

func with(t *testing.T, definitions ...app.Definition) *app.Registry {
	t.Helper()
	r := builtin.Registry()
	if err := r.Register(definitions...); err != nil {
		t.Fatal(err)
	}
	return r
}

func emitting(position app.Position, name string, emit func(*app.Context)) app.Definition {
	return app.Define(app.Definition{Position: position, Type: name, Contract: app.Contract{Version: "v1"}}, func(c *app.Context, _ *nothing) { emit(c) })
}

func TestCallersRules(t *testing.T) {
	r := with(t,
		emitting(app.Component, "loop", func(c *app.Context) { c.Emit(app.Element{Type: "loop"}) }),
		emitting(app.Component, "wrong", func(c *app.Context) { c.Emit(app.Element{Type: "worker", Properties: map[string]int{"image": 1}}) }),
		emitting(app.Component, "unknown", func(c *app.Context) { c.Emit(app.Element{Type: "none"}) }),
		emitting(app.Component, "upward", func(c *app.Context) { c.EmitDocument(nil) }),
		emitting(app.Component, "panics", func(*app.Context) { panic("broken") }),
		emitting(app.Component, "pair", func(c *app.Context) {
			c.Emit(app.Element{Name: "late", Type: "secret", After: []string{c.Name}})
			c.Emit(app.Element{Type: "configmap"})
			c.EmitTrait(app.Element{Type: "pvc", Properties: map[string]string{"name": "data", "size": "1Gi"}})
		}),
		emitting(app.Policy, "last", func(c *app.Context) {
			c.EmitPolicy(app.Element{Type: "dependency", Properties: api.Dependency{Rules: []api.DependencyRule{{Component: "web", DependsOn: []string{"one"}}}}})
		}))
	for componentType, want := range map[string]string{
		"loop":    "app.yaml:5:1: error: component \"one\": lowering does not end within 9 rules: " + strings.Repeat("component/loop@v1 -> ", 8) + "component/loop@v1 [",
		"wrong":   "(in what component/wrong@v1 emitted)",
		"unknown": "component/unknown@v1 emitted it",
		"upward":  "may not emit a document",
		"panics":  "panicked: broken",
	} {
		_, problems := build(t, r, application("", component(componentType, "")), app.Options{})
		expectProblems(t, problems, want)
	}
	result, problems := build(t, r, application("{name: p, type: last}", web(""), component("pair", "")), app.Options{})
	if problems != nil {
		t.Fatal(problems)
	}
	claim := result.Bundles[0].Objects()[1]
	if got := shape(result.Bundles[0]); got != "shop: shop-00: one shop-01: late shop-02: web" || claim.Origin.Component != "one" || !slices.Equal(claim.Origin.Rules, list("component/pair@v1", "trait/pvc@v1alpha1")) {
		t.Errorf("got %s, and %s from %+v", got, claim, claim.Origin)
	}
}

func TestARawDocumentBecomesSeveralApplications(t *testing.T) {
	type fleet struct {
		api.Header `json:",inline"`
		Tenants    []string `json:"tenants"`
	}
	r := with(t, app.Define(app.Definition{Position: app.Document, APIVersion: "example.com/v1", Type: "Fleet"}, func(c *app.Context, f *fleet) {
		for _, tenant := range f.Tenants {
			header := api.Header{APIVersion: api.Version, Kind: "Application", Metadata: api.Metadata{Name: "base", Namespace: api.Label(tenant)}}
			c.EmitDocument(api.Application{Header: header, Spec: api.ApplicationSpec{Components: []api.Component{{Name: "account", Type: "serviceaccount"}}}})
		}
	}))
	input := func(tenants string) []app.Input {
		return []app.Input{{Name: "fleet.yaml", Data: []byte("apiVersion: example.com/v1\nkind: Fleet\nmetadata: {name: all}\ntenants: " + tenants)}}
	}
	if result, problems := build(t, r, input("[a, b]"), app.Options{}); problems != nil || len(result.Bundles) != 2 || result.Bundles[1].Namespace != "b" {
		t.Errorf("got %v, %v", result, problems)
	}
	_, problems := build(t, r, input("[a, a]"), app.Options{})
	expectProblems(t, problems, "the bundle a/base comes from both", "ServiceAccount a/account comes from both")
	_, problems = build(t, registry, input("[a]"), app.Options{})
	expectProblems(t, problems, `no rule builds the kind "Fleet"`)
}

func TestACapabilityDefinitionChecksAndDefaultsARendering(t *testing.T) {
	type note struct {
		Text  string `json:"text"`
		Level int    `json:"level"`
	}
	d := app.Definition{Position: app.Trait, Type: "note", Contract: app.Contract{Deprecated: "write nothing"}}
	r := with(t, app.Define(d, func(c *app.Context, n *note) {
		c.Emit(app.Element{Type: "configmap", Properties: map[string]any{"data": map[string]string{n.Text: fmt.Sprint(n.Level)}}})
	}))
	options := func(rendering string) app.Options {
		return app.Options{Profiles: append(profile("note: {rendering: {"+rendering+"}}"), app.Input{Name: "note.yaml", Data: []byte(`{apiVersion: launcher.gokure.dev/v1alpha1, kind: CapabilityDefinition,
metadata: {name: note}, spec: {rendering: {properties: {text: {type: string, required: true}, level: {type: integer, default: 3}}}}}`)})}
	}
	inputs := application("", component("secret", "", "{type: note}"))
	result, problems := build(t, r, inputs, options("text: hello"))
	if problems != nil {
		t.Fatal(problems)
	}
	expect(t, result, `ConfigMap one data = {"hello":"3"}`)
	expectProblems(t, result.Warnings, "is deprecated: write nothing")
	_, problems = build(t, r, inputs, options(""))
	expectProblems(t, problems, "spec.capabilities[note].rendering.text")
}

func TestSealRefusesAnIncompleteRegistry(t *testing.T) {
	var r app.Registry
	all := builtin.Definitions()
	if err := r.Register(slices.DeleteFunc(slices.Clone(all), func(d app.Definition) bool { return d.Type == "service" })...); err != nil {
		t.Fatal(err)
	}
	const want = `registry incomplete: lowering rule component/webservice@v1alpha1 lowers into component type "service", which is not registered`
	if _, err := r.Build(t.Context(), application("", component("secret", "")), app.Options{}); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v", err)
	}
	if r.Register(all[0]) == nil || r.Register(app.Definition{Position: app.Trait, Type: "bare"}) == nil {
		t.Error("a taken type, or one with no rule, is registered")
	}
}

func TestTheHookNamesWhatTheApplicationOwns(t *testing.T) {
	options := app.Options{Naming: func(r app.NameRequest) (string, bool) { return string(r.Role) + "." + r.Default, r.Component == "" }}
	bundle := mustBuild(t, application("", component("helm", `chart: c, source: {url: "https://charts.example.com"}`)), options).Bundles[0]
	if got := shape(bundle); !strings.HasPrefix(got, "bundle.shop: helm-source.shop-source-") || !strings.HasSuffix(got, " group.shop-00: one") {
		t.Errorf("got %q", got)
	}
	expect(t, &app.Result{Bundles: []*app.Bundle{bundle}}, fmt.Sprintf("HelmRelease one spec.chart.spec.sourceRef.name = %q", bundle.Parts[0].Name))
}

func TestWhatADocumentRuleEmitsIsHeldAsIfAuthored(t *testing.T) {
	type alias struct {
		api.Header `json:",inline"`
		Emits      api.Raw `json:"emits"`
	}
	emit := func(c *app.Context, _ *alias) { c.EmitDocument(c.Written("emits")) }
	schema := &kinds.Kind{Origin: kinds.FromTags, Schema: kinds.Schema{Type: kinds.Object, Preserve: true}, Table: new(kinds.Table)}
	r := with(t,
		app.Define(app.Definition{Position: app.Document, Type: "Alias", Schema: schema}, emit),
		app.Define(app.Definition{Position: app.Document, Type: "Raw", APIVersion: "example.com/v1", Schema: schema}, emit))
	wrap := func(apiVersion, kind, inner string) string {
		return "{apiVersion: " + apiVersion + ", kind: " + kind + ", metadata: {name: a}, emits: " + inner + "}"
	}
	inner := "{apiVersion: " + api.Version + ", kind: Application, metadata: {name: a}, spec: {components: [" + component("secret", "objectName: mine") + "]}}"
	run := func(text string) (*app.Result, app.Problems) {
		return build(t, r, []app.Input{{Name: "a.yaml", Data: []byte(text)}}, app.Options{})
	}
	result, problems := run(wrap("example.com/v1", "Raw", wrap(api.Version, "Alias", inner)))
	if problems != nil {
		t.Fatal(problems)
	}
	expect(t, result, `Secret mine metadata.namespace = "default"`)
	_, problems = run(wrap("example.com/v1", "Raw", wrap("example.com/v1", "Raw", inner)))
	expectProblems(t, problems, "apiVersion: must be "+api.Version)
}
