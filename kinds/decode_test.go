package kinds_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kindsmith/kindsmith/generated/catalog"
	"github.com/kindsmith/kindsmith/generated/catalog/tables"
	"github.com/kindsmith/kindsmith/generated/certmanager"
	"github.com/kindsmith/kindsmith/generated/externalsecrets"
	"github.com/kindsmith/kindsmith/generated/gateway"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/crd"
	"github.com/kindsmith/kindsmith/kinds/document"
)

// brief spells each finding of an error as its code and path.
func brief(err error) string {
	findings, _ := errors.AsType[kinds.Findings](err)
	var parts []string
	for _, f := range findings {
		parts = append(parts, strings.TrimSpace(fmt.Sprint(f.Code, " ", f.Path)))
	}
	return strings.Join(parts, "; ")
}

func object(apiVersion, kind, rest string) []byte {
	return fmt.Appendf(nil, "{apiVersion: %s, kind: %s, metadata: {name: a}, %s}", apiVersion, kind, rest)
}

func TestDecodeReportsEveryFindingWithItsPlace(t *testing.T) {
	_, err := certmanager.DecodeCertificate([]byte(`apiVersion: cert-manager.io/v1beta1
kind: Certificate
metadata:
  name: web
  labels: {version: 1.0+build}
spec:
  isCA: "true"
  issuerRef:
    name: acme
    name: other
    commonName: shop
  usages: [server-auth]
`))
	want := `1:13: apiVersion: must be "cert-manager.io/v1", not "cert-manager.io/v1beta1"
5:21: metadata.labels[version]: "1.0+build" is invalid: a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric character (e.g. 'MyValue',  or 'my_value',  or '12345')
6:1: spec.secretName: missing required field "secretName"
7:9: spec.isCA: must be a boolean, not a string; take off the quotes
10:5: spec.issuerRef.name: duplicate key "name"; it is also on line 9
11:5: spec.issuerRef.commonName: unknown field "commonName"; it belongs one level up`
	got, last, _ := strings.Cut(fmt.Sprint(err), "\n12:12: spec.usages[0]: ")
	if diff := cmp.Diff(want, got); diff != "" || !strings.HasSuffix(last, `did you mean "server auth"?`) {
		t.Errorf("%s\n%s", diff, last)
	}
	if first, ok := errors.AsType[kinds.Finding](err); !ok || first.Code != kinds.CodeWrongKind {
		t.Errorf("errors.As reaches %+v", first)
	}
}

