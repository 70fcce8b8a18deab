package kinds

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation/field"
	kjson "sigs.k8s.io/json"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// decode checks a document, reads it into the kind's Go type, and holds the
// result to the fidelity promise. The object is of use only if no finding is an error.
func decode(typed goKind, root *document.Node) (APIObject, Findings) {
	k := typed.Describe()
	object, verdict := typed.read(root)
	if verdict.Findings.HasError() {
		return nil, verdict.Findings
	}
	if verdict.unreadable != nil {
		return nil, verdict.unreadable
	}
	if object == nil {
		given := forGo(root, k.shape())
		if k.DropsStatus && root.Get("status") == nil {
			given = new(given.Without("status")) // a create drops its default too
		}
		object = newObject(typed)
		if err := unmarshal(given, object); err != nil {
			return nil, findUnreadable(typed, given, err)
		}
	}
	return object, append(verdict.Findings, k.checkFidelity(root, verdict.stored, object)...)
}

// read checks a document. A built-in kind's check, like the server's, reads
// it into the Go type on the way, and then the object is returned too.
func (t *Typed[T]) read(root *document.Node) (APIObject, Verdict) {
	verdict := t.Kind.CheckNode(root)
	if !t.Builtin() || root.GetString("kind") != t.Kind.Kind || verdict.unreadable != nil {
		return nil, verdict
	}
	object := newObject(t)
	if err := unmarshal(root, object); err != nil {
		if !verdict.Findings.HasError() {
			verdict.Findings = append(verdict.Findings, findUnreadable(t, root, err)...).Sorted()
		}
		return nil, verdict
	}
	// An unknown value reads as a zero, which would mislead a rule that compares it. A Secret's rules look at one key each.
	if t.Validate == nil || root.HasUnknown() && !t.isSecret() {
		return object, verdict
	}
	errs, unchecked := t.validate(object, verdict.stored)
	if len(errs) > 0 {
		w := newWalker(root)
		w.secret = t.isSecret()
		w.addFieldErrors(root, errs)
		verdict.Findings = append(verdict.Findings, beyond(verdict.Findings, w.findings)...).Sorted()
	}
	// The object was read, so of the faults in reading only an unknown field can be left.
	verdict.Findings = slices.DeleteFunc(verdict.Findings, func(f Finding) bool {
		return f.Severity == Error && f.Code != CodeUnknownField && f.Code != CodeLetterCase &&
			slices.ContainsFunc(unchecked, func(parent string) bool { _, below := cutPath(f.Path, parent); return below })
	})
	return object, verdict
}

// validate runs the rules on the Go type, some of which are upstream's. Like the server, it refuses an object on which one panics.
func (t *Typed[T]) validate(object APIObject, stored *document.Node) (errs field.ErrorList, unchecked []string) {
	defer func() {
		if cause := recover(); cause != nil {
			errs = field.ErrorList{{Type: field.ErrorTypeInternal, Detail: fmt.Sprint("a rule of the kind panicked: ", cause)}}
		}
	}()
	return t.Validate(object, stored)
}

// beyond returns the findings that are not about a field with an error already.
func beyond(known, found Findings) Findings {
	faulty := map[string]bool{}
	for _, f := range known {
		faulty[f.Path] = faulty[f.Path] || f.Severity == Error
	}
	return slices.DeleteFunc(found, func(f Finding) bool { return faulty[f.Path] })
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

func findUnreadable(typed goKind, root *document.Node, err error) Findings {
	r := unreadable{walker: newWalker(root), typed: typed}
	r.secret = typed.Describe().isSecret()
	r.narrow(root, typed.Describe().shape(), err, func(v document.Node) document.Node { return v })
	return r.findings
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
	switch {
	case len(r.findings) > before:
	case r.typed.Describe().Builtin():
		r.fail(CodeWrongType, "the API server cannot read %s here", r.show(v))
	default:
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
