package kinds

import (
	"math"
	"strconv"
	"strings"

	"github.com/kindsmith/kindsmith/kinds/document"
)

func typeName(t Type) string {
	switch t {
	case Object, Integer:
		return "an " + string(t)
	case List:
		return "a list"
	case IntOrString:
		return "an integer or a string"
	default:
		return "a " + string(t)
	}
}

func hasType(v *document.Node, t Type) bool {
	switch v.Kind {
	case document.String:
		return t == String || t == IntOrString || t == ""
	case document.Int:
		return t == Integer || t == Number || t == IntOrString || t == ""
	case document.Float:
		return t == Number || t == ""
	case document.Bool:
		return t == Boolean || t == ""
	case document.Object:
		return t == Object || t == ""
	default:
		return t == List || t == ""
	}
}

// checkType checks a value's type and format, and reports whether the walk may go on into it.
func (w *walker) checkType(v *document.Node, s *shape) bool {
	want := s.Type
	fits := hasType(v, want)
	switch {
	case s.native && s.Format == FormatQuantity:
		fits = fits || v.Kind == document.Float
	case s.native && s.Format == FormatBytes:
		fits = fits || v.Kind == document.List && isByteList(v)
	case !s.native && s.format != nil && want != IntOrString:
		// The server's type check passes any list where a string has a format.
		want, fits = String, v.Kind == document.String || v.Kind == document.List
	}
	if want == IntOrString && v.Kind == document.String && (!s.native || s.Format == FormatQuantity) && isEndlessQuantity(v.Text) {
		w.unreadable = append(w.unreadable, NewFinding(CodeGoCannotRead, w.path.String(), w.path.position(), "%v", errEndlessQuantity))
	}
	if w.mode == reading && !s.native {
		return fits
	}
	if !fits {
		w.block(CodeWrongType, "must be %s, not %s%s", typeName(want), v.Kind, w.typeHint(v, want))
		return false
	}
	switch v.Kind {
	case document.String:
		if s.format != nil && (w.mode != reading || isReadingFormat(s.Format)) {
			if problem := s.format(v.Text); problem != "" {
				w.block(CodeFormat, "%s %s%s", w.show(v), problem, variableHint(v))
			}
		}
	case document.Int, document.Float:
		w.checkWidth(v, s)
	}
	return true
}

func isByteList(v *document.Node) bool {
	for i := range v.Children {
		if item := &v.Children[i]; item.Kind != document.Null && (item.Kind != document.Int || item.Int() < 0 || item.Int() > math.MaxUint8) {
			return false
		}
	}
	return true
}

func (w *walker) checkWidth(v *document.Node, s *shape) {
	is32 := s.Type == Integer && s.Format == "int32" || s.native && s.Type == IntOrString && s.Format != FormatQuantity
	if is32 && v.Int() != int64(int32(v.Int())) || s.Type == Number && s.Format == "float" && math.Abs(v.Float()) > math.MaxFloat32 {
		w.fail(CodeBounds, "%s does not fit in 32 bits", w.show(v))
	}
}

func (w *walker) typeHint(v *document.Node, want Type) string {
	switch {
	case v.Kind == document.String && variableHint(v) != "":
		return variableHint(v)
	case want == List:
		return "; start each item with a dash"
	case (want == String || want == IntOrString && v.Kind != document.Int) && v.Text != "":
		if w.secret {
			return "; put it in quotes"
		}
		return "; write " + strconv.Quote(v.Text) + ", in quotes"
	case v.Kind == document.String:
		if bare, err := document.FromJSON([]byte(v.Text)); err == nil && bare.Kind != document.Null && len(bare.Children) == 0 && hasType(&bare, want) {
			return "; take off the quotes"
		}
	}
	return ""
}

func variableHint(v *document.Node) string {
	if v.Kind == document.String && strings.Contains(v.Text, "${") {
		return "; it holds a ${variable}, which is checked as written: substitute it first, as an audit of a Flux repository does"
	}
	return ""
}
