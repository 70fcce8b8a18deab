// Package crd turns a CustomResourceDefinition into kinds. The generator and
// the commands both use it, so a CRD read at run time takes the same walk as
// a pinned one.
package crd

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/version"
	kjson "sigs.k8s.io/json"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
)

// The identity of a CustomResourceDefinition.
const (
	APIVersion = "apiextensions.k8s.io/v1"
	Kind       = "CustomResourceDefinition"
)

// Read returns the served versions of a parsed CRD, as [Kinds] does.
func Read(root *document.Node) ([]*kinds.Kind, error) {
	var definition apiextensionsv1.CustomResourceDefinition
	if err := kjson.UnmarshalCaseSensitivePreserveInts(new(root.Without("status")).AppendJSON(nil), &definition); err != nil {
		return nil, err
	}
	return Kinds(&definition)
}

// Kinds returns the served versions of a CRD, the preferred one first. That is
// the version that discovery would prefer among those not deprecated.
func Kinds(definition *apiextensionsv1.CustomResourceDefinition) ([]*kinds.Kind, error) {
	spec := definition.Spec
	scope := kinds.Scope(spec.Scope)
	if spec.Group == "" || spec.Names.Kind == "" || scope != kinds.Namespaced && scope != kinds.Cluster {
		return nil, errors.New("a CRD needs spec.group, spec.names.kind and a spec.scope of Namespaced or Cluster")
	}
	var out []*kinds.Kind
	for _, v := range spec.Versions {
		if !v.Served {
			continue
		}
		if v.Schema == nil || v.Schema.OpenAPIV3Schema == nil {
			return nil, fmt.Errorf("version %s has no schema.openAPIV3Schema", v.Name)
		}
		k := &kinds.Kind{Group: spec.Group, Version: v.Name, Kind: spec.Names.Kind, Scope: scope, Origin: kinds.FromCRD, Table: new(kinds.Table)}
		k.Lifecycle.Deprecated = v.Deprecated
		var c converter
		if k.Schema = c.schema(v.Schema.OpenAPIV3Schema, "", false); len(c.errs) > 0 {
			return nil, fmt.Errorf("version %s: %w", v.Name, errors.Join(c.errs...))
		}
		if sub := v.Subresources; sub != nil {
			k.DropsStatus = sub.Status != nil
			if sub.Scale != nil {
				k.ReplicasPath = strings.TrimPrefix(sub.Scale.SpecReplicasPath, ".")
			}
		}
		out = append(out, k)
	}
	Rank(out)
	return out, nil
}

// Rank sorts the versions of one kind, marks the first as preferred, and names
// it as the replacement of the deprecated ones.
func Rank(versions []*kinds.Kind) {
	slices.SortStableFunc(versions, func(a, b *kinds.Kind) int {
		switch {
		case a.Lifecycle.Deprecated == b.Lifecycle.Deprecated:
			return version.CompareKubeAwareVersionStrings(b.Version, a.Version)
		case a.Lifecycle.Deprecated:
			return 1
		default:
			return -1
		}
	})
	for i, k := range versions {
		k.Preferred = i == 0
		if k.Lifecycle.Deprecated && k.Lifecycle.Replacement == "" && !versions[0].Lifecycle.Deprecated {
			k.Lifecycle.Replacement = versions[0].String()
		}
	}
}

type converter struct{ errs []error }

// schema converts one level. A branch is inside allOf, anyOf, oneOf or not.
func (c *converter) schema(in *apiextensionsv1.JSONSchemaProps, path string, branch bool) kinds.Schema {
	c.refuseUnsupported(in, path)
	out := kinds.Schema{
		Type: kinds.Type(in.Type), Format: in.Format, Nullable: in.Nullable,
		Preserve: in.XPreserveUnknownFields != nil && *in.XPreserveUnknownFields, Embedded: in.XEmbeddedResource,
	}
	if in.XIntOrString {
		out.Type = kinds.IntOrString
	}
	if in.Default != nil {
		if value := c.value(in.Default, path); value.Kind != document.Null {
			out.Default = new(value.Sorted()).JSON()
		}
	}
	if in.XListType != nil && *in.XListType != "atomic" {
		out.ListType, out.ListKeys = *in.XListType, in.XListMapKeys
	}
	if in.Items != nil && in.Items.Schema != nil {
		out.Items = new(c.schema(in.Items.Schema, path+"[]", branch))
	}
	limits := c.limits(in, path)
	if extra := in.AdditionalProperties; extra != nil && extra.Schema != nil {
		out.Values = new(c.schema(extra.Schema, path+"[*]", branch))
	} else if extra != nil && extra.Allows {
		out.Values = &kinds.Schema{Nullable: true}
	}
	for _, name := range slices.Sorted(maps.Keys(in.Properties)) {
		field := c.schema(new(in.Properties[name]), path+"."+name, branch)
		if branch && isEmpty(field) {
			continue
		}
		field.Name, field.Required = name, !branch && slices.Contains(in.Required, name)
		out.Fields = append(out.Fields, field)
	}
	for _, name := range in.Required {
		if branch || out.Field(name) == nil {
			limits.Requires = append(limits.Requires, name)
		}
	}
	out.Rules = rules(in)
	if !isEmpty(limits) {
		out.Limits = &limits
	}
	return out
}

