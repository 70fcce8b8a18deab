package kinds

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// Entry is one object of a stream: a document, or an item of a List.
type Entry struct {
	Root document.Node
	// APIVersion and Kind are empty where Findings says why.
	APIVersion, Kind string
	// Path leads from the document to a List's item, as in items[2].
	Path string
	// Findings are the faults in the entry's text and identity, with paths from Root.
	Findings Findings
	// Envelope are warnings about the Lists around the entry, with paths from the document.
	Envelope Findings
}

const (
	// maxListDepth is how many Lists may hold another.
	maxListDepth = 8
	// maxRequestSize is the largest body that the API server reads.
	maxRequestSize = 3 << 20
)

// Open returns the objects of a document: itself or, if it is a List, its
// items. A List is a kind that the catalog lacks, ends in "List" and has items.
func (c *Catalog) Open(doc document.Document) []Entry {
	entry := Entry{Root: doc.Root, Findings: FindingsOf(doc.Faults)}
	if doc.Root.Kind == document.Null {
		return []Entry{entry}
	}
	entries := c.open(entry, 0, nil)
	for i := range entries {
		// JSON is never three times the size of the text that it came from.
		if e := &entries[i]; doc.Size > maxRequestSize/3 && len(e.Root.AppendJSON(nil)) > maxRequestSize {
			e.Findings = append(e.Findings, NewFinding(CodeTooLarge, "", e.Root.At, "the object is larger than the %d MiB that the API server reads", maxRequestSize>>20))
		}
	}
	return entries
}

func (c *Catalog) open(entry Entry, depth int, out []Entry) []Entry {
	entry.readIdentity()
	if !c.isList(&entry) {
		return append(out, entry)
	}
	items := entry.Root.Get("items")
	problems, warnings := checkEnvelope(&entry, depth)
	if len(problems) > 0 {
		return append(out, Entry{Root: entry.Root, Path: entry.Path, Findings: append(entry.Findings, problems...), Envelope: entry.Envelope})
	}
	// A fault in the text belongs to the item that has it.
	byItem := map[string]Findings{}
	for _, finding := range entry.Findings {
		item, rest, _ := strings.Cut(finding.Path, "]")
		if strings.HasPrefix(item, "items[") {
			finding.Path = strings.TrimPrefix(rest, ".")
			byItem[item+"]"] = append(byItem[item+"]"], finding)
		} else {
			warnings = append(warnings, finding)
		}
	}
	for i := range warnings {
		warnings[i].Path = joinPath(entry.Path, warnings[i].Path)
	}
	envelope := slices.Concat(entry.Envelope, warnings)
	if items == nil {
		return out
	}
	for i, item := range items.Children {
		path := fmt.Sprintf("items[%d]", i)
		inner := Entry{Root: item, Path: joinPath(entry.Path, path), Findings: byItem[path], Envelope: envelope}
		if kind := strings.TrimSuffix(entry.Kind, "List"); kind != "" && item.Kind == document.Object {
			inner.inherit(entry.APIVersion, kind)
		}
		out = c.open(inner, depth+1, out)
	}
	return out
}

func (c *Catalog) isList(entry *Entry) bool {
	item, ok := strings.CutSuffix(entry.Kind, "List")
	if !ok || c.Find(entry.APIVersion, entry.Kind) != nil {
		return false
	}
	return foldedKey(&entry.Root, "items") != nil || item == "" && entry.APIVersion == "v1" || c.Find(entry.APIVersion, item) != nil
}

// foldedKey returns the member with a key in any letter case, or nil.
func foldedKey(object *document.Node, key string) *document.Node {
	if exact := object.Get(key); exact != nil {
		return exact
	}
	for i := range object.Children {
		if strings.EqualFold(object.Children[i].Key, key) {
			return &object.Children[i]
		}
	}
	return nil
}

func checkEnvelope(list *Entry, depth int) (problems, warnings Findings) {
	warn := func(path, format string, args ...any) {
		finding := FindingAt(&list.Root, path, CodeListEnvelope, format, args...)
		finding.Severity = Warning
		warnings = append(warnings, finding)
	}
	if depth > maxListDepth {
		problems = append(problems, NewFinding(CodeTooDeep, "", list.Root.At, "a List may be inside at most %d others", maxListDepth))
	}
	for _, member := range list.Root.Children {
		switch near := nearest(member.Key, []string{"apiVersion", "kind", "metadata", "items"}); {
		case member.Key == "items" && member.Kind != document.List && member.Kind != document.Null:
			problems = append(problems, NewFinding(CodeWrongType, "items", member.Start(), "must be a list, not %s", member.Kind))
		case near == member.Key:
		case strings.EqualFold(near, member.Key):
			problems = append(problems, NewFinding(CodeLetterCase, member.Key, member.KeyAt, letterCaseMessage, member.Key, near))
		case list.Root.Get("items") == nil:
			problems = append(problems, NewFinding(CodeUnknownField, member.Key, member.KeyAt, "unknown field %q%s", member.Key, didYouMean(near)))
		default:
			warn(member.Key, "a List has no field %q, so it reaches no object", member.Key)
		}
	}
	for _, key := range []string{"labels", "annotations"} {
		if v := list.Root.Get("metadata", key); v != nil && !v.IsZero() {
			warn("metadata."+key, "a List's %s reach none of its items; put them on each item", key)
		}
	}
	return problems, warnings
}

// inherit gives an item of a typed list the identity that the API server leaves out of it.
func (e *Entry) inherit(apiVersion, kind string) {
	for _, want := range []document.Node{document.NewString(apiVersion).As("apiVersion"), document.NewString(kind).As("kind")} {
		if have := e.Root.Get(want.Key); have == nil || have.IsZero() {
			e.Root = e.Root.With(want)
		} else if have.Text != want.Text {
			e.Findings = append(e.Findings, NewFinding(CodeWrongKind, want.Key, have.Start(), "must be %q, as in the list that holds the item", want.Text))
		}
	}
}

func (e *Entry) readIdentity() {
	if e.Root.Kind != document.Object {
		e.Findings = append(e.Findings, NewFinding(CodeNotAnObject, "", e.Root.At, "must be a Kubernetes object, not %s", e.Root.Kind))
		return
	}
	e.APIVersion, e.Kind = e.identityField("apiVersion"), e.identityField("kind")
}

func (e *Entry) identityField(key string) string {
	refuse := func(code Code, path string, at document.Position, format string, args ...any) {
		e.Findings = append(e.Findings, NewFinding(code, path, at, format, args...))
	}
	switch v := foldedKey(&e.Root, key); {
	case v == nil:
		refuse(CodeRequired, key, e.Root.At, "missing required field %q", key)
	case v.Key != key:
		refuse(CodeLetterCase, v.Key, v.KeyAt, letterCaseMessage, v.Key, key)
	case v.Kind != document.String || v.Text == "":
		refuse(CodeWrongType, key, v.Start(), "must be a string that is not empty")
	default:
		return v.Text
	}
	return ""
}
