package pinned

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kindsmith/kindsmith/generated/catalog"
	"github.com/kindsmith/kindsmith/generated/flux"
	"github.com/kindsmith/kindsmith/generated/gateway"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/crd"
)

// call calls a method of a [kinds.Typed], whatever its type.
func call(descriptor kinds.Descriptor, method string, args ...any) []reflect.Value {
	var in []reflect.Value
	for _, arg := range args {
		in = append(in, reflect.ValueOf(arg))
	}
	return reflect.ValueOf(descriptor).MethodByName(method).Call(in)
}

func create(descriptor kinds.Descriptor, name, namespace string) kinds.APIObject {
	return call(descriptor, "Create", name, namespace)[0].Interface().(kinds.APIObject)
}

// decodeFindings returns the code and path of each finding of Decode.
func decodeFindings(descriptor kinds.Descriptor, text string) []string {
	err, _ := call(descriptor, "Decode", []byte(text))[1].Interface().(error)
	findings, _ := errors.AsType[kinds.Findings](err)
	var out []string
	for _, f := range findings {
		out = append(out, fmt.Sprint(f.Code, " ", f.Path))
	}
	return out
}

func TestEveryKindIsCreatedWithItsIdentityAlone(t *testing.T) {
	all, scheme := catalog.New(), runtime.NewScheme()
	if err := all.AddToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	for _, descriptor := range all.Kinds() {
		k := descriptor.Describe()
		want, err := scheme.New(k.GroupVersionKind())
		if err != nil || !scheme.Recognizes(k.GroupVersionKind().GroupVersion().WithKind(k.Kind+"List")) {
			t.Fatalf("%s or its list is not in the scheme: %v", k, err)
		}
		meta := metav1.ObjectMeta{Name: "a"}
		if k.Scope == kinds.Namespaced {
			meta.Namespace = "b"
		}
		fields := reflect.ValueOf(want).Elem()
		fields.FieldByName("TypeMeta").Set(reflect.ValueOf(metav1.TypeMeta{APIVersion: k.APIVersion(), Kind: k.Kind}))
		fields.FieldByName("ObjectMeta").Set(reflect.ValueOf(meta))
		if got := create(descriptor, "a", "b"); !reflect.DeepEqual(want, got) {
			t.Errorf("%s: got %+v", k, got)
		}
	}
}

func TestEveryKindDecodesStrictly(t *testing.T) {
	all := catalog.New()
	for _, descriptor := range all.Kinds() {
		k := descriptor.Describe()
		clean, err := all.Marshal(create(descriptor, "a", "b"))
		if err != nil {
			t.Fatal(err)
		}
		if text := string(clean); strings.Contains(text, "null") || k.DropsStatus && strings.Contains(text, "\nstatus") {
			t.Errorf("%s is written with noise:\n%s", k, text)
		}
		identity := fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata:\n  name: a\n", k.APIVersion(), k.Kind)
		for text, want := range map[string]string{
			identity + "surplus: 1\n":                          "unknown-field surplus",
			identity + "  Labels: {}\n":                        "letter-case metadata.Labels",
			identity + "  name: a\n":                           "duplicate-key metadata.name",
			identity + "  labels: []\n":                        "wrong-type metadata.labels",
			strings.Replace(identity, "name:", "uid:", 1):      "required metadata.name",
			strings.Replace(identity, "kind: ", "kind: No", 1): "wrong-kind kind",
			strings.Replace(identity, ": ", ": no.", 1):        "wrong-kind apiVersion",
		} {
			serverNamesIt := k.Kind == "LimitRange" && want == "required metadata.name"
			if got := decodeFindings(descriptor, text); slices.Contains(got, want) == serverNamesIt {
				t.Errorf("%s\nwant %s, got %q", text, want, got)
			}
		}
		if !k.Builtin() {
			got := decodeFindings(descriptor, identity+"spec: {}\n")
			for _, field := range k.RequiredFields() {
				if below, ok := strings.CutPrefix(field.Path, "spec."); ok && !strings.Contains(below, ".") && !slices.Contains(got, "required "+field.Path) {
					t.Errorf("%s: an empty spec lacks %s, and got %q", k, field.Path, got)
				}
			}
		}
	}
}

