package kinds

import (
	"maps"
	"slices"
	"strings"
	"sync"

	apiservercel "k8s.io/apiserver/pkg/cel"
	"k8s.io/apiserver/pkg/cel/common"
)

// celSchema shows a schema to Kubernetes' CEL engine. Upstream's own adapter
// rebuilds its map of properties on every field access; this one keeps it.
type celSchema struct {
	// Validations is nil. The engine reads bounds only to estimate a rule's
	// cost, which is the check of a CRD and not of its objects.
	common.Validations

	row        *Schema
	nullable   bool
	items      func() common.Schema
	values     func() common.Schema
	properties func() map[string]common.Schema
}

func (s *shape) celSchema() *celSchema {
	s.celOnce.Do(func() { s.cel = s.celView("") })
	return s.cel
}

// celView returns the shape with only the fields that an expression could
// name, or with all of them if it is empty. Typing a rule against a whole
// spec would cost milliseconds.
func (s *shape) celView(expression string) *celSchema {
	child := func(at *slot) common.Schema {
		if at == nil {
			return nil
		}
		view := at.shape.celSchema()
		if expression != "" {
			view = at.shape.celView(expression)
		}
		out := *view
		out.nullable = at.Nullable
		return &out
	}
	view := &celSchema{row: s.Schema}
	view.items = sync.OnceValue(func() common.Schema { return child(s.link().items) })
	view.values = sync.OnceValue(func() common.Schema { return child(s.link().values) })
	view.properties = sync.OnceValue(func() map[string]common.Schema {
		if len(s.link().fields) == 0 && !s.Embedded {
			return nil
		}
		properties := map[string]common.Schema{}
		for _, field := range s.fields {
			escaped, _ := apiservercel.Escape(field.Name)
			if expression == "" || strings.Contains(expression, field.Name) || escaped != "" && strings.Contains(expression, escaped) {
				properties[field.Name] = child(field)
			}
		}
		if s.Embedded {
			for _, field := range s.table.shape(&identitySchema, false).link().fields {
				properties[field.Name] = child(field)
			}
		}
		return properties
	})
	return view
}

// identitySchema is what a rule sees of any whole object, whatever its own schema says.
var identitySchema = Schema{Fields: []Schema{
	{Name: "apiVersion", Type: String},
	{Name: "kind", Type: String},
	{Name: "metadata", Type: Object, Fields: []Schema{{Name: "name", Type: String}, {Name: "generateName", Type: String}}},
}}

// signature spells all of a view that the type checker sees.
func (c *celSchema) signature() string {
	var out strings.Builder
	var write func(common.Schema)
	write = func(schema common.Schema) {
		if c, ok := schema.(*celSchema); ok {
			out.WriteString(string(c.row.Type) + " " + c.row.Format + "(")
			write(c.items())
			out.WriteString(",")
			write(c.values())
			for _, name := range slices.Sorted(maps.Keys(c.properties())) {
				out.WriteString("," + name + ":")
				write(c.properties()[name])
			}
			out.WriteString(")")
		}
	}
	write(c)
	return out.String()
}

func (c *celSchema) Type() string                          { return string(c.row.Type) }
func (c *celSchema) Format() string                        { return c.row.Format }
func (c *celSchema) Items() common.Schema                  { return c.items() }
func (c *celSchema) Properties() map[string]common.Schema  { return c.properties() }
func (c *celSchema) Nullable() bool                        { return c.nullable }
func (c *celSchema) IsXIntOrString() bool                  { return c.row.Type == IntOrString }
func (c *celSchema) IsXEmbeddedResource() bool             { return c.row.Embedded }
func (c *celSchema) IsXPreserveUnknownFields() bool        { return c.row.Preserve }
func (c *celSchema) XListType() string                     { return c.row.ListType }
func (c *celSchema) XListMapKeys() []string                { return c.row.ListKeys }
func (c *celSchema) WithTypeAndObjectMeta() common.Schema  { return c }
func (c *celSchema) XMapType() string                      { return "" }
func (c *celSchema) XValidations() []common.ValidationRule { return nil }
func (c *celSchema) Default() any                          { return nil }
func (c *celSchema) MaxItems() *int64                      { return nil }
func (c *celSchema) MaxLength() *int64                     { return nil }
func (c *celSchema) MaxProperties() *int64                 { return nil }
func (c *celSchema) Required() []string                    { return nil }
func (c *celSchema) Enum() []any                           { return nil }

func (c *celSchema) AdditionalProperties() common.SchemaOrBool {
	if c.values() == nil {
		return nil
	}
	return celValues{c}
}

type celValues struct{ parent *celSchema }

func (v celValues) Schema() common.Schema { return v.parent.values() }
func (v celValues) Allows() bool          { return true }
