package document

import (
	"bytes"
	"fmt"
	"iter"
	"strconv"
	"strings"
)

// The limits on one document.
const (
	// MaxSize is the most bytes that a document may have, as written and with
	// its aliases expanded.
	MaxSize = 8 << 20
	// MaxDepth is the deepest nesting that a document may have.
	MaxDepth = 200
)

// FaultCode classes a [Fault].
type FaultCode string

// The classes of fault.
const (
	Syntax       FaultCode = "syntax"
	DuplicateKey FaultCode = "duplicate-key"
	TooLarge     FaultCode = "too-large"
	TooDeep      FaultCode = "too-deep"
)

// Fault is something wrong with a document's text, whatever it describes.
type Fault struct {
	Code    FaultCode
	Path    string
	At      Position
	Message string
}

// Document is one document of a stream.
type Document struct {
	// Root is null when a fault kept the document from being read.
	Root   Node
	Faults []Fault
	// Size is about how many bytes the document has with its aliases expanded.
	Size int
}

// All returns the documents of a stream held in memory, empty ones left out.
func All(data []byte) iter.Seq[Document] {
	return func(yield func(Document) bool) {
		for chunk := range Split(data, MaxSize) {
			for _, doc := range chunk.Parse() {
				if !yield(doc) {
					return
				}
			}
		}
	}
}

// Parse reads the documents of a chunk: almost always one, and none if it is empty.
func (c Chunk) Parse() []Document {
	if c.fault != nil {
		return []Document{{Faults: []Fault{*c.fault}}}
	}
	// Text that starts with a brace is JSON or else YAML in flow style.
	if startsWithBrace(c.Text) {
		if docs, ok := parseJSON(c); ok {
			return docs
		}
	}
	return parseYAML(c)
}

func startsWithBrace(text []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(text, " \t\r\n"), []byte("{"))
}

// builder holds what the YAML and JSON readers share: the path to the value
// in hand, the faults so far and the rule for repeated keys.
type builder struct {
	path   []pathStep
	faults []Fault
	// refused is set by a fault after which the tree is of no use.
	refused bool
}

type pathStep struct {
	key   string
	index int // -1 for an object's member
}

func (b *builder) enter(step pathStep) { b.path = append(b.path, step) }
func (b *builder) leave()              { b.path = b.path[:len(b.path)-1] }

func (b *builder) fault(code FaultCode, at Position, format string, args ...any) {
	var path strings.Builder
	for i, step := range b.path {
		switch {
		case code == TooDeep: // two hundred steps help nobody
		case step.index >= 0:
			path.WriteString("[" + strconv.Itoa(step.index) + "]")
		case i > 0:
			path.WriteString("." + step.key)
		default:
			path.WriteString(step.key)
		}
	}
	b.faults = append(b.faults, Fault{Code: code, Path: path.String(), At: at, Message: fmt.Sprintf(format, args...)})
}

func (b *builder) refuse(code FaultCode, at Position, format string, args ...any) {
	if !b.refused {
		b.fault(code, at, format, args...)
		b.refused = true
	}
}

// withinDepth refuses the document if a value of the given height, placed at
// the current path, nests too deep.
func (b *builder) withinDepth(height int, at Position) bool {
	if len(b.path)+height > MaxDepth {
		b.refuse(TooDeep, at, tooDeepMessage, MaxDepth)
	}
	return !b.refused
}

const tooDeepMessage = "the document is nested deeper than the limit of %d levels"

func (b *builder) document(root Node, size int) Document {
	if b.refused {
		root = Node{}
	}
	return Document{Root: root, Faults: b.faults, Size: size}
}

// members collects an object's members; a later one replaces an earlier.
type members struct {
	list  []Node
	byKey map[string]int
	// written has the keys spelt out in an object that also merges others.
	written map[string]bool
}

// set adds a member and returns where the one that it replaces was, if any.
func (m *members) set(member Node) (earlier Position, replaced bool) {
	if i := m.find(member.Key); i >= 0 {
		earlier = m.list[i].KeyAt
		m.list[i] = member
		return earlier, true
	}
	if m.byKey != nil {
		m.byKey[member.Key] = len(m.list)
	}
	m.list = append(m.list, member)
	return earlier, false
}

func (m *members) find(key string) int {
	if len(m.list) <= scanLimit {
		for i := range m.list {
			if m.list[i].Key == key {
				return i
			}
		}
		return -1
	}
	if m.byKey == nil {
		m.byKey = make(map[string]int, cap(m.list))
		for i := range m.list {
			m.byKey[m.list[i].Key] = i
		}
	}
	if i, ok := m.byKey[key]; ok {
		return i
	}
	return -1
}

// addWritten adds a member that the object spells out. It may override a
// merged one, but not another that is spelt out.
func (b *builder) addWritten(m *members, member Node) {
	earlier, repeated := m.set(member)
	if m.written != nil {
		repeated = m.written[member.Key]
		m.written[member.Key] = true
	}
	if repeated {
		b.fault(DuplicateKey, member.KeyAt, "duplicate key %q; it is also on line %d", member.Key, earlier.Line)
	}
}
