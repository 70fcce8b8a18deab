package manifest

import (
	"errors"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
)

// CheckJSONSchema returns where a tree breaks a schema. Unknown values pass, and no message repeats a text of the tree's.
func CheckJSONSchema(schema *jsonschema.Schema, root *document.Node) (findings kinds.Findings) {
	var add func(*jsonschema.ValidationError)
	add = func(e *jsonschema.ValidationError) {
		path, value := follow(root, e.InstanceLocation)
		say := func(path, text string) {
			findings = append(findings, kinds.FindingAt(root, strings.TrimPrefix(path, "."), kinds.CodeInvalidValue, "%s", text))
		}
		switch cause := e.ErrorKind.(type) {
		case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
			for _, inner := range e.Causes {
				add(inner)
			}
		case *kind.AdditionalProperties:
			for _, key := range cause.Properties {
				say(path+"."+key, "unknown field "+strconv.Quote(key))
			}
		case *kind.Required:
			for _, key := range cause.Missing {
				say(path+"."+key, "missing required field "+strconv.Quote(key))
			}
		case *kind.Pattern:
			say(path, "does not match "+cause.Want)
		case *kind.Format:
			say(path, "is not in the format "+cause.Want)
		default:
			if !value.HasUnknown() {
				say(path, cause.LocalizedString(message.NewPrinter(language.English)))
			}
		}
	}
	if failure, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(root.Value())); ok {
		add(failure)
	}
	return findings.Sorted()
}

// follow turns the steps of a JSON pointer into a path, and finds the value there.
func follow(n *document.Node, steps []string) (path string, _ *document.Node) {
	for _, step := range steps {
		if i, err := strconv.Atoi(step); n.Kind == document.List && err == nil {
			path, n = path+"["+step+"]", &n.Children[i]
		} else {
			path, n = path+"."+step, n.Get(step)
		}
	}
	return path, n
}
