package kinds

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// addFieldErrors records what one of Kubernetes' own validators found in v,
// the value in hand. The errors' paths start at v.
func (w *walker) addFieldErrors(v *document.Node, errs field.ErrorList) {
	// Finding a place takes a scan of its neighbours, so past this many errors each is put at v.
	const mostPlaced = 1000
	for i, err := range errs {
		path := strings.TrimPrefix(err.Field, "<nil>")
		if i >= mostPlaced && !w.metUnknown {
			code, message := w.describeFieldError(err)
			w.findings = append(w.findings, NewFinding(code, joinPath(w.path.String(), path), w.path.position(), "%s", message))
			continue
		}
		found, rest := Locate(v, path)
		at := cmp.Or(positionOf(v, path), w.path.position())
		if member := memberWith(found, err.BadValue); member != nil && rest == "" {
			// For labels and the like, upstream names the map and not the entry.
			found, path, at = member, path+"["+member.Key+"]", cmp.Or(member.Start(), at)
		}
		if found.Kind == document.Unknown || rest == "" && found.HasUnknown() {
			continue
		}
		code, message := w.describeFieldError(err)
		w.findings = append(w.findings, NewFinding(code, joinPath(w.path.String(), path), at, "%s%s", message, variableHint(found)))
	}
}

func memberWith(object *document.Node, bad any) *document.Node {
	text, ok := bad.(string)
	if !ok || object.Kind != document.Object {
		return nil
	}
	if member := object.Get(text); member != nil {
		return member
	}
	for i := range object.Children {
		if member := &object.Children[i]; member.Kind == document.String && member.Text == text {
			return member
		}
	}
	return nil
}

func (w *walker) describeFieldError(err *field.Error) (Code, string) {
	detail := withoutRegexp(err.Detail)
	value := w.showGoValue(err.BadValue)
	switch err.Type {
	case field.ErrorTypeRequired:
		return CodeRequired, cmp.Or(detail, "a value is required")
	case field.ErrorTypeForbidden:
		return CodeForbidden, cmp.Or(detail, "must not be set")
	case field.ErrorTypeDuplicate:
		return CodeDuplicateItem, strings.TrimSuffix(value+" is repeated: "+detail, ": ")
	case field.ErrorTypeNotSupported:
		return CodeEnum, fmt.Sprintf("%s is not one of %s", value, strings.TrimPrefix(detail, "supported values: "))
	case field.ErrorTypeNotFound:
		return CodeInvalidValue, strings.TrimSuffix(value+" is not found: "+detail, ": ")
	case field.ErrorTypeTooLong, field.ErrorTypeTooMany:
		return CodeBounds, detail
	default:
		if err.BadValue == nil {
			return CodeInvalidValue, detail
		}
		return CodeInvalidValue, fmt.Sprintf("%s is invalid: %s", value, detail)
	}
}

// showGoValue spells a scalar, and only names anything larger.
func (w *walker) showGoValue(value any) string {
	v, err := document.FromValue(value)
	if err != nil || v.Kind == document.Object || v.Kind == document.List || value == nil {
		return "the value"
	}
	return w.show(&v)
}
