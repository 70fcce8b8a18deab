package builtin

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindsmith/kindsmith/kinds"
)

// The formats that several rules use.
const (
	shortName   = "k8s-short-name"
	longName    = kinds.FormatLongName
	labelKey    = "k8s-label-key"
	labelValue  = "k8s-label-value"
	pathSegment = "k8s-path-segment-name"
)

// item spells the path to a list's item, or to a field inside it.
func item(list string, i int, below ...string) string {
	return strings.Join(append([]string{list + "[" + strconv.Itoa(i) + "]"}, below...), ".")
}

func entry[K ~string](object string, key K) string { return object + "[" + string(key) + "]" }

func isTrue(b *bool) bool { return b != nil && *b }

// has reports whether a field below the value in hand is set.
func (r *report) has(path string) bool { return r.node.Get(strings.Split(path, ".")...) != nil }

func (r *report) present(keys []string) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return r.node.Get(key) == nil })
}

// presentExcept returns the keys that are set, other than the given ones.
func (r *report) presentExcept(others ...string) (keys []string) {
	for i := range r.node.Children {
		if key := r.node.Children[i].Key; !slices.Contains(others, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (r *report) atMostOne(keys ...string) {
	if set := r.present(keys); len(set) > 1 {
		r.forbidden(set[1], "must not be set together with %s", set[0])
	}
}

func (r *report) atLeastOne(keys ...string) {
	if !slices.ContainsFunc(keys, r.has) {
		r.required("", "needs one of %s", strings.Join(keys, ", "))
	}
}

func (r *report) exactlyOne(keys ...string) {
	r.atLeastOne(keys...)
	r.atMostOne(keys...)
}

// forbid refuses each of the fields that is set, saying when it is not allowed.
func (r *report) forbid(when string, paths ...string) {
	for _, path := range paths {
		if r.has(path) {
			r.forbidden(path, "must not be set %s", when)
		}
	}
}

// onlyWhen demands a field if the condition holds, and refuses it otherwise.
func (r *report) onlyWhen(holds bool, condition, path string) {
	if !holds {
		r.forbid("unless "+condition, path)
	} else if !r.has(path) {
		r.required(path, "is required when %s", condition)
	}
}

// format demands a text in one of the tables' formats.
func (r *report) format(path, text, format string) {
	if problem, _ := kinds.FormatProblem(format, text); text == "" && problem != "" {
		r.required(path, "must not be empty")
	} else if problem != "" {
		r.invalid(path, "%q %s", text, problem)
	}
}

// optionalFormat is format for a text that may be empty.
func (r *report) optionalFormat(path, text, format string) {
	if text != "" {
		r.format(path, text, format)
	}
}

func (r *report) notEmpty(path, text string) {
	if text == "" {
		r.required(path, "must not be empty")
	}
}

// problems takes the result of one of apimachinery's validators of a text.
func (r *report) problems(path, text string, problems []string) {
	if len(problems) > 0 {
		r.add(&field.Error{Type: field.ErrorTypeInvalid, Field: path, BadValue: text, Detail: problems[0]})
	}
}

func (r *report) oneOf(path, text string, allowed ...string) {
	if !slices.Contains(allowed, text) {
		err := field.NotSupported(nil, text, allowed)
		err.Field = path
		r.add(err)
	}
}

func (r *report) notNegative(path string, q *resource.Quantity) {
	if q != nil && q.Sign() < 0 {
		r.invalid(path, "must not be negative")
	}
}

func (r *report) positive(path string, q *resource.Quantity) {
	if q != nil && q.Sign() <= 0 {
		r.invalid(path, "must be more than 0")
	}
}

// share returns the number of a count or a percentage, or the default if it is unset or neither.
func share(value *intstr.IntOrString, unset int) int {
	if value == nil {
		return unset
	}
	if n, err := strconv.Atoi(strings.TrimSuffix(value.String(), "%")); err == nil {
		return n
	}
	return unset
}

func (r *report) atMostAll(path string, value *intstr.IntOrString) {
	if value != nil && value.Type == intstr.String && share(value, 0) > 100 {
		r.invalid(path, "must not be more than 100%%")
	}
}

// distinct refuses an item whose key an earlier one has. An empty key is not compared.
func distinct[T any](r *report, list, below string, items []T, key func(*T) string) {
	if len(items) < 2 {
		return
	}
	first := make(map[string]int, len(items))
	for i := range items {
		k := key(&items[i])
		if earlier, seen := first[k]; seen && k != "" {
			r.add(&field.Error{Type: field.ErrorTypeDuplicate, Field: item(list, i, below), BadValue: k, Detail: fmt.Sprint("it is also in item ", earlier)})
		} else {
			first[k] = i
		}
	}
}

// aloneIfWildcard refuses "*" in a list that has other items.
func aloneIfWildcard[T ~string](r *report, path string, items []T) {
	if len(items) > 1 && slices.Contains(items, "*") {
		r.invalid(path, `"*" must be the only item`)
	}
}
