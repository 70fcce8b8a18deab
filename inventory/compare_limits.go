package inventory

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
)

// setting compares a demand that is empty where there is none. Only dropping one is safe.
func (c *kindComparison) setting(p pair, code, name, was, is string) {
	switch {
	case was == is:
	case is == "":
		c.note(p, Safe, code, "%s %s dropped", name, was)
	case was == "":
		c.note(p, BreaksManifests, code, "%s %s added", name, is)
	default:
		c.note(p, BreaksManifests, code, "%s changed from %s to %s", name, was, is)
	}
}

func (c *kindComparison) value(p pair) {
	old, is := p.old.Type, p.new.Type
	// Every integer fits in 64 bits, so that format demands nothing.
	format := func(s *kinds.Schema) string { return choose(s.Format == "int64", "", s.Format) }
	c.setting(p, "format-changed", "format", format(old), format(is))
	uniqueness := func(s *kinds.Schema) string {
		return strings.TrimSpace(s.ListType + " " + strings.Join(s.ListKeys, ","))
	}
	c.setting(p, "list-type-changed", "list type", uniqueness(old), uniqueness(is))
	if old.Preserve != is.Preserve {
		c.note(p, breaksIf(old.Preserve), "preserve-changed", "%s keeps unknown fields", choose(is.Preserve, "now", "no longer"))
	}
	if old.Embedded != is.Embedded {
		c.note(p, BreaksManifests, "embedded-changed", "%s a whole object", choose(is.Embedded, "now", "no longer"))
	}
}

func (c *kindComparison) limits(p pair) {
	old, is := cmp.Or(p.old.Type.Limits, &kinds.Limits{}), cmp.Or(p.new.Type.Limits, &kinds.Limits{})
	c.enum(p, spelt(old.Enum), spelt(is.Enum))
	c.setting(p, "pattern-changed", "pattern", old.Pattern, is.Pattern)
	c.setting(p, "format-changed", "format of the keys", old.KeyFormat, is.KeyFormat)
	c.setting(p, "bounds-changed", "multipleOf", string(old.MultipleOf), string(is.MultipleOf))
	c.setting(p, "field-required", "demand for", strings.Join(old.Requires, ", "), strings.Join(is.Requires, ", "))
	const lower, upper = 1, -1
	c.bound(p, "minimum", lower, limit{old.Minimum, old.ExclusiveMinimum}, limit{is.Minimum, is.ExclusiveMinimum})
	c.bound(p, "maximum", upper, limit{old.Maximum, old.ExclusiveMaximum}, limit{is.Maximum, is.ExclusiveMaximum})
	c.bound(p, "minLength", lower, leastSize(old.MinLength), leastSize(is.MinLength))
	c.bound(p, "maxLength", upper, limit{value: old.MaxLength}, limit{value: is.MaxLength})
	c.bound(p, "minItems", lower, leastSize(old.MinItems), leastSize(is.MinItems))
	c.bound(p, "maxItems", upper, limit{value: old.MaxItems}, limit{value: is.MaxItems})
	c.bound(p, "minProperties", lower, leastSize(old.MinProperties), leastSize(is.MinProperties))
	c.bound(p, "maxProperties", upper, limit{value: old.MaxProperties}, limit{value: is.MaxProperties})
	alternatives := func(l *kinds.Limits) string {
		return oneLine(kinds.Limits{AllOf: l.AllOf, AnyOf: l.AnyOf, OneOf: l.OneOf, Not: l.Not})
	}
	if now := alternatives(is); now != alternatives(old) {
		c.note(p, breaksIf(now != "{}"), "alternatives-changed", "allOf, anyOf, oneOf or not %s", choose(now == "{}", "dropped", "changed"))
	}
}

func spelt(values []any) []string {
	var out []string
	for _, value := range values {
		out = append(out, oneLine(value))
	}
	return out
}

func without[T comparable](all, some []T) []T {
	return slices.DeleteFunc(slices.Clone(all), func(value T) bool { return slices.Contains(some, value) })
}

func (c *kindComparison) enum(p pair, old, is []string) {
	if len(old) == 0 || len(is) == 0 {
		c.setting(p, "enum-changed", "enum", strings.Join(old, ", "), strings.Join(is, ", "))
		return
	}
	if lost := without(old, is); len(lost) > 0 {
		c.note(p, BreaksManifests, "enum-changed", "enum lost %s", strings.Join(lost, ", "))
	}
	if gained := without(is, old); len(gained) > 0 {
		c.note(p, Safe, "enum-changed", "enum gained %s", strings.Join(gained, ", "))
	}
}

type limit struct {
	value     json.Number
	exclusive bool
}

func (l limit) String() string {
	return string(l.value) + choose(l.exclusive && l.value != "", " (exclusive)", "")
}

// leastSize takes a least size of 0 for no limit, which it is.
func leastSize(n json.Number) limit { return limit{value: choose(n == "0", "", n)} }

// bound compares a limit that is stricter the further it moves in the given direction.
func (c *kindComparison) bound(p pair, name string, stricter int, old, is limit) {
	was, errWas := old.value.Float64()
	now, errNow := is.value.Float64()
	switch moved := cmp.Compare(now, was); {
	case errWas != nil || errNow != nil:
		c.setting(p, "bounds-changed", name, old.String(), is.String())
	case moved != 0 || old.exclusive != is.exclusive:
		c.note(p, breaksIf(moved == stricter || moved == 0 && is.exclusive), "bounds-changed", "%s changed from %s to %s", name, old, is)
	}
}

// rules pairs a dropped rule with an added one that has its expression or its message.
func (c *kindComparison) rules(p pair) {
	dropped := without(p.old.Type.Rules, p.new.Type.Rules)
	expression := func(r kinds.Rule) string { return strings.Join(strings.Fields(r.Rule), " ") }
	for _, rule := range without(p.new.Type.Rules, p.old.Type.Rules) {
		match := slices.IndexFunc(dropped, func(r kinds.Rule) bool {
			return expression(r) == expression(rule) && r.OptionalOldSelf == rule.OptionalOldSelf
		})
		if match >= 0 {
			c.note(p, Safe, "rule-reworded", "rule reworded: %s", cmp.Or(rule.Message, expression(rule)))
		} else if match = slices.IndexFunc(dropped, func(r kinds.Rule) bool { return r.Message != "" && r.Message == rule.Message }); match >= 0 {
			c.note(p, BreaksManifests, "rule-changed", "rule changed from %s to %s", expression(dropped[match]), expression(rule))
		} else {
			c.note(p, BreaksManifests, "rule-added", "rule added: %s", cmp.Or(rule.Message, expression(rule)))
			continue
		}
		dropped = slices.Delete(dropped, match, match+1)
	}
	for _, rule := range dropped {
		c.note(p, Safe, "rule-dropped", "rule dropped: %s", cmp.Or(rule.Message, expression(rule)))
	}
}
