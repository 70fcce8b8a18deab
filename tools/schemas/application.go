package schemas

import (
	"path"
	"strings"

	"github.com/kindsmith/kindsmith/generated/app/tables"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/app/api"
	layoutapi "github.com/kindsmith/kindsmith/tools/layout/api"
)

// addApplication adds the documents, in which an element's type picks the schema of its properties.
func addApplication(all map[string]*schema, registry *app.Registry) {
	add := func(apiVersion string, table *kinds.Kind) *schema {
		k := &kinds.Kind{Group: path.Dir(apiVersion), Version: path.Base(apiVersion), Kind: table.Kind}
		return index(all, k, convertField(table.Root(), k.String()))
	}
	add(layoutapi.Version, &tables.ClusterKind)
	add(api.Version, &tables.ClusterProfileKind)
	add(api.Version, &tables.CapabilityDefinitionKind)
	application, group := add(api.Version, &tables.ApplicationKind), path.Dir(api.Version)
	elements := map[app.Position]*schema{}
	for position, at := range map[app.Position]string{app.Component: "spec.components", app.Trait: "spec.components.traits", app.Policy: "spec.policies"} {
		element := application
		for key := range strings.SplitSeq(at, ".") {
			element = application.resolve(element.Properties[key])
		}
		elements[position], element.Properties["type"] = element, &schema{}
	}
	for _, d := range registry.Definitions() {
		element, name := elements[d.Position], path.Join(string(d.Position), d.Type+".json")
		if element == nil {
			continue
		}
		all[path.Join(group, name)] = convertProperties(d)
		element.Properties["type"].Enum = append(element.Properties["type"].Enum, d.Type)
		element.AllOf = append(element.AllOf, &schema{
			If:   &schema{Properties: map[string]*schema{"type": {Enum: []any{d.Type}}}, Required: []string{"type"}},
			Then: &schema{Properties: map[string]*schema{"properties": {Ref: name}}},
		})
	}
}

// resolve goes into a list's items, and follows a reference to one of the root's definitions.
func (s *schema) resolve(inner *schema) *schema {
	if inner.Items != nil {
		inner = inner.Items
	}
	return s.Definitions[path.Base(inner.Ref)]
}

func convertProperties(d *app.Definition) *schema {
	k, field := d.Schema, d.Schema.Root()
	spec, err := k.Lookup("spec")
	isSpec := err == nil && d.IsKind() && !k.Projection.OwnFields
	if isSpec {
		field = spec
	}
	s := convertField(field, d.String())
	if s.Type = []string{"object", "null"}; d.Position == app.Trait || d.IsKind() {
		s.Required = nil // a profile, or the component's name, may supply what is missing
	}
	if !d.IsKind() {
		return s
	}
	if !isSpec {
		for _, key := range []string{"apiVersion", "kind", "metadata", "status"} {
			delete(s.Properties, key)
		}
	}
	for _, rename := range k.Projection.Renames {
		s.Properties[rename.Property] = s.Properties[rename.Field]
		delete(s.Properties, rename.Field)
	}
	texts := &schema{Type: []string{"object", "null"}, AdditionalProperties: &schema{Type: []string{"string"}}}
	s.Properties["objectName"], s.Properties["labels"], s.Properties["annotations"] = &schema{Type: []string{"string"}}, texts, texts
	return s
}
