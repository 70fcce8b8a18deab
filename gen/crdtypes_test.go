package gen_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/kindsmith/kindsmith/testdata/widgets/generated/plain"
	odd "github.com/kindsmith/kindsmith/testdata/widgets/generated/plain/3d.example.com/vtype"
)

const oddThing = `
apiVersion: 3d.example.com/type
kind: odd-thing
metadata: {name: a, labels: {a: b}}
getName: b
spec:
  "-": dash
  3d: false
  foo-bar: 0
  fooBar: 1
  foo_bar: 0.5
  deepCopy: ""
  type: "!="
  名前: x
  x.y/z: 50%
  quoted: {'a"b': x}
  source: {name: "", keys: []}
  targets: [{name: a, keys: [k]}]
  byZone: {eu: {name: b, keys: [k]}}
  grid: [{a: [{name: c, keys: [k]}]}]
  gaps: [a, null]
  blobs: {a: aGk=}
  free: {a: {b: [1]}}
`

func decodeOddThing(t *testing.T) *odd.OddThing {
	t.Helper()
	thing, err := plain.DecodeOddThing([]byte(oddThing))
	if err != nil {
		t.Fatal(err)
	}
	return thing
}

func TestTypesFromACRDKeepEveryAuthoredValue(t *testing.T) {
	thing := decodeOddThing(t)
	var want, got any
	text, _ := json.Marshal(thing)
	if yaml.Unmarshal([]byte(oddThing), &want) != nil || json.Unmarshal(text, &got) != nil {
		t.Fatal("not JSON")
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	// One type serves every use of a shape.
	if reflect.TypeOf(thing.Spec.Targets[0]) != reflect.TypeOf(thing.Spec.ByZone["eu"]) || thing.Spec.Type != odd.TypeNotEqual {
		t.Errorf("got %+v", thing.Spec)
	}
}

func TestTypesFromACRDWorkWithKubernetesClients(t *testing.T) {
	thing, scheme := decodeOddThing(t), runtime.NewScheme()
	meta.SetStatusCondition(&thing.Status.Conditions, metav1.Condition{Type: "Ready", Status: "True", LastTransitionTime: metav1.Unix(1, 0)})
	if err := plain.AddToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	list, err := scheme.New(thing.GroupVersionKind().GroupVersion().WithKind("odd-thingList"))
	if err != nil || meta.SetList(list, []runtime.Object{thing}) != nil {
		t.Fatalf("no list: %v", err)
	}
	copied := list.DeepCopyObject()
	if !reflect.DeepEqual(list, copied) {
		t.Errorf("the copy differs: %+v", copied)
	}
	assertUnshared(t, "list", reflect.ValueOf(list), reflect.ValueOf(copied))
}

func assertUnshared(t *testing.T, at string, a, b reflect.Value) {
	t.Helper()
	switch kind := a.Kind(); {
	case kind == reflect.Struct:
		for field, value := range a.Fields() {
			if field.IsExported() {
				assertUnshared(t, at+"."+field.Name, value, b.FieldByIndex(field.Index))
			}
		}
	case kind != reflect.Pointer && kind != reflect.Slice && kind != reflect.Map, a.IsNil(), kind == reflect.Slice && a.Len() == 0:
	case a.Pointer() == b.Pointer():
		t.Errorf("%s is shared", at)
	case kind == reflect.Pointer:
		assertUnshared(t, at, a.Elem(), b.Elem())
	case kind == reflect.Map:
		for key, value := range a.Seq2() {
			assertUnshared(t, at+"[*]", value, b.MapIndex(key))
		}
	default:
		for i := range a.Len() {
			assertUnshared(t, at+"[]", a.Index(i), b.Index(i))
		}
	}
}