func (c *converter) refuseUnsupported(in *apiextensionsv1.JSONSchemaProps, path string) {
	var unsupported string
	switch {
	case in.Ref != nil:
		unsupported = "$ref"
	case len(in.PatternProperties) > 0:
		unsupported = "patternProperties"
	case len(in.Dependencies) > 0:
		unsupported = "dependencies"
	case in.UniqueItems:
		unsupported = "uniqueItems"
	case in.Items != nil && len(in.Items.JSONSchemas) > 0:
		unsupported = "a list of schemas under items"
	case !slices.Contains([]string{"", "object", "array", "string", "integer", "number", "boolean"}, in.Type):
		unsupported = "the type " + strconv.Quote(in.Type)
	default:
		return
	}
	c.errs = append(c.errs, fmt.Errorf("the schema of %q uses %s, which the API server does not allow in a CRD", strings.TrimPrefix(path, "."), unsupported))
}

func (c *converter) value(in *apiextensionsv1.JSON, path string) document.Node {
	if len(in.Raw) == 0 {
		return document.Node{}
	}
	value, err := document.FromJSON(in.Raw)
	if err != nil {
		c.errs = append(c.errs, fmt.Errorf("%s: %w", path, err))
	}
	return value
}

func (c *converter) limits(in *apiextensionsv1.JSONSchemaProps, path string) kinds.Limits {
	out := kinds.Limits{
		Pattern: in.Pattern, MultipleOf: number(in.MultipleOf),
		Minimum: number(in.Minimum), ExclusiveMinimum: in.ExclusiveMinimum,
		Maximum: number(in.Maximum), ExclusiveMaximum: in.ExclusiveMaximum,
		MinLength: number(in.MinLength), MaxLength: number(in.MaxLength),
		MinItems: number(in.MinItems), MaxItems: number(in.MaxItems),
		MinProperties: number(in.MinProperties), MaxProperties: number(in.MaxProperties),
		AllOf: c.branches(in.AllOf, path), AnyOf: c.branches(in.AnyOf, path), OneOf: c.branches(in.OneOf, path),
	}
	for i := range in.Enum {
		out.Enum = append(out.Enum, new(c.value(&in.Enum[i], path)).Value())
	}
	if in.Not != nil {
		out.Not = new(c.schema(in.Not, path, true))
	}
	if in.XIntOrString && len(in.AnyOf) == 2 && in.AnyOf[0].Type == "integer" && in.AnyOf[1].Type == "string" {
		out.AnyOf = nil // it only repeats the type
	}
	return out
}

func (c *converter) branches(in []apiextensionsv1.JSONSchemaProps, path string) []kinds.Schema {
	var out []kinds.Schema
	for i := range in {
		out = append(out, c.schema(&in[i], path, true))
	}
	return out
}

func rules(in *apiextensionsv1.JSONSchemaProps) []kinds.Rule {
	var out []kinds.Rule
	for _, rule := range in.XValidations {
		if strings.TrimSpace(rule.Rule) == "" {
			continue
		}
		optional := rule.OptionalOldSelf != nil && *rule.OptionalOldSelf
		out = append(out, kinds.Rule{
			Rule: rule.Rule, Message: rule.Message, MessageExpression: rule.MessageExpression, FieldPath: rule.FieldPath,
			NeedsStored: !optional && kinds.MentionsOldSelf(rule.Rule), OptionalOldSelf: optional,
		})
	}
	return out
}

func number[T int64 | float64](n *T) json.Number {
	if n == nil {
		return ""
	}
	text, _ := json.Marshal(*n) // it came from JSON
	return json.Number(text)
}

func isEmpty(value any) bool { return reflect.ValueOf(value).IsZero() }
