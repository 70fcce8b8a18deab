package kinds

import (
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"k8s.io/kube-openapi/pkg/validation/validate"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// limits are [Limits] with their numbers and patterns parsed.
type limits struct {
	*Limits
	enum                          []document.Node
	pattern                       func() (*regexp.Regexp, error)
	minimum, maximum, multipleOf  float64
	length, itemCount, fieldCount sizeRange
	// unusable is a bound that does not fit the field's own format, for which
	// the API server refuses every value.
	unusable            json.Number
	allOf, anyOf, oneOf []*slot
	not                 *slot
}

type sizeRange struct{ least, most int64 }

func (s *shape) linkLimits() *limits {
	in := s.Limits
	if in == nil {
		return nil
	}
	out := &limits{
		Limits:     in,
		length:     newSizeRange(in.MinLength, in.MaxLength),
		itemCount:  newSizeRange(in.MinItems, in.MaxItems),
		fieldCount: newSizeRange(in.MinProperties, in.MaxProperties),
		allOf:      s.slots(in.AllOf), anyOf: s.slots(in.AnyOf), oneOf: s.slots(in.OneOf), not: s.slot(in.Not),
	}
	bound := func(text json.Number) float64 {
		value, err := text.Float64()
		if err == nil && s.Type == Integer && validate.IsValueValidAgainstRange(value, "integer", integerFormat(s.Format), "", "") != nil {
			out.unusable = text
		}
		return value
	}
	out.minimum, out.maximum, out.multipleOf = bound(in.Minimum), bound(in.Maximum), bound(in.MultipleOf)
	if in.Pattern != "" {
		out.pattern = compilePattern(in.Pattern)
	}
	if len(in.Enum) > 0 {
		enum, _ := document.FromValue(in.Enum) // tables hold JSON values here
		out.enum = enum.Children
	}
	return out
}

func integerFormat(format string) string {
	if format == "int32" {
		return format
	}
	return ""
}

func (s *shape) slots(rows []Schema) []*slot {
	var out []*slot
	for i := range rows {
		out = append(out, s.slot(&rows[i]))
	}
	return out
}

func newSizeRange(least, most json.Number) sizeRange {
	out := sizeRange{most: math.MaxInt64}
	if least != "" {
		out.least, _ = least.Int64() // tables hold whole sizes
	}
	if most != "" {
		out.most, _ = most.Int64()
	}
	return out
}

func (w *walker) checkLimits(v *document.Node, s *shape) {
	l := s.limits
	switch v.Kind {
	case document.String:
		if w.checkSize(utf8.RuneCountInString(v.Text), l.length, "character") && l.pattern != nil {
			w.checkPattern(v, l)
		}
	case document.Int, document.Float:
		w.checkBounds(v, l)
	case document.List:
		w.checkSize(len(v.Children), l.itemCount, "item")
	case document.Object:
		w.checkSize(len(v.Children), l.fieldCount, "field")
		w.requireKeys(v, l.Requires)
		if l.KeyFormat != "" {
			w.checkKeys(v, nativeFormat(l.KeyFormat))
		}
	}
	w.checkEnum(v, l)
	w.checkAlternatives(v, l)
}

func (w *walker) checkKeys(v *document.Node, format func(string) string) {
	for i := range v.Children {
		member := &v.Children[i]
		if problem := format(member.Key); problem != "" {
			w.enter(member.Key, keyStep, member.KeyAt)
			w.fail(CodeFormat, "the key %q %s", member.Key, problem)
			w.leave()
		}
	}
}

func (w *walker) checkSize(size int, allowed sizeRange, unit string) bool {
	plural := func(n int64) string {
		if n == 1 {
			return unit
		}
		return unit + "s"
	}
	switch {
	case int64(size) > allowed.most:
		w.block(CodeBounds, "must have at most %d %s, not %d", allowed.most, plural(allowed.most), size)
	case int64(size) < allowed.least:
		w.fail(CodeBounds, "must have at least %d %s, not %d", allowed.least, plural(allowed.least), size)
	default:
		return true
	}
	return false
}

func (w *walker) checkPattern(v *document.Node, l *limits) {
	if pattern, err := l.pattern(); err != nil {
		w.fail(CodePattern, "the schema's pattern does not compile: %v", err)
	} else if !pattern.MatchString(v.Text) {
		w.fail(CodePattern, "%s does not match %s%s", w.show(v), l.Pattern, variableHint(v))
	}
}

func (w *walker) checkBounds(v *document.Node, l *limits) {
	if l.unusable != "" {
		w.fail(CodeBounds, "the API server refuses every value here, because the schema's bound %s does not fit the field's format", l.unusable)
	}
	relation := func(exclusive bool, strict, loose string) string {
		if exclusive {
			return strict
		}
		return loose
	}
	if l.Minimum != "" && validate.MinimumNativeType("", "", v.Value(), l.minimum, l.ExclusiveMinimum) != nil {
		w.fail(CodeBounds, "%s must be %s %s", w.show(v), relation(l.ExclusiveMinimum, "more than", "at least"), l.Minimum)
	}
	if l.Maximum != "" && validate.MaximumNativeType("", "", v.Value(), l.maximum, l.ExclusiveMaximum) != nil {
		w.fail(CodeBounds, "%s must be %s %s", w.show(v), relation(l.ExclusiveMaximum, "less than", "at most"), l.Maximum)
	}
	if l.MultipleOf != "" && validate.MultipleOfNativeType("", "", v.Value(), l.multipleOf) != nil {
		w.fail(CodeBounds, "%s must be a multiple of %s", w.show(v), l.MultipleOf)
	}
}

func (w *walker) checkEnum(v *document.Node, l *limits) {
	if len(l.enum) == 0 || v.HasUnknown() || slices.ContainsFunc(l.enum, func(allowed document.Node) bool { return inEnum(v, &allowed) }) {
		return
	}
	var names, spelt []string
	for i := range l.enum {
		names, spelt = append(names, l.enum[i].Text), append(spelt, l.enum[i].JSON())
	}
	hint := variableHint(v)
	if near := nearest(v.Text, names); near != "" && v.Kind == document.String && !w.secret {
		hint = didYouMean(near)
	}
	w.block(CodeEnum, "%s is not one of %s%s", w.show(v), strings.Join(spelt, ", "), hint)
}

// inEnum compares as the API server does: it converts a number to the type of
// the allowed value first, and null matches nothing.
func inEnum(v, allowed *document.Node) bool {
	switch {
	case v.Kind == document.Float && allowed.Kind == document.Int:
		return int64(v.Float()) == allowed.Int()
	case v.Kind == document.Int && allowed.Kind == document.String:
		return v.Int() == int64(rune(v.Int())) && string(rune(v.Int())) == allowed.Text
	default:
		return v.Kind != document.Null && document.Equal(v, allowed)
	}
}
