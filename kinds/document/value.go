package document

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Value returns the tree as unstructured objects hold one: map[string]any,
// []any, string, int64, float64, bool or nil.
func (n *Node) Value() any {
	switch n.Kind {
	case Bool:
		return n.Bool()
	case Int:
		return n.Int()
	case Float:
		return n.Float()
	case String:
		return n.Text
	case Object:
		members := make(map[string]any, len(n.Children))
		for i := range n.Children {
			members[n.Children[i].Key] = n.Children[i].Value()
		}
		return members
	case List:
		items := make([]any, len(n.Children))
		for i := range n.Children {
			items[i] = n.Children[i].Value()
		}
		return items
	default:
		return nil
	}
}

// FromValue returns the tree that a Go value marshals to, without positions.
// A panic in the value's own marshalling becomes an error.
func FromValue(value any) (_ Node, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("marshalling %T panicked: %v", value, cause)
		}
	}()
	data, err := json.Marshal(value)
	if err != nil {
		return Node{}, err
	}
	return FromJSON(data)
}

// Sorted returns a copy of the tree with every object's keys in order.
func (n Node) Sorted() Node {
	n.Children = slices.Clone(n.Children)
	for i, child := range n.Children {
		n.Children[i] = child.Sorted()
	}
	if n.Kind == Object {
		slices.SortFunc(n.Children, func(a, b Node) int { return strings.Compare(a.Key, b.Key) })
	}
	return n
}

// AppendJSON appends the tree as compact JSON. An [Unknown] is written as null.
func (n *Node) AppendJSON(out []byte) []byte {
	switch n.Kind {
	case Bool:
		return strconv.AppendBool(out, n.Bool())
	case Int:
		return strconv.AppendInt(out, n.Int(), 10)
	case Float:
		text, _ := json.Marshal(n.Float()) // fails only on NaN and infinity, which no tree holds
		return append(out, text...)
	case String:
		return appendString(out, n.Text)
	case Object:
		return append(n.appendChildren(append(out, '{')), '}')
	case List:
		return append(n.appendChildren(append(out, '[')), ']')
	default:
		return append(out, "null"...)
	}
}

func (n *Node) appendChildren(out []byte) []byte {
	for i := range n.Children {
		if i > 0 {
			out = append(out, ',')
		}
		if n.Kind == Object {
			out = append(appendString(out, n.Children[i].Key), ':')
		}
		out = n.Children[i].AppendJSON(out)
	}
	return out
}

// JSON returns the tree as compact JSON.
func (n *Node) JSON() string { return string(n.AppendJSON(nil)) }

func appendString(out []byte, s string) []byte {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c == '"' || c == '\\' || c >= utf8.RuneSelf {
			text, _ := json.Marshal(s) // a string always marshals
			return append(out, text...)
		}
	}
	return append(append(append(out, '"'), s...), '"')
}

// Equal reports whether two trees hold the same value, whatever the order of their keys.
func Equal(a, b *Node) bool {
	if a.Kind != b.Kind || a.bits != b.bits || len(a.Children) != len(b.Children) || a.Kind == String && a.Text != b.Text {
		return false
	}
	members := b.Index()
	for i := range a.Children {
		other := &b.Children[i]
		if a.Kind == Object {
			other = members.Get(a.Children[i].Key)
		}
		if other == nil || !Equal(&a.Children[i], other) {
			return false
		}
	}
	return true
}
