package sample

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kindsmith/kindsmith/kinds"
)

// site is one value of a document, and the means to replace it.
type site struct {
	path   string
	row    *kinds.Schema
	value  any
	set    func(any)
	remove func()
}

// Edit returns a copy of a document with one change, and says what the change
// was. About half the changes add a field; the rest try to break the document.
func (m *Maker) Edit(object Object) (_ Object, what string) { return m.EditNear(object, "") }

// EditNear is [Maker.Edit] for a change inside a path, or beside it.
func (m *Maker) EditNear(object Object, path string) (_ Object, what string) {
	object = runtime.DeepCopyJSON(object)
	sites := m.sites(site{row: &m.kind.Schema, value: object}, nil)
	if path != "" && m.rand.IntN(2) == 0 {
		path = path[:max(strings.LastIndex(path, "."), 0)]
	}
	if near := slices.DeleteFunc(slices.Clone(sites), func(s site) bool { return !strings.HasPrefix(s.path, "."+path) }); path != "" && len(near) > 0 {
		sites = near
	}
	for {
		at := pick(m, sites...)
		if m.rand.IntN(2) == 0 {
			what = m.grow(at)
		} else if at.path != "" {
			what = m.spoil(at)
		}
		if what != "" {
			return object, strings.TrimPrefix(what, ".")
		}
	}
}

// WithoutSkipped returns a copy of a document that lacks the fields which Skip names.
func (m *Maker) WithoutSkipped(object Object) Object {
	object = runtime.DeepCopyJSON(object)
	for _, at := range m.sites(site{row: &m.kind.Schema, value: object}, nil) {
		if members, ok := at.value.(Object); ok {
			maps.DeleteFunc(members, func(key string, _ any) bool { return m.Skip(m.kind.Table.Resolve(at.row).Name, key) })
		}
	}
	return object
}

var untyped = &kinds.Schema{}

func (m *Maker) sites(at site, out []site) []site {
	out = append(out, at)
	s := m.kind.Table.Resolve(at.row)
	switch value := at.value.(type) {
	case Object:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if at.path != "" || key != "apiVersion" && key != "kind" {
				row := cmp.Or(s.Field(key), s.Values, untyped)
				out = m.sites(site{at.path + "." + key, row, value[key], func(v any) { value[key] = v }, func() { delete(value, key) }}, out)
			}
		}
	case []any:
		for i := range value {
			remove := func() { at.set(slices.Delete(value, i, i+1)) }
			out = m.sites(site{fmt.Sprintf("%s[%d]", at.path, i), cmp.Or(s.Items, untyped), value[i], func(v any) { value[i] = v }, remove}, out)
		}
	}
	return out
}

// grow adds a field or an item that fits the schema, or renews a scalar.
func (m *Maker) grow(at site) string {
	const optionalChance = 0.15
	s := m.kind.Table.Resolve(at.row)
	switch value := at.value.(type) {
	case Object:
		if at.path == ".metadata" {
			key := pick(m, "labels", "annotations")
			value[key] = Object{pick(m, "app", "example.com/tier"): "web"}
			return at.path + "." + key + " added"
		}
		absent := slices.DeleteFunc(m.fields(s), func(field *kinds.Schema) bool { _, present := value[field.Name]; return present })
		if len(absent) == 0 {
			return ""
		}
		field := pick(m, absent...)
		value[field.Name] = m.value(field, optionalChance)
		return at.path + "." + field.Name + " added"
	case []any:
		if s.Items == nil || len(value) > 2 {
			return ""
		}
		at.set(append(value, m.value(s.Items, optionalChance)))
		return at.path + " item added"
	default:
		if at.row == untyped {
			return ""
		}
		at.set(m.value(at.row, optionalChance))
		return at.path + " renewed"
	}
}

var (
	texts = []any{
		"", "Not Valid!", "UPPER", "a.b", "a_b", "-a", "1", "*", "/abs", "../up", "a/b", "example.com/a", "7d", "200%", "-1", "0",
		"10.0.0.1", "10.0.0.0/8", "https://example.com", " a ", "é", strings.Repeat("a", 16), strings.Repeat("a", 64), strings.Repeat("a", 254),
	}
	numbers = []any{int64(0), int64(-1), int64(1), int64(101), int64(513), int64(65536), int64(math.MaxInt32), int64(math.MaxInt32 + 1), int64(math.MaxInt64), 1.5}
	others  = []any{nil, nil, "text", int64(1), true, Object{}, []any{}, []any{nil}, []any{"text"}}
)

func (m *Maker) spoil(at site) string {
	var value any
	switch m.rand.IntN(6) {
	case 0:
		at.remove()
		return at.path + " removed"
	case 1:
		value = pick(m, others...)
	default:
		value = m.spoilt(at.value)
	}
	at.set(runtime.DeepCopyJSONValue(value))
	return fmt.Sprintf("%s set to %.60v", at.path, fmt.Sprint(value))
}

// spoilt returns another value of the same type.
func (m *Maker) spoilt(value any) any {
	switch value := value.(type) {
	case string:
		return pick(m, pick(m, texts...), pick(m, texts...), pick(m, texts...), "", any(strings.ToLower(value)))
	case bool:
		return !value
	case []any:
		if len(value) == 0 || m.rand.IntN(3) == 0 {
			return []any{}
		}
		return append(value, pick(m, value[0], value[0], nil))
	case Object:
		if m.rand.IntN(2) == 0 {
			return Object{}
		}
		value[pick(m, "surplus", "Not Valid!")] = "text"
		return value
	default:
		return pick(m, numbers...)
	}
}
