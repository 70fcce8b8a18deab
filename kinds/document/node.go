// Package document reads YAML and JSON as kubectl does, into trees whose
// values keep their line and column.
package document

import (
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Kind is the JSON type of a value.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Bool
	Int
	Float
	String
	Object
	List
	// Unknown stands for a value that cannot be read, such as an encrypted
	// one. Every check passes it.
	Unknown
)

// String names the kind as a message would.
func (k Kind) String() string {
	return [...]string{"null", "a boolean", "an integer", "a number", "a string", "an object", "a list", "an unknown value"}[k]
}

// Position is a place in a file, counted from 1. The zero value is no place.
type Position struct {
	Line, Column int32
}

// Node is one value. Aliases share their children, so a tree is copied, not
// changed in place.
type Node struct {
	Kind Kind
	// At is where the value starts, and KeyAt where its key does.
	At, KeyAt Position
	// Key names the value inside its parent object.
	Key string
	// Text is a string's value, or the spelling of another authored scalar.
	Text string
	// Children are an object's members or a list's items, in authored order.
	Children []Node

	bits uint64
}

// NewString returns a string value.
func NewString(s string) Node { return Node{Kind: String, Text: s} }

// NewInt returns an integer value.
func NewInt(i int64) Node { return Node{Kind: Int, bits: uint64(i)} }

// NewBool returns a boolean value.
func NewBool(b bool) Node {
	if b {
		return Node{Kind: Bool, bits: 1}
	}
	return Node{Kind: Bool}
}

// NewFloat returns a number. A whole one becomes an integer, because that is
// how it reaches the API server once kubectl has written it as JSON.
func NewFloat(f float64) Node {
	if f == math.Trunc(f) && math.Abs(f) < 1<<63 {
		return NewInt(wholeAsWritten(f))
	}
	return Node{Kind: Float, bits: math.Float64bits(f)}
}

// NewObject returns an object of the given members, each named with [Node.As].
func NewObject(members ...Node) Node { return Node{Kind: Object, Children: members} }

// NewList returns a list of the given items.
func NewList(items ...Node) Node { return Node{Kind: List, Children: items} }

// As returns the value under another key.
func (n Node) As(key string) Node {
	n.Key = key
	return n
}

// Bool returns a boolean's value.
func (n *Node) Bool() bool { return n.bits != 0 }

// Int returns an integer's value.
func (n *Node) Int() int64 { return int64(n.bits) }

// Float returns the value of a number or an integer.
func (n *Node) Float() float64 {
	if n.Kind == Int {
		return float64(n.Int())
	}
	return math.Float64frombits(n.bits)
}

// Get follows keys through objects. It returns nil where one is missing, and
// may be called on nil.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		if n == nil || n.Kind != Object {
			return nil
		}
		members := n.Children
		n = nil
		for i := range members {
			if members[i].Key == key {
				n = &members[i]
				break
			}
		}
	}
	return n
}

// GetString returns the string under keys, or "" where there is none.
func (n *Node) GetString(keys ...string) string {
	if found := n.Get(keys...); found != nil && found.Kind == String {
		return found.Text
	}
	return ""
}

// Items returns the items of the list under keys, or nil where there is none.
func (n *Node) Items(keys ...string) []Node {
	if found := n.Get(keys...); found != nil && found.Kind == List {
		return found.Children
	}
	return nil
}

// Members returns the members of the object under keys, or nil where there is none.
func (n *Node) Members(keys ...string) []Node {
	if found := n.Get(keys...); found != nil && found.Kind == Object {
		return found.Children
	}
	return nil
}

// IsTrue reports whether the value under keys is true.
func (n *Node) IsTrue(keys ...string) bool {
	found := n.Get(keys...)
	return found != nil && found.Kind == Bool && found.Bool()
}

// Rewrite returns a copy of the tree in which change has seen every value, children first.
func (n Node) Rewrite(change func(*Node)) Node {
	n.Children = slices.Clone(n.Children)
	for i, child := range n.Children {
		n.Children[i] = child.Rewrite(change)
	}
	change(&n)
	return n
}

// All returns every value of the tree with its path, parents first.
func (n *Node) All() iter.Seq2[string, *Node] {
	return func(yield func(string, *Node) bool) { n.visit("", yield) }
}

func (n *Node) visit(path string, yield func(string, *Node) bool) bool {
	if !yield(strings.TrimPrefix(path, "."), n) {
		return false
	}
	for i := range n.Children {
		step := "." + n.Children[i].Key
		if n.Kind == List {
			step = "[" + strconv.Itoa(i) + "]"
		}
		if !n.Children[i].visit(path+step, yield) {
			return false
		}
	}
	return true
}

// With returns a copy of an object in which member replaces the one with its
// key, or is added.
func (n Node) With(member Node) Node {
	n.Children = slices.Clone(n.Children)
	if old := n.Get(member.Key); old != nil {
		*old = member
	} else {
		n.Children = append(n.Children, member)
	}
	return n
}

// Update returns a copy of an object in which change has replaced the value
// under keys. It is given an empty object where there is none.
func (n Node) Update(keys []string, change func(Node) Node) Node {
	if len(keys) == 0 {
		return change(n).As(n.Key)
	}
	child := n.Get(keys[0])
	if child == nil || child.Kind == Null {
		child = new(NewObject().As(keys[0]))
	}
	if n.Kind != Object {
		return n
	}
	return n.With(child.Update(keys[1:], change))
}

// Set returns a copy of an object with a value under keys.
func (n Node) Set(value Node, keys ...string) Node {
	return n.Update(keys, func(Node) Node { return value })
}

// Without returns a copy of an object that lacks the given keys.
func (n Node) Without(keys ...string) Node {
	n.Children = slices.DeleteFunc(slices.Clone(n.Children), func(m Node) bool { return slices.Contains(keys, m.Key) })
	return n
}

// IsZero reports whether the value is null, false, 0, "" or empty.
func (n *Node) IsZero() bool {
	switch n.Kind {
	case String:
		return n.Text == ""
	case Unknown:
		return false
	default:
		return n.bits == 0 && len(n.Children) == 0
	}
}

// HasUnknown reports whether the value is or holds an [Unknown].
func (n *Node) HasUnknown() bool {
	for i := range n.Children {
		if n.Children[i].HasUnknown() {
			return true
		}
	}
	return n.Kind == Unknown
}

// Start is where a reader would look for the value: at a scalar itself, and
// at the key of an object or a list.
func (n *Node) Start() Position {
	if n.KeyAt.Line != 0 && (n.Kind == Object || n.Kind == List || n.Kind == Null) {
		return n.KeyAt
	}
	return n.At
}

// Index finds an object's members by key, in constant time however many it has.
type Index struct {
	object *Node
	byKey  map[string]*Node
}

// scanLimit is the size up to which scanning members beats hashing them.
const scanLimit = 16

// Index returns an index of an object's members.
func (n *Node) Index() Index {
	index := Index{object: n}
	if n != nil && n.Kind == Object && len(n.Children) > scanLimit {
		index.byKey = make(map[string]*Node, len(n.Children))
		for i := range n.Children {
			index.byKey[n.Children[i].Key] = &n.Children[i]
		}
	}
	return index
}

// Get returns the member with the given key, or nil.
func (x Index) Get(key string) *Node {
	if x.byKey != nil {
		return x.byKey[key]
	}
	return x.object.Get(key)
}
