package kinds

import (
	"fmt"
	"strings"
	"sync"

	kjson "sigs.k8s.io/json"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// decode checks a document, reads it into the kind's Go type, and holds the
// result to the fidelity promise. The object is of use only if no finding is an error.
func decode(typed goKind, root *document.Node) (APIObject, Findings) {
	k := typed.Describe()
	verdict := k.CheckNode(root)
	if verdict.Findings.HasError() {
		return nil, verdict.Findings
	}
	given := root
	if !k.Builtin() {
		if given = forGo(root, k.shape()); k.DropsStatus && root.Get("status") == nil {
			given = new(given.Without("status")) // a create drops its default too
		}
	}
	object := newObject(typed)
	if err := unmarshal(given, object); err != nil {
		r := unreadable{walker: newWalker(root), typed: typed}
		r.secret = k.isSecret()
		r.narrow(given, k.shape(), err, func(v document.Node) document.Node { return v })
		return nil, r.findings
	}
	return object, append(verdict.Findings, k.checkFidelity(root, verdict.stored, object)...)
}

// unmarshal reads a tree into a Go value, whose own code may panic.
func unmarshal(v *document.Node, into any) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("its code panics: %v", cause)
		}
	}()
	buffer := jsonBuffers.Get().(*[]byte)
	defer jsonBuffers.Put(buffer)
	*buffer = v.AppendJSON((*buffer)[:0])
	return kjson.UnmarshalCaseSensitivePreserveInts(*buffer, into)
}

var jsonBuffers = sync.Pool{New: func() any { return new([]byte) }}

// forGo returns what a custom kind's Go type is to read: the authored value
// without the nulls that the server prunes, and with the defaults that the
// type would hide by writing a zero in their place.
func forGo(v *document.Node, s *shape) *document.Node {
	if len(v.Children) == 0 && v.Kind != document.Object {
		return v
	}
	s.link()
	out := rebuilt{from: v}
	for i := range v.Children {
		child, at := &v.Children[i], s.items
		if v.Kind == document.Object {
			at, _ = s.member(child.Key)
		}
		switch {
		case at == nil:
		case child.Kind != document.Null || at.Nullable:
			child = forGo(child, at.shape)
		case at.fallback != nil:
			child = forGo(new(at.fallback.As(child.Key)), at.shape)
		case v.Kind == document.Object:
			child = nil
		}
		out.put(i, child)
	}
	for _, field := range s.fields {
		if field.Writes != "" && out.get(field.Name) == nil {
			if filled := hiddenDefault(field); filled != nil {
				out.add(new(filled.As(field.Name)))
			}
		}
	}
	return out.result()
}

// hiddenDefault returns what to give Go for an unauthored field that it
// always writes, or nil if its zero hides no default.
func hiddenDefault(field *slot) *document.Node {
	switch {
	case field.Writes == "null" && !field.Nullable:
		return nil // the server prunes it, and then applies the default
	case field.fallback != nil:
		return forGo(field.fallback, field.shape)
	case field.isStruct():
		if filled := forGo(new(document.NewObject()), field.shape); len(filled.Children) > 0 {
			return filled
		}
	}
	return nil
}

// unreadable finds which values a Go type cannot read. A type's own
// unmarshalling names no field, so it tries each child by itself.
type unreadable struct {
	*walker
	typed goKind
}

// narrow reports the smallest parts of v that fail. alone puts a value in
// v's place, in a document that holds nothing else.
func (r unreadable) narrow(v *document.Node, s *shape, err error, alone func(document.Node) document.Node) {
	before := len(r.findings)
	empty := alone(document.Node{Kind: v.Kind})
	// If even the empty value fails, no child is to blame.
	if len(v.Children) > 0 && unmarshal(&empty, newObject(r.typed)) == nil {
		for i := range v.Children {
			child := &v.Children[i]
			at, index := s.link().items, i
			if v.Kind == document.Object {
				at, index = s.member(child.Key)
			}
			childAlone := func(c document.Node) document.Node {
				return alone(document.Node{Kind: v.Kind, Children: []document.Node{c.As(child.Key)}})
			}
			if err := unmarshal(new(childAlone(*child)), newObject(r.typed)); err != nil {
				if at == nil {
					at = noFields
				}
				r.enter(child.Key, index, child.Start())
				r.narrow(child, at.shape, err, childAlone)
				r.leave()
			}
		}
	}
	if len(r.findings) == before {
		r.fail(CodeGoCannotRead, "the API server accepts %s, but the Go type cannot read it: %s", r.show(v), r.explain(err))
	}
}

func (r unreadable) explain(err error) string {
	switch text := err.Error(); {
	case r.secret:
		return "write another value"
	case strings.HasPrefix(text, "time: "):
		return text + "; write a duration in h, m, s or ms, such as 168h"
	default:
		return strings.TrimPrefix(text, "json: ") + "; write another value, or use the kind's table, which keeps the object unstructured"
	}
}
