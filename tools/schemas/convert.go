package schemas

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/builtin"
)

// schema is the part of draft 7 that is used.
type schema struct {
	Schema  string          `json:"$schema,omitempty"`
	Ref     string          `json:"$ref,omitempty"`
	Title   string          `json:"title,omitempty"`
	Type    []string        `json:"type,omitempty"`
	Default json.RawMessage `json:"default,omitempty"`

	Enum             []any       `json:"enum,omitempty"`
	Pattern          string      `json:"pattern,omitempty"`
	Minimum          json.Number `json:"minimum,omitempty"`
	Maximum          json.Number `json:"maximum,omitempty"`
	ExclusiveMinimum json.Number `json:"exclusiveMinimum,omitempty"`
	ExclusiveMaximum json.Number `json:"exclusiveMaximum,omitempty"`
	MinLength        json.Number `json:"minLength,omitempty"`
	MaxLength        json.Number `json:"maxLength,omitempty"`
	MinItems         json.Number `json:"minItems,omitempty"`
	MaxItems         json.Number `json:"maxItems,omitempty"`
	MinProperties    json.Number `json:"minProperties,omitempty"`

	Items      *schema            `json:"items,omitempty"`
	Required   []string           `json:"required,omitempty"`
	Properties map[string]*schema `json:"properties,omitempty"`
	// AdditionalProperties is false or a *schema.
	AdditionalProperties any                `json:"additionalProperties,omitempty"`
	AllOf                []*schema          `json:"allOf,omitempty"`
	If                   *schema            `json:"if,omitempty"`
	Then                 *schema            `json:"then,omitempty"`
	Definitions          map[string]*schema `json:"definitions,omitempty"`
}

// use is how a value is met, which decides how much of its type's schema holds.
type use struct {
	// onlyRead is set where the API server reads the value and checks no more than its type.
	onlyRead bool
	nullable bool
	// keepsUnknown is set for the items of a list that keeps unknown fields.
	keepsUnknown bool
}

type definition struct {
	of *kinds.Schema
	use
}

type converter struct {
	definitions map[string]*schema
	names       map[definition]string
}

func identity(k *kinds.Kind) map[string]*schema {
	return map[string]*schema{"apiVersion": {Enum: []any{k.APIVersion()}}, "kind": {Enum: []any{k.Kind}}}
}

func convertField(f kinds.Field, title string) *schema {
	c := converter{definitions: map[string]*schema{}, names: map[definition]string{}}
	root := c.value(f, use{})
	root.Schema, root.Title, root.Definitions = draft, title, c.definitions
	if root.Properties == nil {
		root.Properties = map[string]*schema{}
	}
	return root
}

func convert(k *kinds.Kind) *schema {
	root := convertField(k.Root(), k.String())
	for key, s := range identity(k) {
		root.Properties[key] = s
	}
	if k.DropsStatus && root.Properties["status"] != nil {
		root.Properties["status"] = &schema{}
		root.Required = slices.DeleteFunc(root.Required, func(key string) bool { return key == "status" })
	}
	return root
}

var notName = regexp.MustCompile(`^[^@]*/|\W+`)

// slot converts a field, an item or a map's value. A named type is stated once for each use of it.
func (c *converter) slot(f kinds.Field, u use) *schema {
	if f.Row.Ref == "" {
		s := c.value(f, u)
		s.Default = json.RawMessage(f.Row.Default)
		return s
	}
	key := definition{f.Type, u}
	if c.names[key] == "" {
		name := notName.ReplaceAllString(f.Type.Name, "_")[1:]
		for n := 2; c.definitions[name] != nil; n++ {
			name = notName.ReplaceAllString(f.Type.Name, "_")[1:] + strconv.Itoa(n)
		}
		c.names[key], c.definitions[name] = name, &schema{} // so that a recursive type finds itself
		*c.definitions[name] = *c.value(f, u)
	}
	return &schema{Ref: "#/definitions/" + c.names[key]}
}

