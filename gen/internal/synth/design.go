package synth

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kindsmith/kindsmith/gen/internal/model"
	"github.com/kindsmith/kindsmith/kinds"
)

// designer builds the types of one package.
type designer struct {
	kinds, others []*model.GoType
	// shapes holds each struct and enum by what it is made of, so that a repeated one is stated once.
	shapes map[string]*model.GoType
	uses   map[*model.GoType][]use
	// rules is the text of every rule of the kind in hand.
	rules string
}

// use is a place that has a type: a kind and the keys below it, as words and as a path.
type use struct {
	words []string
	path  string
}

func (u use) field(key string) use {
	return use{append(slices.Clip(u.words), identifier(key)), u.path + "." + key}
}

func (u use) element(subscript string) use {
	words := slices.Clone(u.words)
	words[len(words)-1] = singular(words[len(words)-1])
	return use{words, u.path + subscript}
}

func (u use) inStatus() bool { return len(u.words) > 1 && u.words[1] == "Status" }

func existing[T any]() *model.GoType { return &model.GoType{Existing: reflect.TypeFor[T]()} }

func holding(form model.Form, elem *model.GoType) *model.GoType {
	return &model.GoType{Form: form, Elem: elem}
}

func (d *designer) kind(k *kinds.Kind) {
	d.rules = ""
	for _, rule := range k.Rules() {
		d.rules += rule.Rule.Rule + " "
	}
	root := k.Schema
	root.Fields = slices.DeleteFunc(slices.Clone(root.Fields), func(f kinds.Schema) bool {
		return slices.Contains([]string{"apiVersion", "kind", "metadata"}, f.Name) || !fitsTag(f.Name)
	})
	for _, name := range []string{"spec", "status"} {
		if root.Preserve && root.Field(name) == nil {
			root.Fields = append(root.Fields, kinds.Schema{Name: name, Preserve: true})
		}
	}
	at := use{[]string{model.Exported(k.Kind)}, k.Kind}
	t := &model.GoType{Form: model.Object, Fields: d.fields(&root, at)}
	d.kinds, d.uses[t] = append(d.kinds, t), []use{at}
}

func (d *designer) typeOf(row *kinds.Schema, at use) *model.GoType {
	switch row.Type {
	case kinds.String:
		return d.text(row, at)
	case kinds.Boolean:
		return existing[bool]()
	case kinds.Number:
		return existing[float64]()
	case kinds.IntOrString:
		return existing[intstr.IntOrString]()
	case kinds.Integer:
		if row.Format == "int32" {
			return existing[int32]()
		}
		return existing[int64]()
	case kinds.List:
		if row.Items != nil && !row.Preserve {
			return holding(model.Slice, d.element(row.Items, at.element("[]")))
		}
	case kinds.Object:
		switch {
		case row.Preserve || row.Embedded || slices.ContainsFunc(row.Fields, func(f kinds.Schema) bool { return !fitsTag(f.Name) }):
		case at.inStatus() && isCondition(row):
			return existing[metav1.Condition]()
		case row.Values == nil:
			return d.share(&model.GoType{Form: model.Struct, Fields: d.fields(row, at)}, at)
		case len(row.Fields) == 0:
			return holding(model.Map, d.element(row.Values, at.element("[*]")))
		}
	}
	// A struct would lose what the schema does not name.
	return existing[runtime.RawExtension]()
}

func (d *designer) text(row *kinds.Schema, at use) *model.GoType {
	enum := &model.GoType{Form: model.Enum}
	if row.Limits != nil {
		for _, value := range row.Limits.Enum {
			if text, ok := value.(string); ok && !slices.Contains(enum.Values, model.GoValue{Value: text}) {
				enum.Values = append(enum.Values, model.GoValue{Value: text})
			}
		}
	}
	slices.SortFunc(enum.Values, func(a, b model.GoValue) int { return strings.Compare(a.Value, b.Value) })
	switch {
	case len(enum.Values) > 0:
		return d.share(enum, at)
	case row.Format == kinds.FormatBytes:
		return holding(model.Slice, existing[byte]())
	case row.Format == kinds.FormatTime && at.inStatus():
		// An authored time stays a string, since this type drops fractions of a second.
		return existing[metav1.Time]()
	default:
		return existing[string]()
	}
}

