package pinned

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/yaml"

	"github.com/kindsmith/kindsmith/generated/catalog/tables"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/schemas"
)

// exportedSchema is a kind's JSON Schema in the library that kubeconform uses.
type exportedSchema struct{ *jsonschema.Schema }

func compileIndex(t *testing.T, all *kinds.Catalog, registry *app.Registry) exportedSchema {
	t.Helper()
	dir := t.TempDir()
	if _, err := schemas.Write(t.Context(), all, registry, dir); err != nil {
		t.Fatal(err)
	}
	compiled, err := jsonschema.NewCompiler().Compile(filepath.Join(dir, schemas.Index))
	if err != nil {
		t.Fatal(err)
	}
	return exportedSchema{compiled}
}

func jsonSchemaOf(t *testing.T, k *kinds.Kind) exportedSchema {
	return compileIndex(t, kinds.NewCatalog(&kinds.Source{Kinds: []kinds.Descriptor{k}}), nil)
}

func (s exportedSchema) check(text []byte) error {
	asJSON, err := yaml.YAMLToJSON(text)
	if err != nil {
		return err
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(asJSON))
	if err != nil {
		return err
	}
	return s.Validate(value)
}

func (s exportedSchema) accept(t *testing.T, valid []byte) {
	t.Helper()
	if err := s.check(valid); err != nil {
		t.Errorf("the exported schema is stricter than the server: %v\n%s", err, valid)
	}
}

func TestExportedSchemasCatchCommonFaults(t *testing.T) {
	index := compileIndex(t, tables.New(), nil)
	for fault, text := range map[string]string{
		"'replica' not allowed":        "{apiVersion: apps/v1, kind: Deployment, spec: {replica: 1}}",
		"or integer":                   "{apiVersion: apps/v1, kind: Deployment, spec: {replicas: one}}",
		"missing property 'issuerRef'": "{apiVersion: cert-manager.io/v1, kind: Certificate, spec: {secretName: a}}",
		"must be one of":               "{apiVersion: v1, kind: Service, spec: {type: Public}}",
		"'label' not allowed":          "{apiVersion: metallb.io/v1beta2, kind: BGPPeer, metadata: {label: {}}}",
	} {
		if err := index.check([]byte(text)); err == nil || !strings.Contains(err.Error(), fault) {
			t.Errorf("%s: want %s, got %v", text, fault, err)
		}
	}
}
