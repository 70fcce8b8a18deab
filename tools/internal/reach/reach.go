// Package reach finds, in an object, the fields that the inventory says a policy holds.
package reach

import (
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/kindsmith/kindsmith/generated/catalog/tables"
	"github.com/kindsmith/kindsmith/inventory"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
)

// Pinned are the pinned kinds. A CRD in a build never takes their place, or it could hide a field from the policy.
var Pinned = sync.OnceValue(tables.New)

// step is a tree of the held fields of a kind, by key.
type step struct {
	role  inventory.Role
	below map[string]*step
}

var steps sync.Map

func stepsOf(k *kinds.Kind) *step {
	if known, ok := steps.Load(k); ok {
		return known.(*step)
	}
	top := &step{}
	for _, r := range slices.DeleteFunc(inventory.Reaches(k), func(r inventory.Reach) bool { return !inventory.PinnedHolds().Has(r) }) {
		at := top
		for _, key := range r.Steps {
			if at.below == nil {
				at.below = map[string]*step{}
			}
			if at.below[key] == nil {
				at.below[key] = &step{}
			}
			at = at.below[key]
		}
		at.role = r.Role
	}
	steps.Store(k, top)
	return top
}

// Has reports whether a kind has a held field of one of the roles.
func Has(k *kinds.Kind, roles ...inventory.Role) bool {
	var has func(*step) bool
	has = func(s *step) bool {
		for _, inner := range s.below {
			if slices.Contains(roles, inner.role) || has(inner) {
				return true
			}
		}
		return false
	}
	return has(stepsOf(k))
}

// Value is a held field of one object.
type Value struct {
	*document.Node
	Role inventory.Role
	Path string
	// Keys lead to it from the top, unless it is in a list.
	Keys []string
}

// In returns the held fields that an object of a kind has, parents first.
func In(k *kinds.Kind, root *document.Node) iter.Seq[Value] {
	return func(yield func(Value) bool) { visit(stepsOf(k), Value{Node: root}, yield) }
}

func visit(s *step, v Value, yield func(Value) bool) bool {
	for i := range v.Children {
		child := Value{Node: &v.Children[i]}
		next := s.below[child.Key]
		switch {
		case next != nil && v.Kind == document.Object:
			child.Path, child.Keys = v.Path+"."+child.Key, append(slices.Clip(v.Keys), child.Key)
		case s.below["[]"] == nil:
			continue
		case v.Kind == document.List:
			next, child.Path = s.below["[]"], fmt.Sprintf("%s[%d]", v.Path, i)
		default:
			next, child.Path = s.below["[]"], v.Path+"["+child.Key+"]"
		}
		if v.Path == "" {
			child.Path = child.Key
		}
		if child.Role = next.role; child.Role != "" && child.Kind != document.Null && !yield(child) || !visit(next, child, yield) {
			return false
		}
	}
	return true
}