func (d *designer) element(row *kinds.Schema, at use) *model.GoType {
	t := d.typeOf(row, at)
	if row.Nullable && !holdsNull(t) {
		return holding(model.Pointer, t)
	}
	return t
}

func holdsNull(t *model.GoType) bool {
	return t.Form == model.Slice || t.Form == model.Map || t.Existing == reflect.TypeFor[runtime.RawExtension]()
}

func (d *designer) fields(object *kinds.Schema, at use) []model.GoField {
	taken := reservedFields(len(at.words) == 1)
	var out []model.GoField
	for i := range object.Fields {
		row := &object.Fields[i]
		field := model.GoField{Name: taken.claim(identifier(row.Name)), Type: d.typeOf(row, at.field(row.Name))}
		isText := field.Type.Form == model.Enum || field.Type.Existing == reflect.TypeFor[string]()
		required, option := row.Required && row.Default == "", ",omitempty"
		switch {
		case required && (!row.Nullable || holdsNull(field.Type)):
			option = ""
		case required:
			field.Type, option = holding(model.Pointer, field.Type), ""
		case field.Type.Form == model.Slice || field.Type.Form == model.Map:
			option = ",omitzero" // which keeps an empty one
		case len(at.words) == 1 && field.Type.Form == model.Struct && (row.Name == "status" || row.Name == "spec" && row.Default == ""):
			option = topOption(row)
		case !isText || row.Default != "" || object.Limits != nil || strings.Contains(d.rules, "."+row.Name):
			// Absence matters: a zero is a value, or a default or a check tells the two apart.
			field.Type = holding(model.Pointer, field.Type)
		}
		if field.Tag = row.Name + option; field.Tag == "-" {
			field.Tag = "-,"
		}
		out = append(out, field)
	}
	return out
}

// topOption is for a spec or a status, which controllers expect as a value.
// An empty spec is written where it takes defaults and is valid.
func topOption(row *kinds.Schema) string {
	has := func(test func(kinds.Schema) bool) bool { return slices.ContainsFunc(row.Fields, test) }
	if row.Name == "spec" && row.Limits == nil && len(row.Rules) == 0 &&
		has(func(f kinds.Schema) bool { return f.Default != "" }) && !has(func(f kinds.Schema) bool { return f.Required && f.Default == "" }) {
		return ""
	}
	return ",omitzero"
}

// fitsTag reports whether encoding/json takes a key as the name in a tag.
func fitsTag(key string) bool {
	return key != "" && !strings.ContainsFunc(key, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	})
}

// isCondition reports whether an object has the fields of Kubernetes' own condition, and demands the same ones.
func isCondition(row *kinds.Schema) bool {
	condition := reflect.TypeFor[metav1.Condition]()
	for field := range condition.Fields() {
		key, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if member := row.Field(key); member == nil || member.Required != (options == "") || (member.Type == kinds.Integer) != (field.Type.Kind() == reflect.Int64) {
			return false
		}
	}
	return len(row.Fields) == condition.NumField()
}

// share returns the one type of a shape.
func (d *designer) share(t *model.GoType, at use) *model.GoType {
	key := fmt.Sprintf("%d %q", t.Form, t.Values)
	for _, field := range t.Fields {
		key += fmt.Sprintf(" %q %s", field.Tag, identity(field.Type))
	}
	if d.shapes[key] == nil {
		d.shapes[key], d.others = t, append(d.others, t)
	}
	t = d.shapes[key]
	d.uses[t] = append(d.uses[t], at)
	return t
}

func identity(t *model.GoType) string {
	switch {
	case t.Elem != nil:
		return fmt.Sprint(t.Form, identity(t.Elem))
	case t.Existing != nil:
		return t.Existing.String()
	default:
		return fmt.Sprintf("%p", t)
	}
}
