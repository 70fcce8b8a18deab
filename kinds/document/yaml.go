package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"
)

func parseYAML(c Chunk) []Document {
	var docs []Document
	decoder := yaml.NewDecoder(bytes.NewReader(c.Text))
	for {
		var parsed yaml.Node
		if err := decoder.Decode(&parsed); errors.Is(err, io.EOF) {
			return docs
		} else if err != nil {
			return append(docs, Document{Faults: []Fault{syntaxFault(c, err)}})
		}
		docs = appendYAML(docs, parsed.Content[0], c.Line-1, c.limit)
	}
}

var yamlReaders = sync.Pool{New: func() any { return new(yamlReader) }}

// appendYAML adds the document of one of the library's trees, unless it is empty.
func appendYAML(docs []Document, top *yaml.Node, lineOffset, limit int) []Document {
	r := yamlReaders.Get().(*yamlReader)
	defer yamlReaders.Put(r)
	*r = yamlReader{builder: builder{path: r.path[:0]}, lineOffset: lineOffset, limit: limit}
	if root := r.read(top); root.Kind != Null || len(r.faults) > 0 {
		docs = append(docs, r.document(root, r.size))
	}
	return docs
}

func syntaxFault(c Chunk, err error) Fault {
	fault := Fault{Code: Syntax, At: Position{int32(c.Line), 1}, Message: "invalid YAML: " + err.Error()}
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return fault
	}
	mark := load.Mark
	if mark.Line == 0 { // a fault in the encoding has an offset alone
		before := c.Text[:min(mark.Index, len(c.Text))]
		mark.Line, mark.Column = 1+bytes.Count(before, []byte("\n")), len(before)-bytes.LastIndexByte(before, '\n')
	}
	fault.At = Position{int32(c.Line - 1 + mark.Line), int32(max(mark.Column, 1))}
	fault.Message = "invalid YAML: " + load.Message
	switch {
	case strings.Contains(load.Message, "max depth"):
		var b builder
		b.withinDepth(MaxDepth+1, fault.At)
		return b.faults[0]
	case strings.Contains(load.Message, "unknown anchor"): // the name may be a password that starts with *
		fault.Message = "invalid YAML: an alias names no anchor; quote a value that starts with *"
	case load.Stage == yaml.ReaderStage:
		fault.Message += "; the file must be text in UTF-8, or in UTF-16 with a byte-order mark"
	default:
		fault.Message += likelyCause(c, int(fault.At.Line))
	}
	return fault
}

// likelyCause returns the end of a message about a line that cannot be read.
func likelyCause(c Chunk, line int) string {
	has := func(line int, mark string) bool { return bytes.Contains(c.lineText(line), []byte(mark)) }
	switch {
	case has(line, "\t"):
		return "; the line has a tab, and YAML indents with spaces"
	case has(line, "{{"):
		return "; the line looks like a template that is yet to be rendered"
	case has(line, "```"):
		return "; take off the Markdown fence"
	}
	// A key without its space is noticed only on the next line.
	for _, near := range []int{line, line - 1} {
		if has(near, "\u00a0") {
			return fmt.Sprintf("; line %d has a no-break space, where YAML needs a plain one", near)
		}
	}
	return ""
}

// yamlReader turns the YAML library's tree into ours, with the meanings that
// sigs.k8s.io/yaml gives to scalars, aliases and merge keys.
type yamlReader struct {
	builder
	lineOffset  int
	size, limit int
	// deepest is the greatest depth reached inside the anchor being read.
	deepest int
	anchors map[*yaml.Node]anchored
}

// anchored is an anchor's value, read once however many aliases name it.
type anchored struct {
	value        Node
	size, height int
}

func (r *yamlReader) position(n *yaml.Node) Position {
	return Position{int32(n.Line + r.lineOffset), int32(n.Column)}
}

func (r *yamlReader) read(n *yaml.Node) Node {
	if n.Anchor == "" {
		return r.readUnanchored(n)
	}
	size, deepest := r.size, r.deepest
	r.deepest = len(r.path)
	value := r.readUnanchored(n)
	if r.anchors == nil {
		r.anchors = map[*yaml.Node]anchored{}
	}
	r.anchors[n] = anchored{value, r.size - size, r.deepest - len(r.path)}
	r.deepest = max(r.deepest, deepest)
	return value
}

