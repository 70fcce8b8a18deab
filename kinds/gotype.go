package kinds

import (
	"encoding/json"
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// UnmarshalConfig reads a configuration file, in YAML or JSON, into a struct
// with the same strictness and positions as any kind. A field whose json tag
// lacks omitempty is required. The tree is returned for [FindingAt].
func UnmarshalConfig(data []byte, into any) (*document.Node, Findings) {
	root, findings := onlyDocument(data, true)
	if root == nil {
		return nil, findings
	}
	w := newWalker(root)
	stored := w.visit(root, slotOfGoType(reflect.TypeOf(into)))
	if findings = append(findings, w.findings...); !findings.HasError() {
		if err := unmarshal(stored, into); err != nil {
			findings = append(findings, NewFinding(CodeGoCannotRead, "", root.At, "%v", err))
		}
	}
	return root, findings.Sorted()
}

// PropertiesOf derives a table of properties from a plain Go type that is not
// recursive. A field whose json tag lacks omitempty is required.
func PropertiesOf(t reflect.Type) *Kind {
	return &Kind{Kind: t.Name(), Origin: FromTags, Schema: schemaOfGoType(t), Table: new(Table)}
}

// FindingAt returns an error about the value at a path of a document.
func FindingAt(root *document.Node, path string, code Code, format string, args ...any) Finding {
	return NewFinding(code, path, positionOf(root, path), format, args...)
}

// onlyDocument reads a text that must hold one document. It returns a nil
// tree if the text cannot be read.
func onlyDocument(data []byte, mayBeEmpty bool) (root *document.Node, findings Findings) {
	for doc := range document.All(data) {
		findings = append(findings, FindingsOf(doc.Faults)...)
		switch {
		case doc.Root.Kind == document.Null:
			return nil, findings
		case root != nil:
			return root, append(findings, NewFinding(CodeSyntax, "", doc.Root.At, "a second document starts here, and only one is expected"))
		}
		root = &doc.Root
	}
	switch {
	case root != nil:
		return root, findings
	case mayBeEmpty:
		return &document.Node{Kind: document.Object, At: document.Position{Line: 1, Column: 1}}, nil
	default:
		return nil, Findings{NewFinding(CodeNotAnObject, "", document.Position{}, "there is no document")}
	}
}

// slotOfGoType derives the schema of a plain Go type that is not recursive.
func slotOfGoType(t reflect.Type) *slot {
	row := schemaOfGoType(t)
	return &slot{Schema: &row, shape: new(Table).shape(&row, true)}
}

func schemaOfGoType(t reflect.Type) Schema {
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return schemaOfGoType(t.Elem())
	case t == reflect.TypeFor[metav1.Time]():
		return Schema{Type: String, Format: FormatTime, Go: SelfCoded}
	case kind == reflect.Interface || reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()):
		return Schema{Preserve: true, Go: SelfCoded}
	case kind == reflect.Struct:
		return schemaOfStruct(t)
	case kind == reflect.Slice:
		return Schema{Type: List, Items: new(schemaOfGoType(t.Elem()))}
	case kind == reflect.Map:
		return Schema{Type: Object, Values: new(schemaOfGoType(t.Elem()))}
	case kind == reflect.String:
		return Schema{Type: String}
	case kind == reflect.Bool:
		return Schema{Type: Boolean}
	case kind == reflect.Float32 || kind == reflect.Float64:
		return Schema{Type: Number}
	default:
		return Schema{Type: Integer}
	}
}

func schemaOfStruct(t reflect.Type) Schema {
	out := Schema{Type: Object}
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" && field.Anonymous {
			out.Fields = append(out.Fields, schemaOfGoType(field.Type).Fields...)
		}
		if name == "" || name == "-" {
			continue
		}
		row := schemaOfGoType(field.Type)
		row.Name, row.Required = name, !strings.Contains(options, "omit")
		if kind := field.Type.Kind(); kind != reflect.Pointer && kind != reflect.Struct && row.Go == "" {
			row.Go = DropsZero
		}
		out.Fields = append(out.Fields, row)
	}
	return out
}
