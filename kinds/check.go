package kinds

import (
	"math"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// Verdict is the API server's answer to a strict create of one document.
type Verdict struct {
	// Findings are sorted. The document is valid unless one is an error.
	Findings Findings
	// Skipped are the rules that the document reached and that need a stored object.
	Skipped []FieldRule

	// stored is the document with nulls pruned and defaults applied.
	stored *document.Node
	// unreadable says why no Go type may be given the document.
	unreadable Findings
}

// Decode reads the checked value, with its defaults, into a Go value.
func (v Verdict) Decode(into any) error {
	if v.unreadable != nil {
		return v.unreadable
	}
	return unmarshal(v.stored, into)
}

// CheckNode checks one parsed object against the kind.
func (k *Kind) CheckNode(root *document.Node) Verdict { return k.check(newWalker(root), root) }

func (k *Kind) check(w *walker, root *document.Node) Verdict {
	w.secret = k.isSecret()
	stored := root
	if k.Scope == "" {
		stored = w.visit(root, k.Root().slot)
	} else if w.checkIdentity(root, k) {
		stored = w.resource(root, k)
	}
	return Verdict{Findings: w.findings.Sorted(), Skipped: w.skipped, stored: stored, unreadable: w.unreadable}
}

// checkIdentity reports whether the document is worth checking as the kind.
func (w *walker) checkIdentity(root *document.Node, k *Kind) bool {
	if root.Kind != document.Object {
		w.fail(CodeNotAnObject, "the document must be an object, not %s", root.Kind)
		return false
	}
	isKind := true
	for _, want := range [][2]string{{"apiVersion", k.APIVersion()}, {"kind", k.Kind}} {
		v := root.Get(want[0])
		w.enter(want[0], fieldStep, document.Position{})
		if v == nil {
			w.fail(CodeRequired, "missing required field %q; write %q", want[0], want[1])
		} else if v.Kind != document.String || v.Text != want[1] {
			w.path[len(w.path)-1].at = v.Start()
			w.fail(CodeWrongKind, "must be %q, not %s", want[1], w.show(v))
			isKind = isKind && want[0] != "kind" // the fields of another kind would all be noise
		}
		w.leave()
	}
	return isKind
}

// resource is [walker.object] for the top of a document, where metadata and
// status have rules of their own.
func (w *walker) resource(root *document.Node, k *Kind) *document.Node {
	s := k.shape()
	out := rebuilt{from: root}
	metadata := w.metadata(root.Get("metadata"), k)
	var dropped *document.Node
	w.parents = append(w.parents, s)
	for i := range root.Children {
		switch member := &root.Children[i]; {
		case member.Key == "metadata":
			out.put(i, metadata)
		case isIdentity(member.Key):
			out.put(i, member)
		case member.Key == "status" && k.DropsStatus:
			w.mode = reading
			dropped = w.member(member, s, s.Preserve)
			w.mode = checking
			out.put(i, nil)
		default:
			out.put(i, w.member(member, s, s.Preserve))
		}
	}
	w.absentFields(&out, k.createShape())
	stored := out.result()
	if s.limits != nil {
		w.checkLimits(stored, s)
	}
	if len(s.Rules) > 0 && w.blocking == 0 {
		w.checkRules(stored, k.createShape())
	}
	w.checkReplicas(stored, k.ReplicasPath)
	if dropped != nil {
		return new(stored.With(*dropped))
	}
	return stored
}

// createShape is the kind's root as a create sees it: a whole object, whose
// dropped status takes no default.
func (k *Kind) createShape() *shape {
	k.createOnce.Do(func() {
		row := *k.shape().Schema
		row.Embedded = true
		k.create = (&shape{Schema: &row, table: k.Table, native: k.Builtin()}).link()
		k.create.expected = slices.DeleteFunc(k.create.expected, func(field *slot) bool {
			return isIdentity(field.Name) || field.Name == "status" && k.DropsStatus && (!field.Required || k.Builtin())
		})
	})
	return k.create
}

// checkReplicas applies the scale subresource's rule for the field it reads.
func (w *walker) checkReplicas(stored *document.Node, path string) {
	if path == "" {
		return
	}
	v := stored.Get(strings.Split(path, ".")...)
	if v == nil || v.Kind == document.Unknown || v.Kind == document.Int && v.Int() >= 0 && v.Int() <= math.MaxInt32 {
		return
	}
	if !slices.ContainsFunc(w.findings, func(f Finding) bool { return f.Path == path && f.Severity == Error }) {
		w.findings = append(w.findings, NewFinding(CodeBounds, path, positionOf(stored, path), "a replica count must be an integer from 0 to %d", math.MaxInt32))
	}
}