func TestEveryKindThatARealServerStoresIsGenerated(t *testing.T) {
	table, err := os.ReadFile(repository + "/../shared/verdicts/kinds.tsv")
	if errors.Is(err, os.ErrNotExist) {
		t.Skip("the recorded kinds are not beside the repository")
	} else if err != nil {
		t.Fatal(err)
	}
	all := catalog.New()
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		row := strings.Fields(line)
		if descriptor := all.Find(row[0], row[1]); descriptor == nil || string(descriptor.Describe().Scope) != row[2] {
			t.Errorf("no kind for %s", line)
		}
	}
}

// expanded returns a schema with every reference replaced, and nothing of Go in it.
func expanded(table *kinds.Table, row *kinds.Schema) *kinds.Schema {
	if row == nil {
		return nil
	}
	out := *table.Resolve(row)
	out.Name, out.Required, out.Nullable, out.Default = row.Name, row.Required, row.Nullable, row.Default
	out.Go, out.Writes, out.Narrow, out.Experimental = "", "", "", false
	out.Items, out.Values, out.Fields = expanded(table, out.Items), expanded(table, out.Values), nil
	for _, field := range table.Resolve(row).Fields {
		if field.Go != kinds.GoOnly {
			out.Fields = append(out.Fields, *expanded(table, &field))
		}
	}
	return &out
}

// diffWithCRD compares a generated table with what its CRD gives at run time.
func diffWithCRD(t *testing.T, k *kinds.Kind, from definitions, options ...cmp.Option) string {
	t.Helper()
	if from.of(k) == nil {
		return "upstream has no CRD"
	}
	versions, err := crd.Kinds(from.of(k))
	i := slices.IndexFunc(versions, func(v *kinds.Kind) bool { return v.Version == k.Version })
	if i < 0 {
		return fmt.Sprint("upstream does not serve it ", err)
	}
	facts := func(k *kinds.Kind) []any {
		root := expanded(k.Table, &k.Schema)
		root.Fields = slices.DeleteFunc(root.Fields, func(f kinds.Schema) bool {
			return f.Name == "apiVersion" || f.Name == "kind" || f.Name == "metadata" && f.Fields == nil
		})
		return []any{k.Scope, k.Preferred, k.DropsStatus, k.ReplicasPath, k.Lifecycle.Deprecated, root}
	}
	want, got := facts(versions[i]), facts(k)
	if a, b := asJSON(t, want), asJSON(t, got); a == b {
		return ""
	}
	return cmp.Diff(want, got, append(options, cmpopts.EquateEmpty())...)
}

func asJSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestTablesEqualUpstreamsCRDs(t *testing.T) {
	all, definitions := catalog.New(), upstream(t)
	for _, descriptor := range all.Kinds() {
		if k := descriptor.Describe(); !k.Builtin() {
			if diff := diffWithCRD(t, k, definitions); diff != "" {
				t.Errorf("%s (-upstream +ours):\n%s", k, diff)
			}
		}
	}
}

func TestDerivedFluxSchemasEqualThePublishedOnes(t *testing.T) {
	published := definitions{}
	if err := published.readModule("github.com/controlplaneio-fluxcd/flux-operator/api/v1", "config/data/flux/v2.9.4"); err != nil {
		t.Fatal(err)
	}
	for _, descriptor := range flux.Source.Kinds {
		if diff := diffWithCRD(t, descriptor.Describe(), published); diff != "" {
			t.Errorf("%s (-published +derived):\n%s", descriptor.Describe(), diff)
		}
	}
	served := 0
	for _, definition := range published {
		for _, version := range definition.Spec.Versions {
			if version.Served {
				served++
			}
		}
	}
	if served != len(flux.Source.Kinds) {
		t.Errorf("Flux serves %d versions, and %d are generated", served, len(flux.Source.Kinds))
	}
}

func TestGatewayMarksWhatTheStandardChannelLacks(t *testing.T) {
	k := gateway.GatewayKind
	spec := k.Table.Resolve(k.Table.Resolve(&k.Schema).Field("spec"))
	got := []bool{k.Experimental, spec.Field("listeners").Experimental, spec.Field("defaultScope").Experimental, catalog.New().Find(k.Group+"/v1alpha2", "TCPRoute").Describe().Experimental}
	if diff := cmp.Diff([]bool{false, false, true, true}, got); diff != "" {
		t.Error(diff)
	}
}