func TestDecodeTakesExactlyOneDocument(t *testing.T) {
	one := string(object("cert-manager.io/v1", "Issuer", "spec: {selfSigned: {}}"))
	for text, want := range map[string]string{
		"---\n" + one + "\n---\n": "",
		"# nothing":               "not-an-object",
		"[1]":                     "not-an-object",
		one + "\n---\n" + one:     "syntax",
	} {
		if _, err := certmanager.DecodeIssuer([]byte(text)); brief(err) != want {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestDecodeRefusesWhatGoWouldChange(t *testing.T) {
	const cilium = "cilium.io/v2"
	for _, c := range []struct {
		text []byte
		want string
		spot kinds.SpotClass
	}{
		{object("postgresql.cnpg.io/v1", "DatabaseRole", "spec: {name: r, cluster: {name: c}, connectionLimit: 0}"), "go-changes spec.connectionLimit", kinds.SpotDroppedZero},
		{
			object(cilium, "CiliumNetworkPolicy", "spec: {endpointSelector: {}, egress: [{toPorts: [{listener: {name: l, envoyConfig: {name: e}}}]}]}"),
			"go-writes spec.egress[0].toPorts[0].listener.envoyConfig.kind", kinds.SpotRefusedZero,
		},
		{object("networking.k8s.io/v1", "NetworkPolicy", "spec: {ingress: [null]}"), "go-changes spec.ingress[0]", kinds.SpotNullItem},
		{
			object("external-secrets.io/v1", "ExternalSecret", "spec: {refreshInterval: 7d, secretStoreRef: {name: s}}"),
			"go-cannot-read spec.refreshInterval", kinds.SpotSelfCoded,
		},
	} {
		objects, err := kinds.NewCatalog(tables.Sources...).Parse(c.text, kinds.RefuseUnknown)
		if err != nil {
			t.Fatalf("%s: the document itself is fine, and got %v", c.text, err)
		}
		if _, err := catalog.New().Parse(c.text, kinds.RefuseUnknown); brief(err) != c.want {
			t.Errorf("%s: got %v, want %s", c.text, err, c.want)
		}
		gvk := objects[0].GetObjectKind().GroupVersionKind()
		path := strings.ReplaceAll(strings.Fields(c.want)[1], "[0]", "[]")
		spots := catalog.New().Find(gvk.GroupVersion().String(), gvk.Kind).Describe().Spots()
		if !slices.ContainsFunc(spots, func(s kinds.Spot) bool { return s.Path == path && s.Class == c.spot }) {
			t.Errorf("%s does not list %s as %s", gvk.Kind, path, c.spot)
		}
	}
}

func TestDecodeIsStrictInsideCiliumsSelectors(t *testing.T) {
	text := object("cilium.io/v2", "CiliumNetworkPolicy", "spec: {endpointSelector: {matchLabel: {app: web}}, ingress: [{}]}")
	if _, err := catalog.New().Parse(text, kinds.RefuseUnknown); brief(err) != "unknown-field spec.endpointSelector.matchLabel" {
		t.Error(err)
	}
}

func TestDecodeFillsInADefaultThatGoWouldHide(t *testing.T) {
	store, err := externalsecrets.DecodeSecretStore(object("external-secrets.io/v1", "SecretStore", "spec: {provider: {vault: {server: 'https://vault'}}}"))
	if err != nil || store.Spec.Provider.Vault.Version != "v2" {
		t.Errorf("got %+v, %v", store, err)
	}
}

func TestCheckRunsTheRulesOnAGoValue(t *testing.T) {
	route, err := gateway.DecodeHTTPRoute(object("gateway.networking.k8s.io/v1", "HTTPRoute", "spec: {rules: [{backendRefs: [{name: web, port: 80}]}]}"))
	if err != nil {
		t.Fatal(err)
	}
	route.Kind, route.APIVersion = "", ""
	if err := gateway.HTTPRouteKind.Check(route); err != nil {
		t.Error(err)
	}
	route.Spec.Rules[0].BackendRefs[0].Port = nil
	if got := brief(gateway.HTTPRouteKind.Check(route)); got != "rule spec.rules[0].backendRefs[0]" {
		t.Errorf("got %q", got)
	}
	if got := brief(gateway.HTTPRouteKind.Check(nil)); got != "not-an-object" {
		t.Errorf("nil gave %q", got)
	}
}

func parse(text []byte) *document.Node { return &slices.Collect(document.All(text))[0].Root }

func kindWithSpec(t *testing.T, schema string) *kinds.Kind {
	t.Helper()
	versions, err := crd.Read(parse([]byte(`{spec: {group: example.com, scope: Cluster, names: {kind: Thing}, versions: [
		{name: v1, served: true, schema: {openAPIV3Schema: {type: object, properties: {spec: ` + schema + `}}}}]}}`)))
	if err != nil {
		t.Fatal(err)
	}
	return versions[0]
}

func TestARuleStopsAtTheServersCostLimit(t *testing.T) {
	k := kindWithSpec(t, `{type: array, items: {type: integer}, x-kubernetes-validations: [{rule: "self.all(a, self.all(b, a >= b))"}]}`)
	for items, want := range map[int]string{100: "", 1000: "rule spec"} {
		verdict := k.CheckNode(parse(object("example.com/v1", "Thing", "spec: ["+strings.Repeat("1,", items)+"]")))
		if got := brief(verdict.Findings.Err()); got != want {
			t.Errorf("%d items: got %v", items, verdict.Findings)
		}
	}
}

func TestNullWarnsOnlyWhereApplyRefusesIt(t *testing.T) {
	k := kindWithSpec(t, `{type: object, properties: {plain: {type: string}, defaulted: {type: string, default: a}, nullable: {type: string, nullable: true}}}`)
	found := k.CheckNode(parse(object("example.com/v1", "Thing", "spec: {plain: null, defaulted: null, nullable: null}"))).Findings
	if len(found) != 1 || found[0].Severity != kinds.Warning || found[0].Path != "spec.plain" {
		t.Errorf("got %v", found)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(object("cilium.io/v2", "CiliumNetworkPolicy", "spec: {endpointSelector: {}, egress: [{icmps: [{fields: [{type: 8}]}]}]}"))
	f.Add(object("v1", "List", "items: [{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: b}]}}]"))
	all := catalog.New()
	f.Fuzz(func(t *testing.T, text []byte) {
		objects, _ := all.Parse(text, kinds.RefuseUnknown)
		for _, object := range objects {
			written, err := all.Marshal(object)
			if err == nil {
				_, err = all.Parse(written, kinds.RefuseUnknown)
			}
			if err != nil {
				t.Fatalf("%s\nwas accepted, and written as\n%s\nwhich is not: %v", text, written, err)
			}
		}
	})
}
