package kinds

import "encoding/json"

// Type is the JSON type that a [Schema] demands. The zero Type allows any.
type Type string

// The types of a [Schema].
const (
	Object      Type = "object"
	List        Type = "array"
	String      Type = "string"
	Integer     Type = "integer"
	Number      Type = "number"
	Boolean     Type = "boolean"
	IntOrString Type = "int-or-string"
)

// Schema is one row of a table: a named type, a field, a list's items or a
// map's values.
type Schema struct {
	// Name is a type's name in its [Table], or a field's key.
	Name string `json:"name,omitempty"`
	// Ref names the type that stands in for everything from Type to Rules.
	Ref string `json:"ref,omitempty"`

	Type   Type   `json:"type,omitempty"`
	Format string `json:"format,omitempty"`
	// Items describes a list's items, and Values the values of a map.
	Items  *Schema `json:"items,omitempty"`
	Values *Schema `json:"values,omitempty"`
	// ListType is "set" or "map" for a list whose items, or whose items'
	// ListKeys, must differ.
	ListType string   `json:"listType,omitempty"`
	ListKeys []string `json:"listKeys,omitempty"`
	// Unique is set where a create of a built-in kind refuses a repeat. Without
	// it, only server-side apply does.
	Unique bool `json:"unique,omitempty"`
	// Preserve lets an object hold fields that the schema does not name.
	Preserve bool `json:"preserve,omitempty"`
	// Embedded marks a whole object, with apiVersion, kind and metadata.
	Embedded bool     `json:"embedded,omitempty"`
	Limits   *Limits  `json:"limits,omitempty"`
	Fields   []Schema `json:"fields,omitempty"`
	Rules    []Rule   `json:"rules,omitempty"`

	// Required means, for a custom kind, that the key is present. A built-in
	// kind is read into Go, so there the value must not be a dropped zero either.
	Required bool `json:"required,omitempty"`
	Nullable bool `json:"nullable,omitempty"`
	// Default is the JSON that the API server fills in.
	Default string `json:"default,omitempty"`
	// Unchecked marks a field of a built-in kind that the API server reads and
	// then drops or never validates, such as one behind a feature gate that is off.
	Unchecked bool `json:"unchecked,omitempty"`
	// Experimental marks a field that upstream's stable channel lacks.
	Experimental bool `json:"experimental,omitempty"`

	// Go says how the Go type treats the value, and Writes is the JSON that it
	// writes when the field is unauthored, if it writes any.
	Go     GoShape `json:"go,omitempty"`
	Writes string  `json:"writes,omitempty"`
	// Narrow is the Go number type, where it holds less than the schema allows.
	Narrow string `json:"narrow,omitempty"`
	// GoField is the Go field's name and type. Only the plain model has it, to report a bump.
	GoField string `json:"goField,omitempty"`
}

// GoShape is how a Go type departs from holding a value as it is.
type GoShape string

// The shapes of a [Schema].
const (
	// DropsZero is a field that omitempty leaves out when it is zero or empty.
	DropsZero GoShape = "drops-zero"
	// SelfCoded is a value that its type reads or writes with its own code.
	SelfCoded GoShape = "self-coded"
	// NoGoField is a field that only the CRD has.
	NoGoField GoShape = "no-go-field"
	// GoOnly is a field that the CRD lacks and the Go type always writes.
	GoOnly GoShape = "go-only"
)

// Limits are the checks on a value beyond its type. An empty number is no limit.
type Limits struct {
	Enum             []any       `json:"enum,omitempty"`
	Pattern          string      `json:"pattern,omitempty"`
	Minimum          json.Number `json:"minimum,omitempty"`
	Maximum          json.Number `json:"maximum,omitempty"`
	ExclusiveMinimum bool        `json:"exclusiveMinimum,omitempty"`
	ExclusiveMaximum bool        `json:"exclusiveMaximum,omitempty"`
	MultipleOf       json.Number `json:"multipleOf,omitempty"`
	MinLength        json.Number `json:"minLength,omitempty"`
	MaxLength        json.Number `json:"maxLength,omitempty"`
	MinItems         json.Number `json:"minItems,omitempty"`
	MaxItems         json.Number `json:"maxItems,omitempty"`
	MinProperties    json.Number `json:"minProperties,omitempty"`
	MaxProperties    json.Number `json:"maxProperties,omitempty"`
	// KeyFormat is the format of a map's keys.
	KeyFormat string `json:"keyFormat,omitempty"`
	// Requires are keys that must be present and have no row of their own.
	Requires []string `json:"requires,omitempty"`
	AllOf    []Schema `json:"allOf,omitempty"`
	AnyOf    []Schema `json:"anyOf,omitempty"`
	OneOf    []Schema `json:"oneOf,omitempty"`
	Not      *Schema  `json:"not,omitempty"`
}

// Rule is an expression rule in CEL.
type Rule struct {
	Rule              string `json:"rule"`
	Message           string `json:"message,omitempty"`
	MessageExpression string `json:"messageExpression,omitempty"`
	// FieldPath is where, below the rule's own field, a failure is reported.
	FieldPath string `json:"fieldPath,omitempty"`
	// NeedsStored marks a rule that compares with the stored object, and so
	// is skipped on a create.
	NeedsStored bool `json:"needsStored,omitempty"`
	// OptionalOldSelf marks a rule that runs with or without a stored object.
	OptionalOldSelf bool `json:"optionalOldSelf,omitempty"`
}

// Field returns the row of one of an object's fields, or nil.
func (s *Schema) Field(name string) *Schema {
	for i := range s.Fields {
		if s.Fields[i].Name == name && s.Fields[i].Go != GoOnly {
			return &s.Fields[i]
		}
	}
	return nil
}
