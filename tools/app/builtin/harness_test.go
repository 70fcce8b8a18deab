package builtin_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/app/builtin"
)

const (
	image = "image: registry.example.com/web:1.0.0"
	// header takes four lines, so the first component is on line 5.
	header = "apiVersion: launcher.gokure.dev/v1alpha1\nkind: Application\nmetadata: {name: shop, namespace: shop}\nspec: {components: [\n"
)

// application puts each component on a line of its own.
func application(policies string, components ...string) []app.Input {
	return []app.Input{{Name: "app.yaml", Data: []byte(header + strings.Join(components, ",\n") + "],\npolicies: [" + policies + "]}\n")}}
}

func profile(capabilities string) []app.Input {
	return []app.Input{{Name: "profile.yaml", Data: []byte("apiVersion: launcher.gokure.dev/v1alpha1\nkind: ClusterProfile\nmetadata: {name: p}\nspec: {capabilities: {" + capabilities + "}}\n")}}
}

func web(properties string, traits ...string) string {
	return "{name: web, type: webservice, properties: {" + image + ", " + properties + "}, traits: [" + strings.Join(traits, ", ") + "]}"
}

func component(componentType, properties string, traits ...string) string {
	return "{name: one, type: " + componentType + ", properties: {" + properties + "}, traits: [" + strings.Join(traits, ", ") + "]}"
}

func trait(traitType, properties string) string {
	return "{type: " + traitType + ", properties: {" + properties + "}}"
}

func build(t *testing.T, registry *app.Registry, inputs []app.Input, options app.Options) (*app.Result, app.Problems) {
	t.Helper()
	if options.CacheDir == "" {
		options.CacheDir = t.TempDir()
	}
	result, err := registry.Build(t.Context(), inputs, options)
	problems, ok := errors.AsType[app.Problems](err)
	if err != nil && !ok {
		t.Fatal(err)
	}
	return result, problems
}

var registry = builtin.Registry()

func mustBuild(t *testing.T, inputs []app.Input, options app.Options) *app.Result {
	t.Helper()
	result, problems := build(t, registry, inputs, options)
	if problems != nil {
		t.Fatalf("\n%v", problems)
	}
	return result
}

func yamlOf(t *testing.T, result *app.Result) string {
	t.Helper()
	var text bytes.Buffer
	if err := result.WriteYAML(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// expect checks claims of the form "KIND NAME PATH = JSON". The JSON "absent" means that there is no such value.
func expect(t *testing.T, result *app.Result, claims ...string) {
	t.Helper()
	for _, claim := range claims {
		place, want, _ := strings.Cut(claim, " = ")
		words, got := strings.Fields(place), "absent"
		for _, o := range result.Bundles[0].Objects() {
			if value, rest := kinds.Locate(&o.Root, words[2]); o.Kind() == words[0] && o.Name() == words[1] && rest == "" {
				got = new(value.Sorted()).JSON()
			}
		}
		if got != want {
			t.Errorf("%s is %s, want %s", place, got, want)
		}
	}
}

// expectProblems demands one problem for each text, and no others.
func expectProblems(t *testing.T, problems app.Problems, want ...string) {
	t.Helper()
	missing := slices.ContainsFunc(want, func(text string) bool { return !strings.Contains(problems.Error(), text) })
	if missing || len(problems) != len(want) {
		t.Errorf("got\n%v\nwant %q", problems, want)
	}
}

// A scenario builds to objects of which the claims hold, or has the problems.
type scenario struct {
	name       string
	components []string
	policies   string
	options    app.Options
	claims     []string
	problems   []string
}

func list(items ...string) []string { return items }

func play(t *testing.T, scenarios []scenario) {
	t.Helper()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			result, problems := build(t, registry, application(s.policies, s.components...), s.options)
			if expectProblems(t, problems, s.problems...); result != nil {
				expect(t, result, s.claims...)
			}
		})
	}
}
