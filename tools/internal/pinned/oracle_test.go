package pinned

import (
	"context"
	"slices"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apiserver/pkg/registry/rest"
	"sigs.k8s.io/yaml"
)

// server is apiextensions-apiserver's strict create path for one version of a CRD.
type server struct {
	structural *structuralschema.Structural
	strategy   rest.RESTCreateStrategy
}

func newServer(t *testing.T, definition *apiextensionsv1.CustomResourceDefinition, versionName string) *server {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	spec := definition.Spec
	version := spec.Versions[slices.IndexFunc(spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name == versionName })]
	var props apiextensions.JSONSchemaProps
	must(apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(version.Schema.OpenAPIV3Schema, &props, nil))
	var sub apiextensions.CustomResourceSubresources
	if version.Subresources != nil {
		must(apiextensionsv1.Convert_v1_CustomResourceSubresources_To_apiextensions_CustomResourceSubresources(version.Subresources, &sub, nil))
	}
	structural, err := structuralschema.NewStructural(&props)
	must(err)
	structural = structural.DeepCopy()
	must(defaulting.PruneDefaults(structural))
	validator, _, err := validation.NewSchemaValidator(&props)
	must(err)
	gvk := schema.GroupVersionKind{Group: spec.Group, Version: versionName, Kind: spec.Names.Kind}
	return &server{structural, customresource.NewStrategy(nil, spec.Scope == apiextensionsv1.NamespaceScoped, gvk, validator, nil, structural, sub.Status, sub.Scale, nil)}
}

// create returns the object as it would be stored, and the reasons for refusing it.
func (s *server) create(text []byte) (stored map[string]any, refusals []string) {
	data, err := yaml.YAMLToJSON(text)
	if err == nil {
		err = utiljson.Unmarshal(data, &stored)
	}
	if err != nil {
		return nil, []string{err.Error()}
	}
	meta, _, refusals, err := objectmeta.GetObjectMetaWithOptions(stored, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err != nil {
		return nil, []string{err.Error()}
	}
	refusals = append(refusals, pruning.PruneWithOptions(stored, s.structural, true, structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})...)
	defaulting.PruneNonNullableNullsWithoutDefaults(stored, s.structural)
	malformed, unknown := objectmeta.CoerceWithOptions(nil, stored, s.structural, false, objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true})
	if malformed != nil {
		return nil, []string{malformed.Error()}
	}
	if err := objectmeta.SetObjectMeta(stored, meta); err != nil {
		return nil, []string{err.Error()}
	}
	defaulting.Default(stored, s.structural)
	object := &unstructured.Unstructured{Object: stored}
	if !s.strategy.NamespaceScoped() {
		object.SetNamespace("")
	} else if object.GetNamespace() == "" {
		object.SetNamespace("default")
	}
	if object.GetName() == "" && object.GetGenerateName() != "" {
		object.SetName(s.strategy.GenerateName(object.GetGenerateName()))
	}
	s.strategy.PrepareForCreate(context.Background(), object)
	for _, err := range s.strategy.Validate(context.Background(), object) {
		unknown = append(unknown, err.Error())
	}
	return stored, append(refusals, unknown...)
}
