package kinds

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/kindsmith/kindsmith/kinds/document"
)

const letterCaseMessage = "field %q has the wrong letter case; write %q"

func (w *walker) unknownField(v *document.Node, parent *shape) {
	w.enter(v.Key, fieldStep, v.KeyAt)
	defer w.leave()
	near := nearest(v.Key, parent.fieldNames())
	switch {
	case parent.Type == List:
		w.fail(CodeUnknownField, "unknown field %q; if it starts an item of the list, put a dash before it", v.Key)
	case near != "" && strings.EqualFold(near, v.Key):
		w.fail(CodeLetterCase, letterCaseMessage, v.Key, near)
	case near != "":
		w.fail(CodeUnknownField, "unknown field %q%s", v.Key, didYouMean(near))
	default:
		w.fail(CodeUnknownField, "unknown field %q%s", v.Key, w.indentationHint(v.Key, parent))
	}
}

// indentationHint looks for the key one level up and one level down.
func (w *walker) indentationHint(key string, parent *shape) string {
	if above := len(w.parents) - 2; above >= 0 && w.parents[above].byName[key] != nil {
		return "; it belongs one level up"
	}
	var homes []string
	for _, field := range parent.fields {
		if field.shape.Field(key) != nil && field.Name != "status" {
			homes = append(homes, field.Name)
		}
	}
	if len(homes) == 1 {
		return fmt.Sprintf("; it belongs under %q", homes[0])
	}
	return ""
}

// Suggest returns the end of a message that offers the name that text most
// likely misspells, or "" if none is near.
func Suggest(text string, names []string) string { return didYouMean(nearest(text, names)) }

func didYouMean(name string) string {
	if name == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", name)
}

// nearest returns the name that text most likely misspells, or "".
func nearest(text string, names []string) string {
	const longest = 100
	if len(text) > longest || text == "" {
		return ""
	}
	best, bestDistance := "", min(1+len(text)/4, 3)+1
	for _, name := range names {
		if d := levenshtein.ComputeDistance(strings.ToLower(text), strings.ToLower(name)); d < bestDistance && d < len(name) {
			best, bestDistance = name, d
		}
	}
	return best
}