func (c *converter) value(f kinds.Field, u use) *schema {
	s := &schema{Type: types(f)}
	if u.nullable && len(s.Type) > 0 {
		s.Type = append(s.Type, "null")
	}
	element, hasElement := f.Element()
	// Go reads null as a zero, and a CRD prunes it from an object or puts the default in its place.
	inner := use{onlyRead: u.onlyRead, nullable: true}
	switch {
	case f.Type.Type == kinds.List && hasElement:
		inner.nullable = element.Native() || element.Row.Nullable || element.Row.Default != ""
		inner.keepsUnknown = f.Type.Preserve || u.keepsUnknown
		s.Items = c.slot(element, inner)
	case hasElement:
		s.AdditionalProperties = c.slot(element, inner)
	case f.Type.Type == kinds.Object && !f.Type.Preserve && !u.keepsUnknown:
		s.AdditionalProperties = false
	}
	for _, field := range f.Fields() {
		if s.Properties == nil {
			s.Properties = map[string]*schema{}
		}
		onlyRead := u.onlyRead || field.Row.Unchecked || field.Native() && (field.Row.Name == "metadata" || builtin.MaySkip(f.Type.Name, field.Row.Name))
		required := field.MustBeAuthored() && !onlyRead
		s.Properties[field.Row.Name] = c.slot(field, use{onlyRead: onlyRead, nullable: !required || field.Row.Nullable})
		if required {
			s.Required = append(s.Required, field.Row.Name)
		}
	}
	if f.Type.Limits != nil && !u.onlyRead {
		s.limit(f, u)
	}
	return s
}

func types(f kinds.Field) []string {
	switch t := f.Type; {
	case f.Native() && t.Format == kinds.FormatQuantity:
		return []string{"string", "number"}
	case t.Format == kinds.FormatBytes || !f.Native() && t.Type == kinds.String && t.Format != "":
		// Go reads bytes from a list too, and a CRD's type check passes any list where a string has a format.
		return []string{"string", "array"}
	case t.Type == kinds.IntOrString:
		return []string{"string", "integer"}
	case t.Type == "":
		return nil
	default:
		return []string{string(t.Type)}
	}
}

// unportable matches what a pattern may mean more strictly in JavaScript than in Go, or not at all.
var unportable = regexp.MustCompile(`\(\?[^:]|\[:|\\[ACEPQSapz]|\\x\{|\[\^[^\]]*\\s|\[\^?\]`)

// limit adds the limits that hold for the value as authored, before nulls are pruned and defaults applied.
func (s *schema) limit(f kinds.Field, u use) {
	l := f.Type.Limits
	// The API server compares other values with an enum more loosely than JSON Schema does.
	if len(l.Enum) > 0 && slices.Contains([]kinds.Type{kinds.String, kinds.Integer, kinds.Boolean}, f.Type.Type) {
		s.Enum = slices.Clone(l.Enum)
		if zero := map[kinds.Type]any{kinds.String: "", kinds.Integer: int64(0), kinds.Boolean: false}[f.Type.Type]; f.ZeroIsAbsent() && !f.MustBeAuthored() && !slices.Contains(s.Enum, zero) {
			s.Enum = append(s.Enum, zero)
		}
		if u.nullable && !slices.Contains(s.Enum, nil) {
			s.Enum = append(s.Enum, nil)
		}
	}
	s.MaxLength, s.MaxItems = l.MaxLength, l.MaxItems
	if l.ExclusiveMaximum {
		s.ExclusiveMaximum = l.Maximum
	} else {
		s.Maximum = l.Maximum
	}
	if f.ZeroIsAbsent() && !f.MustBeAuthored() {
		return // a zero is no value, and passes every lower bound
	}
	s.MinLength, s.MinItems = l.MinLength, l.MinItems
	if l.ExclusiveMinimum {
		s.ExclusiveMinimum = l.Minimum
	} else {
		s.Minimum = l.Minimum
	}
	if !unportable.MatchString(l.Pattern) {
		s.Pattern = l.Pattern
	}
	if !slices.ContainsFunc(f.Type.Fields, func(field kinds.Schema) bool { return field.Default != "" }) {
		s.MinProperties = l.MinProperties
	}
}