func (r *yamlReader) readUnanchored(n *yaml.Node) (value Node) {
	at := r.position(n)
	r.size += len(n.Value) + 2
	switch n.Kind {
	case yaml.AliasNode:
		value = r.alias(n)
	case yaml.ScalarNode:
		value = r.scalar(n)
		if value.Kind == Float {
			if math.IsNaN(value.Float()) || math.IsInf(value.Float(), 0) {
				r.refuse(Syntax, at, "JSON has no NaN or infinity; quote the value if it is text")
			}
			value = NewFloat(value.Float())
		}
		if value.Kind != String {
			value.Text = n.Value
		}
	case yaml.SequenceNode:
		if r.descend(1, at) {
			value = r.list(n)
		}
	default:
		if r.descend(1, at) {
			value = r.object(n)
		}
	}
	value.At = at
	return value
}

func (r *yamlReader) descend(height int, at Position) bool {
	r.deepest = max(r.deepest, len(r.path)+height)
	return r.withinDepth(height, at)
}

func (r *yamlReader) alias(n *yaml.Node) Node {
	at := r.position(n)
	anchor, ok := r.anchors[n.Alias]
	switch {
	case !ok && n.Alias.Kind == yaml.ScalarNode: // the anchor is on a key
		return r.read(n.Alias)
	case !ok:
		r.refuse(Syntax, at, "the alias *%s is inside its own anchor", n.Value)
	}
	if r.size += anchor.size; r.size > r.limit {
		r.refuse(TooLarge, at, "the document's aliases expand past the limit of %d MiB", r.limit>>20)
	}
	r.descend(anchor.height, at)
	return anchor.value
}

func (r *yamlReader) scalar(n *yaml.Node) Node {
	switch {
	case n.Style&yaml.TaggedStyle != 0:
		value, err := taggedScalar(n.ShortTag(), n.Value)
		if err != nil {
			r.refuse(Syntax, r.position(n), "%v", err)
		}
		return value
	case n.Style != 0:
		return NewString(n.Value)
	default:
		return plainScalar(n.Value)
	}
}

func (r *yamlReader) list(n *yaml.Node) Node {
	items := make([]Node, len(n.Content))
	for i, item := range n.Content {
		r.enter(pathStep{index: i})
		items[i] = r.read(item)
		r.leave()
	}
	return Node{Kind: List, Children: items}
}

func (r *yamlReader) object(n *yaml.Node) Node {
	m := members{list: make([]Node, 0, len(n.Content)/2)}
	for i := 0; i+1 < len(n.Content) && !r.refused; i += 2 {
		keyNode, valueNode := n.Content[i], n.Content[i+1]
		if keyNode.Kind == yaml.ScalarNode && keyNode.Value == "<<" && (keyNode.Style == 0 || keyNode.Tag == "!!merge") {
			r.merge(&m, valueNode)
			continue
		}
		key := r.key(keyNode)
		r.enter(pathStep{key: key, index: -1})
		member := r.read(valueNode)
		member.Key, member.KeyAt = key, r.position(keyNode)
		r.addWritten(&m, member)
		r.leave()
	}
	return NewObject(m.list...)
}

func (r *yamlReader) key(n *yaml.Node) string {
	at := r.position(n)
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if r.size += len(n.Value) + 2; r.size > r.limit && at != r.position(n) {
		r.refuse(TooLarge, at, "the document's aliases expand past the limit of %d MiB", r.limit>>20)
	}
	if n.Kind != yaml.ScalarNode {
		r.refuse(Syntax, at, "a key must be text, not an object or a list; quote a value that starts with {{, or render the template first")
		return ""
	}
	key, ok := keyText(r.scalar(n))
	if !ok {
		r.refuse(Syntax, at, "a key must not be null; quote it if it is text")
	}
	return key
}

// merge applies a << key. As in kubectl, it overrides the keys written above
// it, and of several merged objects the first wins.
func (r *yamlReader) merge(m *members, n *yaml.Node) {
	sources := []Node{r.read(n)}
	if n.Kind == yaml.SequenceNode {
		sources = sources[0].Children
	}
	if m.written == nil {
		m.written = make(map[string]bool, len(m.list))
		for _, member := range m.list {
			m.written[member.Key] = true
		}
	}
	for _, source := range slices.Backward(sources) {
		if source.Kind != Object {
			r.refuse(Syntax, r.position(n), "the merge key << takes an object or a list of objects")
		}
		if r.refused {
			return
		}
		for _, member := range source.Children {
			m.set(member)
		}
	}
}
