package audit

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/envsubst"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/kustom"
)

// variables are those of one Kustomization.
type variables struct {
	unit   *unit
	active bool
	known  map[string]string
	// unknown are defined, with a value that only the cluster knows or that no finding may repeat.
	unknown map[string]bool
	// open is set where the cluster may define any other variable too.
	open bool
}

func (u *unit) variableSources() (ids []id) {
	for _, from := range u.spec().Items("postBuild", "substituteFrom") {
		ids = append(ids, u.definition.target(schema.GroupKind{Kind: from.GetString("kind")}, "", from.GetString("name")))
	}
	return ids
}

// absentVariables returns the ConfigMaps and Secrets of a Kustomization's variables that nothing has yielded so far.
func (c *cluster) absentVariables(u *unit) []id {
	return slices.DeleteFunc(u.variableSources(), func(from id) bool { return c.find(from) != nil || c.promiser(from) != nil })
}

var variableName = regexp.MustCompile(`^[_[:alpha:]][_[:alpha:][:digit:]]*$`)

func (c *cluster) variables(u *unit) *variables {
	postBuild := u.spec().Get("postBuild")
	v := &variables{unit: u, known: map[string]string{}, unknown: map[string]bool{}}
	maps.Copy(v.known, c.settings.Variables)
	maps.Copy(v.known, c.Variables)
	// Declared variables reach a Kustomization with no postBuild by means that may define more.
	v.open = postBuild == nil
	for i, from := range u.variableSources() {
		holder := c.find(from)
		for _, own := range u.built.Objects {
			if holder == nil && u.newObject(own.Root, nil).id == from {
				holder = u.newObject(own.Root, nil)
			}
		}
		if holder != nil {
			v.define(slices.Concat(holder.root.Members("data"), holder.root.Members("stringData")), from.Kind == secretKind.Kind, fmt.Sprintf("spec.postBuild.substituteFrom[%d]", i))
		} else if optional := postBuild.Items("substituteFrom")[i].IsTrue("optional"); !optional || from.Kind == secretKind.Kind || c.promiser(from) != nil {
			v.open = true
		}
	}
	v.define(postBuild.Members("substitute"), false, "spec.postBuild.substitute")
	v.active = len(v.known)+len(v.unknown) > 0 || postBuild != nil && (v.open || postBuild.GetString("substituteStrategy") == "Always")
	return v
}

func (v *variables) define(members []document.Node, secret bool, at string) {
	for _, member := range members {
		if !variableName.MatchString(member.Key) && (!secret || !strings.HasPrefix(member.Key, "sops")) {
			v.unit.findings = append(v.unit.findings, v.unit.definition.finding(kinds.Error, CodeVariable, at, "%q is no name of a variable, which has letters, digits and _", member.Key))
		}
		if v.unknown[member.Key] = secret || member.Kind == document.Unknown; !v.unknown[member.Key] {
			v.known[member.Key] = strings.ReplaceAll(member.Text, "\n", "")
		}
	}
}

var (
	// An unknown value stands in the text as its variable's name between two words, which any YAML and any name can hold.
	standIn = regexp.MustCompile(`(?i)zq0(\w+?)0qz`)
	// cutting matches the expansions that would not leave those words whole.
	cutting   = regexp.MustCompile(`\$\{(?:#(\w+)|(\w+):\d[\d:]*)\}`)
	undefined = regexp.MustCompile(`not set.*"(\w+)"$`)
	expansion = regexp.MustCompile(`(?:^|[^$])\$\{#?(\w+)`)
)

func (v *variables) applyTo(built *kustom.Object) bool {
	const key, off = "kustomize.toolkit.fluxcd.io/substitute", "disabled"
	return v.active && bytes.IndexByte(built.JSON, '$') >= 0 &&
		built.Root.GetString("metadata", "labels", key) != off && built.Root.GetString("metadata", "annotations", key) != off
}

