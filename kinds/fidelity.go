package kinds

import (
	"slices"
	"time"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// checkFidelity marshals a decoded object and reports where the API server
// would refuse the result, or store something other than it does for the
// authored document. Running the type's own code covers the types that
// marshal themselves, which no table can predict.
func (k *Kind) checkFidelity(authored, stored *document.Node, object APIObject) Findings {
	if k.Builtin() && !needsRoundTrip(authored, k.shape()) {
		return nil
	}
	written, err := document.FromValue(object)
	if err != nil {
		return Findings{NewFinding(CodeGoWrites, "", authored.At, "the Go type cannot write what it read: %v", err)}
	}
	c := comparison{walker: newWalker(authored), authored: authored}
	c.secret = k.isSecret()
	if k.Builtin() {
		// The server reads the document into this same type, and so checks what we hold.
		c.compare(authored, &written, &slot{Schema: &k.Schema, shape: k.shape()})
		return c.findings
	}
	again := newWalker(&written)
	again.passed = stored
	verdict := k.check(again, &written)
	c.compare(stored, verdict.stored, &slot{Schema: &k.Schema, shape: k.shape()})
	for _, refusal := range beyond(c.findings, verdict.Findings) {
		if refusal.Severity == Error {
			c.findings = append(c.findings, c.explainRefusal(refusal, &written))
		}
	}
	return c.findings
}

// needsRoundTrip reports whether a built-in value holds a null list item, or
// an object that its type reads with its own code.
func needsRoundTrip(v *document.Node, s *shape) bool {
	for i := range v.Children {
		child, at := &v.Children[i], s.link().items
		if v.Kind == document.Object {
			at, _ = s.member(child.Key)
		} else if child.Kind == document.Null {
			return true
		}
		if at == nil || needsRoundTrip(child, at.shape) {
			return true
		}
	}
	return false
}

type comparison struct {
	*walker
	authored *document.Node
}

// compare reports what of want is missing from got, which is nil where the Go
// type wrote nothing. What the type adds is the verdict's to judge.
func (c comparison) compare(want, got *document.Node, at *slot) {
	absent := got == nil || got.Kind == document.Null
	switch {
	case want.Kind == document.Null && !absent && c.path[len(c.path)-1].index >= 0:
		c.fail(CodeGoChanges, "the Go type turns this null item into %s, an item that sets no limit; remove it, or write that if you mean it", c.show(got))
	case want.Kind == document.Null && at.shape.native:
	case absent && want.IsZero() && (at.Go != NoGoField || want.Kind == document.Null):
		// A dropped zero changes nothing unless a default takes its place.
	case absent && at.Go == NoGoField:
		if want.At.Line != 0 || at.fallback == nil {
			c.fail(CodeGoChanges, "only the CRD has this field, so the Go type would lose it; leave it out, or use the kind's table, which keeps the object unstructured")
		}
	case len(want.Children) > 0 && (absent && want.Kind == document.Object || !absent && got.Kind == want.Kind):
		c.compareChildren(want, got, at.shape.link())
	case absent:
		c.fail(CodeGoChanges, "the Go type would lose %s; leave it out, or use the kind's table, which keeps the object unstructured", c.show(want))
	case want.Kind == document.Object && got.Kind == document.Object, document.Equal(want, got), respelt(want, got, at):
	case want.IsZero() && at.fallback != nil:
		c.fail(CodeGoChanges, "the Go type drops %s, and the API server then applies the default %s; leave the field out for the default, or write another value", want.JSON(), at.Default)
	default:
		c.fail(CodeGoChanges, "the Go type would change %s to %s; write that if you mean it, or use the kind's table, which keeps the object unstructured", c.show(want), c.show(got))
	}
}

// anything is the slot of a value that the schema does not describe.
var anything = &slot{Schema: &Schema{}, shape: &shape{Schema: &Schema{Preserve: true}}}

func (c comparison) compareChildren(want, got *document.Node, s *shape) {
	if want.Kind == document.List && len(want.Children) != len(got.Children) {
		c.fail(CodeGoChanges, "the Go type would change these %d items into %d", len(want.Children), len(got.Children))
		return
	}
	members := got.Index()
	for i := range want.Children {
		child := &want.Children[i]
		var other *document.Node
		at, index := s.items, i
		if want.Kind == document.List {
			other = &got.Children[i]
		} else {
			other = members.Get(child.Key)
			at, index = s.member(child.Key)
		}
		switch {
		case child.Key == "metadata" && (len(c.path) == 1 || s.Embedded):
			at = objectMetaSlot()
		case at == nil:
			at = anything
		}
		c.enter(child.Key, index, child.Start())
		c.compare(child, other, at)
		c.leave()
	}
}

// respelt reports whether a type that writes itself kept a quantity, a
// duration or a time under another spelling.
func respelt(want, got *document.Node, at *slot) bool {
	a, b := scalarText(want), scalarText(got)
	if qa, err := ParseQuantity(a); err == nil {
		if qb, err := ParseQuantity(b); err == nil && qa.Cmp(qb) == 0 {
			return true
		}
	}
	return sameParsed(a, b, time.ParseDuration, func(x, y time.Duration) bool { return x == y }) ||
		sameParsed(a, b, timeParser(time.RFC3339), time.Time.Equal) ||
		at.shape.Format == FormatBytes && sameParsed(a, b, decodeBase64, slices.Equal)
}

func sameParsed[T any](a, b string, parse func(string) (T, error), equal func(T, T) bool) bool {
	x, errA := parse(a)
	y, errB := parse(b)
	return errA == nil && errB == nil && equal(x, y)
}

func scalarText(v *document.Node) string {
	if v.Kind == document.String {
		return v.Text
	}
	return v.JSON()
}

// explainRefusal words what the server would refuse of the marshalled value
// for the author, whose own document was fine.
func (c comparison) explainRefusal(refusal Finding, written *document.Node) Finding {
	authored, unauthored := Locate(c.authored, refusal.Path)
	value, unwritten := Locate(written, refusal.Path)
	finding := func(format string, args ...any) Finding {
		return FindingAt(c.authored, refusal.Path, CodeGoWrites, format, args...)
	}
	switch {
	case unauthored != "" && unwritten == "":
		return finding("the Go type writes %s here when the field is unauthored, and the API server refuses that (%s); write a value for it", c.show(value), refusal.Message)
	case unauthored != "":
		return finding("the Go type writes this field's parent when it is unauthored, and the API server refuses that (%s); write a value for it", refusal.Message)
	case unwritten != "":
		return finding("the Go type drops %s, and the API server refuses the object without it (%s); write another value", c.show(authored), refusal.Message)
	default:
		return finding("the Go type writes this as %s, which the API server refuses (%s); write another value, or use the kind's table, which keeps the object unstructured", c.show(value), refusal.Message)
	}
}
