package kinds_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kindsmith/kindsmith/generated/catalog"
	"github.com/kindsmith/kindsmith/generated/flux"
	"github.com/kindsmith/kindsmith/generated/k8s"
	"github.com/kindsmith/kindsmith/kinds"
)

func TestParseOpensLists(t *testing.T) {
	const namespace, lamp = "{apiVersion: v1, kind: Namespace, metadata: {name: a}}", "{apiVersion: example.com/v1, kind: Lamp, metadata: {name: b}}"
	list := func(items ...string) string {
		return "{apiVersion: v1, kind: List, items: [" + strings.Join(items, ",") + "]}"
	}
	nested := func(depth int) (text string) {
		for text = namespace; depth > 0; depth-- {
			text = list(text)
		}
		return text
	}
	for _, c := range []struct {
		name, text string
		unknown    kinds.Unknown
		// want is the objects' types, then the findings.
		want string
	}{
		{"in the stream's order", lamp + "\n---\n" + list(namespace, lamp), kinds.KeepUnknown, "Unstructured Namespace Unstructured |"},
		{"unknown item refused", list(lamp, namespace), kinds.RefuseUnknown, "Namespace |unknown-kind items[0].apiVersion"},
		{"null item", list("null", namespace), kinds.RefuseUnknown, "Namespace |not-an-object items[0]"},
		{"repeated key in one item", list(namespace, "{apiVersion: v1, kind: Namespace, metadata: {name: a, name: b}}"), kinds.RefuseUnknown, "Namespace |duplicate-key items[1].metadata.name"},
		{"empty", list() + "\n---\n{apiVersion: v1, kind: PodList, items: null}", kinds.RefuseUnknown, "|"},
		{"typed list", "{apiVersion: v1, kind: NamespaceList, items: [{metadata: {name: a}}, " + namespace + "]}", kinds.RefuseUnknown, "Namespace Namespace |"},
		{"another kind in a typed list", "{apiVersion: v1, kind: PodList, items: [" + namespace + "]}", kinds.RefuseUnknown, "|wrong-kind items[0].kind"},
		{"list of an unknown kind", "{apiVersion: example.com/v1, kind: LampList, items: [" + lamp + "]}", kinds.KeepUnknown, "Unstructured |"},
		{"a List kind without items is one object", "{apiVersion: example.com/v1, kind: AllowList}", kinds.KeepUnknown, "Unstructured |"},
		{"items of another kind are not opened", "{apiVersion: example.com/v1, kind: Cart, items: [1, 2]}", kinds.KeepUnknown, "Unstructured |"},
		{"inside eight Lists", nested(9), kinds.RefuseUnknown, "Namespace |"},
		{"inside nine", nested(10), kinds.RefuseUnknown, "|too-deep " + strings.Repeat(".items[0]", 9)[1:]},
		{"labels on the List", "{apiVersion: v1, kind: List, metadata: {labels: {a: b}}, items: [" + namespace + "," + namespace + "]}", kinds.KeepUnknown, "|list-envelope metadata.labels"},
		{"Items", "{apiVersion: v1, kind: List, Items: [" + namespace + "]}", kinds.KeepUnknown, "|letter-case Items"},
		{"Kind", "{apiVersion: v1, Kind: Namespace}", kinds.KeepUnknown, "|letter-case Kind"},
		{"larger than a request", "{apiVersion: example.com/v1, kind: Lamp, x: " + strings.Repeat("x", 3<<20) + "}", kinds.KeepUnknown, "|too-large"},
	} {
		objects, err := kinds.NewCatalog(k8s.Source).Parse([]byte(c.text), c.unknown)
		got := ""
		for _, object := range objects {
			got += strings.Split(fmt.Sprintf("%T ", object), ".")[1]
		}
		if got += "|" + brief(err); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestMarshalDropsNoiseAndKeepsMeaning(t *testing.T) {
	set := k8s.CreateStatefulSet("db", "")
	set.Spec.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{{}}
	set.Spec.Template.Spec.Volumes = []corev1.Volume{{Name: "tmp", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}}
	release, err := flux.DecodeHelmRelease(object("helm.toolkit.fluxcd.io/v2", "HelmRelease",
		"spec: {interval: 1h, chartRef: {kind: OCIRepository, name: c}, values: {unset: null, status: {}}}"))
	if err != nil {
		t.Fatal(err)
	}
	withoutTypeMeta := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "c"}, Data: map[string]string{"on": "no", "mode": "0644", "at": "12:30"}}
	active := k8s.CreateNamespace("n")
	active.Status.Phase = corev1.NamespaceActive

	text, err := catalog.New().Marshal(set, release, withoutTypeMeta, active)
	if diff := cmp.Diff(`apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: db
spec:
  serviceName: ""
  template:
    spec:
      volumes:
      - emptyDir: {}
        name: tmp
  volumeClaimTemplates:
  - {}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: a
spec:
  chartRef:
    kind: OCIRepository
    name: c
  interval: 1h0m0s
  values:
    status: {}
    unset: null
---
apiVersion: v1
data:
  at: "12:30"
  mode: "0644"
  "on": "no"
kind: ConfigMap
metadata:
  name: c
---
apiVersion: v1
kind: Namespace
metadata:
  name: "n"
status:
  phase: Active
`, string(text)); diff != "" || err != nil {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestMarshalRefusesWhatItCannotName(t *testing.T) {
	for _, object := range []runtime.Object{nil, (*corev1.Pod)(nil), &corev1.Pod{}} {
		if text, err := kinds.NewCatalog().Marshal(object); err == nil {
			t.Errorf("%T was written as %s", object, text)
		}
	}
}
