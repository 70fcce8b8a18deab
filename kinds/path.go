package kinds

import (
	"strconv"
	"strings"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// step is one element of the path to a value.
type step struct {
	key string
	// index is a list item's place, or one of the two constants.
	index int
	// at is zero for a value that nobody wrote, such as a default.
	at document.Position
}

const (
	fieldStep = -1
	keyStep   = -2
)

// path is spelt out only when a finding needs it. Its first step is the root.
type path []step

func (p path) String() string {
	var out strings.Builder
	for _, s := range p {
		switch {
		case s.index >= 0:
			out.WriteString("[" + strconv.Itoa(s.index) + "]")
		case s.index == keyStep:
			out.WriteString("[" + s.key + "]")
		case out.Len() > 0:
			out.WriteString("." + s.key)
		default:
			out.WriteString(s.key)
		}
	}
	return out.String()
}

// position is where the value, or else its nearest authored ancestor, starts.
func (p path) position() document.Position {
	for i := len(p) - 1; i >= 0; i-- {
		if p[i].at.Line != 0 {
			return p[i].at
		}
	}
	return document.Position{}
}

// follow returns the value at this path in another tree, or nil.
func (p path) follow(v *document.Node) *document.Node {
	for _, s := range p[1:] {
		switch {
		case s.index < 0:
			v = v.Get(s.key)
		case v == nil || s.index >= len(v.Children):
			return nil
		default:
			v = &v.Children[s.index]
		}
	}
	return v
}

func joinPath(parent, child string) string {
	if parent == "" || child == "" || child[0] == '[' {
		return parent + child
	}
	return parent + "." + child
}

// cutPath returns what follows parent in a path that starts with it.
func cutPath(whole, parent string) (string, bool) {
	rest, ok := strings.CutPrefix(whole, parent)
	if !ok || parent != "" && rest != "" && rest[0] != '.' && rest[0] != '[' {
		return "", false
	}
	return strings.TrimPrefix(rest, "."), true
}

// Locate follows a finding's path from root as far as the tree goes. It
// returns the last value reached and the part of the path beyond it.
func Locate(root *document.Node, path string) (_ *document.Node, rest string) {
	trail, rest := Trail(root, path)
	return trail[len(trail)-1], rest
}

// Trail is [Locate] with every value on the way, root first.
func Trail(root *document.Node, path string) (trail []*document.Node, rest string) {
	for trail = append(trail, root); path != ""; trail, path = append(trail, root), rest {
		if root, rest = firstStep(root, path); root == nil {
			break
		}
	}
	return trail, path
}

// firstStep tries the keys that are there, since a key may hold dots and brackets.
func firstStep(n *document.Node, path string) (child *document.Node, rest string) {
	if n.Kind == document.List {
		digits, rest, _ := strings.Cut(strings.TrimPrefix(path, "["), "]")
		if i, err := strconv.Atoi(digits); err == nil && i >= 0 && i < len(n.Children) {
			return &n.Children[i], strings.TrimPrefix(rest, ".")
		}
		return nil, ""
	}
	for i := range n.Children {
		spelt := n.Children[i].Key
		if path[0] == '[' {
			spelt = "[" + spelt + "]"
		}
		if after, ok := cutPath(path, spelt); ok && spelt != "" && (child == nil || len(after) < len(rest)) {
			child, rest = &n.Children[i], after
		}
	}
	return child, rest
}

// positionOf is where the value at a path, or else its nearest authored ancestor, starts.
func positionOf(root *document.Node, path string) document.Position {
	at := root.Start()
	for path != "" {
		if root, path = firstStep(root, path); root == nil {
			break
		}
		if start := root.Start(); start.Line != 0 {
			at = start
		}
	}
	return at
}
