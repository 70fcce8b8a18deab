package kinds

import (
	"fmt"

	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// walker is the one checking walk. On the way down it finds unknown fields,
// prunes nulls and applies defaults; on the way up it checks each value as
// the API server would store it. The authored tree is never changed.
type walker struct {
	path path
	// parents are the shapes of the objects above the value in hand.
	parents  []*shape
	findings Findings
	skipped  []FieldRule
	mode     mode
	// blocking counts the errors after which the API server runs no rule.
	blocking int
	// budget is the cost left for the document's rules.
	budget int64
	// filled is the size of the defaults so far.
	filled int
	// unreadable are the quantities that would hang a Go type.
	unreadable Findings
	// passed is a stored document whose rules held, so that they hold for any equal part of this one.
	passed *document.Node
	// metUnknown is set once the walk has passed an unknown value.
	metUnknown bool
	// secret keeps values out of messages.
	secret bool
}

type mode uint8

const (
	// checking is the whole check.
	checking mode = iota
	// reading is for a value that the server reads and then drops: only what
	// fails in the reading counts.
	reading
	// branching is inside allOf, anyOf, oneOf or not, which see the stored
	// value and neither name nor default a field.
	branching
)

func newWalker(root *document.Node) *walker {
	w := &walker{budget: celconfig.RuntimeCELCostBudget, path: make(path, 1, 8), parents: make([]*shape, 0, 8)}
	w.path[0] = step{index: fieldStep, at: root.At}
	return w
}

func (w *walker) enter(key string, index int, at document.Position) {
	w.path = append(w.path, step{key, index, at})
}

func (w *walker) leave() { w.path = w.path[:len(w.path)-1] }

func (w *walker) fail(code Code, format string, args ...any) {
	w.findings = append(w.findings, NewFinding(code, w.path.String(), w.path.position(), format, args...))
}

// block is fail for the errors that would make a rule fail to evaluate, or cost too much.
func (w *walker) block(code Code, format string, args ...any) {
	w.blocking++
	w.fail(code, format, args...)
}

func (w *walker) warn(code Code, format string, args ...any) {
	w.fail(code, format, args...)
	w.findings[len(w.findings)-1].Severity = Warning
}

// show spells a value for a message.
func (w *walker) show(v *document.Node) string {
	const longest = 80
	if w.secret {
		return "the value"
	}
	if text := []rune(v.JSON()); len(text) > longest {
		return string(text[:longest]) + "…"
	}
	return v.JSON()
}

// visit checks a value and returns it as stored: v itself if that is the same.
func (w *walker) visit(v *document.Node, at *slot) *document.Node {
	return w.visitPreserving(v, at, false)
}

// visitPreserving is visit for the items of a list that preserves unknown fields.
func (w *walker) visitPreserving(v *document.Node, at *slot, preserve bool) *document.Node {
	s := at.shape.link()
	blocking := w.blocking
	switch {
	case v.Kind == document.Unknown:
		w.metUnknown = true
		return v
	case v.Kind == document.Null:
		return w.null(v, at)
	case !w.checkType(v, s):
		if v.Kind == document.Object && len(v.Children) > 0 && !s.native && w.mode == checking && !s.Preserve {
			// The server, which prunes before it checks types, names the keys. The first is enough.
			w.unknownField(&v.Children[0], s)
		}
		if s.native || w.mode != reading {
			return v
		}
	}
	switch v.Kind {
	case document.Object:
		v = w.object(v, s, preserve || s.Preserve)
	case document.List:
		v = w.list(v, s, preserve || s.Preserve)
	}
	w.checkStored(v, s, blocking)
	return v
}

// checkStored runs the checks that need a value's children settled.
func (w *walker) checkStored(v *document.Node, s *shape, blockingBefore int) {
	if w.mode == reading {
		return
	}
	if s.limits != nil {
		w.checkLimits(v, s)
	}
	if len(s.Rules) > 0 && w.mode == checking && w.blocking == blockingBefore {
		w.checkRules(v, s)
	}
}

// null checks a null that was not pruned: a list's item, or a nullable field.
func (w *walker) null(v *document.Node, at *slot) *document.Node {
	s := at.shape
	switch {
	case w.mode == reading:
	case s.native:
		// Go reads null as the zero value, and the server checks that.
		if zero := zeroOf(s.Type); zero.Kind != document.Null && !isReadingFormat(s.Format) {
			return w.visit(new(zero.As(v.Key)), at)
		}
	case s.Type != "" && !at.Nullable:
		w.block(CodeWrongType, "must be %s, not null", typeName(s.Type))
	case s.limits != nil:
		w.checkEnum(v, s.limits)
	}
	return v
}

func zeroOf(t Type) document.Node {
	switch t {
	case Object:
		return document.NewObject()
	case String:
		return document.NewString("")
	case List:
		return document.Node{Kind: document.List}
	case Integer, Number:
		return document.NewInt(0)
	case Boolean:
		return document.NewBool(false)
	default:
		return document.Node{}
	}
}

func (w *walker) object(v *document.Node, s *shape, preserve bool) *document.Node {
	out := rebuilt{from: v}
	embedded := s.Embedded && w.mode != branching
	w.parents = append(w.parents, s)
	for i := range v.Children {
		member := &v.Children[i]
		if embedded && isIdentity(member.Key) {
			out.put(i, w.embeddedIdentity(member, s))
		} else {
			out.put(i, w.member(member, s, preserve))
		}
	}
	w.absentFields(&out, s)
	w.parents = w.parents[:len(w.parents)-1]
	if embedded && w.mode == checking {
		w.requireKeys(v, []string{"apiVersion", "kind"})
	}
	return out.result()
}

// member returns what is stored for one member of an object, or nil.
func (w *walker) member(v *document.Node, parent *shape, preserve bool) *document.Node {
	at, index := parent.member(v.Key)
	if at == nil {
		if preserve || w.mode == branching {
			return v
		}
		w.unknownField(v, parent)
		return nil
	}
	w.enter(v.Key, index, v.Start())
	defer w.leave()
	switch {
	case w.mode == branching:
	case parent.native && index == fieldStep:
		if v.Kind == document.Null || at.hidesZero() && v.IsZero() && hasType(v, at.shape.Type) {
			return nil
		}
		if at.Unchecked {
			w.readOnly(v, at)
			return nil
		}
	case v.Kind == document.Null && !at.Nullable && !parent.native:
		if at.fallback != nil {
			return w.visit(w.fill(at, v.Key), at)
		}
		if w.mode == checking && at.shape.Type != "" && !at.Required {
			w.warn(CodeApplyRefuses, "null is dropped on a create, but server-side apply refuses it; leave the field out")
		}
		return nil
	}
	return w.visit(v, at)
}

// readOnly visits a value that the server reads and does not validate.
func (w *walker) readOnly(v *document.Node, at *slot) {
	outer := w.mode
	w.mode = reading
	w.visit(v, at)
	w.mode = outer
}

// absentFields applies defaults, and reports the required fields that have none.
func (w *walker) absentFields(out *rebuilt, s *shape) {
	if w.mode == reading {
		return
	}
	for _, field := range s.expected {
		if out.get(field.Name) != nil {
			continue
		}
		authored := out.from.Get(field.Name)
		w.enter(field.Name, fieldStep, document.Position{})
		if authored != nil {
			w.path[len(w.path)-1].at = authored.Start()
		}
		switch {
		case field.fallback != nil && w.mode == checking:
			out.add(w.visit(w.fill(field, field.Name), field))
		case s.native && field.isStruct():
			w.visit(new(document.NewObject()), field)
		case field.Required:
			w.missing(field.Name, authored)
		}
		w.leave()
	}
}

// fill returns a default. Defaults inside defaults multiply as aliases do, and have the same limit.
func (w *walker) fill(at *slot, key string) *document.Node {
	before := w.filled
	if w.filled += len(at.Default) + defaultOverhead; w.filled <= document.MaxSize {
		return new(at.fallback.As(key))
	}
	if before <= document.MaxSize {
		w.block(CodeTooLarge, "the schema's defaults expand past the limit of %d MiB", document.MaxSize>>20)
	}
	return &document.Node{Kind: document.Unknown, Key: key}
}

// defaultOverhead is about the size of a default's key.
const defaultOverhead = 16

func (w *walker) missing(name string, authored *document.Node) {
	switch {
	case authored == nil:
		w.block(CodeRequired, "missing required field %q", name)
	case authored.Kind == document.Null:
		w.block(CodeRequired, "required field %q has no value", name)
	default:
		w.block(CodeRequired, "required field %q must not be %s", name, authored.JSON())
	}
}

func (w *walker) requireKeys(v *document.Node, keys []string) {
	for _, key := range keys {
		if v.Get(key) == nil {
			w.enter(key, fieldStep, document.Position{})
			w.missing(key, nil)
			w.leave()
		}
	}
}

// noFields is the slot for the items of a list whose schema has none.
var noFields = &slot{Schema: &Schema{}, shape: &shape{Schema: &Schema{}}}

func (w *walker) list(v *document.Node, s *shape, preserve bool) *document.Node {
	at := s.items
	if at == nil {
		if preserve || s.native || w.mode == branching {
			return v
		}
		at = noFields
	}
	out := rebuilt{from: v}
	for i := range v.Children {
		item := &v.Children[i]
		w.enter("", i, item.At)
		if item.Kind == document.Null && !at.Nullable && at.fallback != nil {
			item = w.fill(at, "")
		}
		out.put(i, w.visitPreserving(item, at, preserve))
		w.leave()
	}
	v = out.result()
	if s.ListType != "" && len(v.Children) > 1 && w.mode == checking {
		w.checkUnique(v, s)
	}
	return v
}

func (w *walker) checkUnique(v *document.Node, s *shape) {
	firstAt := make(map[string]int, len(v.Children))
	for i := range v.Children {
		identity := v.Children[i]
		if s.ListType == "map" {
			identity = document.NewObject()
			for _, key := range s.ListKeys {
				if member := v.Children[i].Get(key); member != nil {
					identity.Children = append(identity.Children, *member)
				}
			}
		}
		key := new(identity.Sorted()).JSON()
		first, repeated := firstAt[key]
		if !repeated {
			firstAt[key] = i
			continue
		}
		if identity.HasUnknown() {
			continue
		}
		depth := len(w.path)
		w.enter("", i, v.Children[i].At)
		if s.ListType == "map" && len(s.ListKeys) == 1 && len(identity.Children) == 1 {
			identity = identity.Children[0]
			w.enter(identity.Key, fieldStep, identity.At)
		}
		message := fmt.Sprintf("%s is already in item %d", w.show(&identity), first)
		if s.native && !s.Unique {
			w.warn(CodeApplyRefuses, "%s; server-side apply refuses that", message)
		} else {
			w.fail(CodeDuplicateItem, "%s", message)
		}
		w.path = w.path[:depth]
	}
}
