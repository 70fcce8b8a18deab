package native

import (
	"encoding/json"
	"fmt"
	"go/constant"
	"go/types"
	"maps"
	"slices"
	"strings"

	"k8s.io/gengo/v2/codetags"

	"github.com/kindsmith/kindsmith/gen/internal/load"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
)

// target is the type or field that tags are on.
type target struct {
	row    *kinds.Schema
	goType types.Type
	at     string
	// unions collects, for the enclosing struct, the members of each union.
	unions map[string][]string
	// required and optional say which of those tags were there.
	required, nonZero, optional bool
}

// tagsWithoutEffect are the validation tags that say nothing about a create, with the reason.
var tagsWithoutEffect = map[string]string{
	"k8s:immutable":          "it compares with the stored object",
	"k8s:update":             "it compares with the stored object",
	"k8s:monotonic":          "it compares with the stored object",
	"k8s:opaqueType":         "it hands the field to hand-written validation",
	"k8s:customValidation":   "it hands the field to hand-written validation",
	"k8s:customUnique":       "it hands the field to hand-written validation",
	"k8s:ifEnabled":          "it depends on a feature gate",
	"k8s:ifDisabled":         "it depends on a feature gate",
	"k8s:item":               "it is only on status, which a create drops",
	"k8s:subfield":           "it is only on metadata, whose names follow nameFormats",
	"k8s:modeDiscriminator":  "it compares fields, which kinds/builtin does",
	"k8s:ifMode":             "it compares fields, which kinds/builtin does",
	"k8s:dependentRequired":  "it compares fields, which kinds/builtin does",
	"k8s:dependentForbidden": "it compares fields, which kinds/builtin does",
	"k8s:conversion-gen":     "it is for upstream's conversions",
}

func (b *builder) applyFieldTags(row *kinds.Schema, field load.Field, at string, unions map[string][]string) {
	t := &target{row: row, goType: load.Deref(field.Type()), at: at, unions: unions}
	lines := b.program.Comments(field.Var)
	b.applyTags(t, lines)
	if value, ok := load.Tag(lines, "default"); ok {
		row.Default = b.defaultJSON(value, field, at)
	}
	if gates, ok := load.Tag(lines, "featureGate"); ok {
		row.Unchecked = b.isGatedOff(gates, at)
	}
	// As in upstream's OpenAPI, a field without either tag is required unless Go may omit it.
	row.Required = t.required || !t.optional && !field.Omits()
	// The server cannot tell 0 or false from an absent field, and mostly accepts them.
	if (row.Type == kinds.Integer || row.Type == kinds.Boolean || row.Type == kinds.IntOrString) && !load.IsPointer(field.Type()) {
		row.Required = t.nonZero
	}
}

func isFormat(name string) bool {
	_, known := kinds.FormatProblem(name, "")
	return known
}

func (b *builder) applyTags(t *target, lines []string) {
	byName := codetags.Extract("+", lines)
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		if !strings.HasPrefix(name, "k8s:") && !slices.Contains([]string{"required", "optional", "enum", "listType", "listMapKey"}, name) {
			continue
		}
		for _, text := range byName[name] {
			tag, err := codetags.Parse(text)
			if err != nil {
				b.errs = append(b.errs, fmt.Errorf("%s: the tag +%s: %w", t.at, text, err))
				continue
			}
			b.applyTag(t, tag)
		}
	}
}

func (b *builder) applyTag(t *target, tag codetags.Tag) {
	row, number := t.row, json.Number(tag.Value)
	switch strings.TrimPrefix(tag.Name, "k8s:") {
	case "alpha", "beta":
		// These say which of two equal checks the server trusts, not whether it checks.
		b.applyTag(t, *tag.ValueTag)
	case "required":
		t.required, t.nonZero = true, t.nonZero || tag.Name == "k8s:required"
	case "optional":
		t.optional = true
	case "enum":
		limits(row).Enum = enum(t.goType)
	case "listType", "unique":
		if tag.Value != "atomic" {
			row.ListType = tag.Value
			row.Unique = row.Unique || tag.Name != "listType"
		}
	case "listMapKey":
		if !slices.Contains(row.ListKeys, tag.Value) {
			row.ListKeys = append(row.ListKeys, tag.Value)
		}
	case "format":
		if row.Format = tag.Value; !isFormat(tag.Value) {
			b.errs = append(b.errs, fmt.Errorf("%s has the unknown format %s; teach it to package kinds", t.at, tag.Value))
		}
	case "eachKey":
		var keys kinds.Schema
		b.applyTag(&target{row: &keys, at: t.at}, *tag.ValueTag)
		limits(row).KeyFormat = keys.Format
	case "minimum":
		limits(row).Minimum = number
	case "maximum":
		limits(row).Maximum = number
	case "minItems":
		limits(row).MinItems = number
	case "maxItems":
		limits(row).MaxItems = number
	case "maxProperties":
		limits(row).MaxProperties = number
	case "minLength":
		limits(row).MinLength = number
	case "maxLength", "maxBytes":
		if row.Format != kinds.FormatBytes {
			limits(row).MaxLength = number
		}
	case "eachVal":
		b.applyTag(&target{row: element(row), at: t.at}, *tag.ValueTag)
	case "unionMember", "zeroOrOneOfMember":
		union, _ := tag.NamedArg("union")
		key := tag.Name + " " + union.Value
		t.unions[key] = append(t.unions[key], row.Name)
	default:
		if b.used[tag.Name] = true; tagsWithoutEffect[tag.Name] == "" {
			b.errs = append(b.errs, fmt.Errorf("%s has the unknown tag +%s; teach the generator's applyTag, or add it to tagsWithoutEffect", t.at, tag.Name))
		}
	}
}

// applyUnions demands exactly one member of each union, or at most one.
func (b *builder) applyUnions(definition *kinds.Schema, unions map[string][]string) {
	for _, key := range slices.Sorted(maps.Keys(unions)) {
		var branches []kinds.Schema
		for _, member := range slices.Compact(unions[key]) {
			branches = append(branches, kinds.Schema{Limits: &kinds.Limits{Requires: []string{member}}})
		}
		if strings.HasPrefix(key, "k8s:zeroOrOneOfMember") {
			branches = append(branches, kinds.Schema{Limits: &kinds.Limits{Not: &kinds.Schema{Limits: &kinds.Limits{AnyOf: slices.Clone(branches)}}}})
		}
		if l := limits(definition); l.OneOf == nil {
			l.OneOf = branches
		} else {
			l.AllOf = append(l.AllOf, kinds.Schema{Limits: &kinds.Limits{OneOf: branches}})
		}
	}
}

// defaultJSON reads a +default tag: JSON, or ref(Constant).
func (b *builder) defaultJSON(value string, field load.Field, at string) string {
	if name, ok := strings.CutPrefix(value, "ref("); ok {
		if c, ok := field.Pkg().Scope().Lookup(strings.TrimSuffix(name, ")")).(*types.Const); ok {
			return new(document.NewString(constant.StringVal(c.Val()))).JSON()
		}
	}
	parsed, err := document.FromJSON([]byte(value))
	if err != nil {
		b.errs = append(b.errs, fmt.Errorf("%s: cannot read +default=%s: %w", at, value, err))
	}
	if parsed.IsZero() && !load.IsPointer(field.Type()) {
		return ""
	}
	return parsed.JSON()
}