// substitute works on the object's YAML text and reads that again, as Flux
// does. It returns no object if a fault keeps it from that.
func (v *variables) substitute(built *kustom.Object) (_ document.Node, faults kinds.Findings) {
	if !v.applyTo(built) {
		return built.Root, nil
	}
	fault := func(isCause func(string) bool, format string, args ...any) {
		faults = append(faults, kinds.NewFinding(CodeVariable, pathOfText(&built.Root, isCause), document.Position{}, format, args...))
	}
	template, _ := yaml.JSONToYAML(built.JSON) // it is JSON
	unknown := maps.Clone(v.unknown)
	text, err := v.evaluate(string(template), unknown)
	for ; err != nil && undefined.MatchString(err.Error()); text, err = v.evaluate(string(template), unknown) {
		name := undefined.FindStringSubmatch(err.Error())[1]
		if unknown[name] = true; !v.open {
			fault(func(text string) bool { return slices.Contains(namesIn(text), name) },
				"the variable %s has no default, and the Kustomization %s does not define it%s", name, v.unit.name, cmp.Or(kinds.Suggest(name, slices.Sorted(maps.Keys(v.known))), "; write $${ to keep the text"))
		}
	}
	if err != nil {
		fault(func(text string) bool { _, err := envsubst.Parse(text); return err != nil }, "Flux cannot substitute here: %v; write $${ to keep the text", err)
		return document.Node{}, faults
	}
	for doc := range document.All([]byte(text)) {
		if doc.Root.Kind == document.Object {
			return restoreUnknown(doc.Root), faults
		}
	}
	breaks := func(text string) bool {
		return slices.ContainsFunc(namesIn(text), func(name string) bool { _, err := yaml.YAMLToJSON([]byte("a: " + v.known[name])); return err != nil })
	}
	fault(breaks, "the object is no longer YAML once the variables of the Kustomization %s are substituted", v.unit.name)
	return document.Node{}, faults
}

func (v *variables) evaluate(template string, unknown map[string]bool) (string, error) {
	template = cutting.ReplaceAllStringFunc(template, func(text string) string {
		if names := namesIn(text); unknown[names[0]] {
			return "${" + names[0] + "}"
		}
		return text
	})
	return envsubst.Eval(template, func(name string) (string, bool) {
		if unknown[name] {
			return "zq0" + name + "0qz", true
		}
		value, defined := v.known[name]
		return value, defined
	})
}

func restoreUnknown(root document.Node) document.Node {
	return root.Rewrite(func(n *document.Node) {
		if n.Kind == document.String && standIn.MatchString(n.Text) {
			n.Kind, n.Text = document.Unknown, standIn.ReplaceAllString(n.Text, "$${$1}")
		}
	})
}

func namesIn(text string) (names []string) {
	// A match takes the character before it, so part two that touch.
	for _, match := range expansion.FindAllStringSubmatch(strings.ReplaceAll(text, "}$", "} $"), -1) {
		names = append(names, match[1])
	}
	return names
}

// pathOfText returns the path of the first text or key that passes a test.
func pathOfText(root *document.Node, test func(string) bool) string {
	for path, n := range root.All() {
		if test(n.Text) || test(n.Key) {
			return path
		}
	}
	return ""
}

// locator returns how to find where a built object's values were authored, and which patch or variable gave them.
func (v *variables) locator(built *kustom.Object) func(string, bool) origin {
	return func(path string, atKey bool) origin {
		var causes []string
		place, inPatch := built.Locate(path, atKey)
		if inPatch {
			causes = append(causes, "set by this patch")
		}
		value, _ := kinds.Locate(&built.Root, path)
		switch names := strings.Join(namesIn(value.Text), " and "); {
		case names == "" || atKey:
		case v.applyTo(built):
			causes = append(causes, "from the variable "+names)
		default:
			causes = append(causes, "nothing substitutes "+names+" here: give the Kustomization a postBuild with variables, or declare the cluster's with --var")
		}
		return origin{place, strings.Join(causes, ", ")}
	}
}
