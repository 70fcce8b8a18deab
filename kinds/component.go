package kinds

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// Projection says how a kind component's properties become an object. Only a
// kind's preferred version has a Name.
type Projection struct {
	// Name is the component's type name.
	Name string `json:"name,omitempty"`
	// OwnFields is set where the properties are the object's own fields, and not its spec's.
	OwnFields bool `json:"ownFields,omitempty"`
	// Renames are the fields that go by another name as properties.
	Renames []Rename `json:"renames,omitempty"`
	// DefaultsToName are the properties that take the component's name when unauthored.
	DefaultsToName []string `json:"defaultsToName,omitempty"`
}

// Rename gives a field another name as a property.
type Rename struct {
	Field    string `json:"field"`
	Property string `json:"property"`
}

// Component returns the checked object that a kind component's properties
// describe, exactly as authored. The error is [Findings], whose paths start
// at the properties.
func (k *Kind) Component(name, namespace string, properties map[string]any) (*unstructured.Unstructured, error) {
	root, findings := k.projectValues(name, namespace, properties, func(root *document.Node) Findings { return k.CheckNode(root).Findings })
	if err := findings.Err(); err != nil {
		return nil, err
	}
	return &unstructured.Unstructured{Object: root.Value().(map[string]any)}, nil
}

func (k *Kind) projectValues(name, namespace string, properties map[string]any, check func(*document.Node) Findings) (document.Node, Findings) {
	tree, err := document.FromValue(properties)
	if err != nil {
		return tree, Findings{NewFinding(CodeWrongType, "", document.Position{}, "the properties are not JSON values: %v", err)}
	}
	root, findings := k.Project(name, namespace, &tree)
	for _, finding := range check(&root) {
		finding.Path = k.propertyPath(finding.Path)
		findings = append(findings, finding)
	}
	return root, findings
}

// Project returns the object that a kind component's properties describe,
// unchecked, with the positions that they have. The findings are about the keys that are no properties.
func (k *Kind) Project(name, namespace string, properties *document.Node) (document.Node, Findings) {
	fields, findings := k.projectFields(name, properties)
	metadata := document.NewObject(document.NewString(name).As("name"))
	if k.Scope == Namespaced && namespace != "" {
		metadata = metadata.With(document.NewString(namespace).As("namespace"))
	}
	root := document.NewObject(append(k.typeMeta(), metadata.As("metadata"))...)
	switch spec := k.shape().byName["spec"]; {
	case k.Projection.OwnFields || spec == nil:
		root.Children = append(root.Children, fields...)
	case len(fields) > 0 || spec.Required:
		body := document.NewObject(fields...).As("spec")
		body.At, body.KeyAt = properties.At, properties.KeyAt
		root.Children = append(root.Children, body)
	}
	return root, findings
}

// projectFields returns the properties under their fields' names.
func (k *Kind) projectFields(name string, properties *document.Node) (fields []document.Node, findings Findings) {
	p, spec := k.Projection, k.shape().byName["spec"]
	for _, property := range properties.Children {
		refuse := func(code Code, format string, args ...any) {
			findings = append(findings, NewFinding(code, property.Key, property.KeyAt, format, args...))
		}
		// A spec may have a field of its own called kind.
		isField := !p.OwnFields && spec != nil && spec.shape.Field(property.Key) != nil
		asProperty := slices.IndexFunc(p.Renames, func(r Rename) bool { return r.Property == property.Key })
		asField := slices.IndexFunc(p.Renames, func(r Rename) bool { return strings.EqualFold(r.Field, property.Key) })
		switch {
		case asProperty >= 0:
			fields = append(fields, property.As(p.Renames[asProperty].Field))
		case asField >= 0:
			refuse(CodeUnknownField, "the field %q is the property %q", p.Renames[asField].Field, p.Renames[asField].Property)
		case isIdentity(property.Key) && !isField:
			refuse(CodeIdentityKey, "%q is not a property: the component's type, name and namespace give the object its identity", property.Key)
		case property.Key == "status" && !isField:
			refuse(CodeForbidden, `"status" is not a property: the cluster writes it`)
		default:
			fields = append(fields, property)
		}
	}
	for _, key := range p.DefaultsToName {
		if authored := properties.Get(key); authored == nil || authored.Kind == document.Null {
			fields = document.NewObject(fields...).With(document.NewString(name).As(key)).Children
		}
	}
	return fields, findings
}

// propertyPath turns a path in the object into the path that the author wrote.
func (k *Kind) propertyPath(path string) string {
	if rest, ok := cutPath(path, "spec"); ok && !k.Projection.OwnFields {
		path = rest
	}
	for _, rename := range k.Projection.Renames {
		if rest, ok := cutPath(path, rename.Field); ok {
			return joinPath(rename.Property, rest)
		}
	}
	return path
}
