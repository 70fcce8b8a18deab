package app

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
)

// Origin is the authored element that something comes from.
type Origin struct {
	File string
	At   document.Position
	// Component and Policy are names, and Trait is a type.
	Application, Component, Trait, Policy string
	// Rules are those that have lowered the element since, in order.
	Rules []string

	authored *document.Node
}

// String names the element and its place.
func (o Origin) String() string {
	element := o.element()
	if element == "" {
		element = fmt.Sprintf("application %q", o.Application)
	}
	return fmt.Sprintf("%s at %s:%d", element, o.File, o.At.Line)
}

func (o Origin) element() string {
	switch {
	case o.Trait != "":
		return fmt.Sprintf("trait %s of component %q", o.Trait, o.Component)
	case o.Component != "":
		return fmt.Sprintf("component %q", o.Component)
	case o.Policy != "":
		return fmt.Sprintf("policy %q", o.Policy)
	}
	return ""
}

// at narrows an origin to an element, unless a rule wrote that and it has no place.
func (o Origin) at(element *document.Node) *Origin {
	if element.At.Line > 0 {
		o.At, o.authored = element.At, element
	}
	return &o
}

func (o Origin) through(d *Definition) *Origin {
	o.Rules = append(slices.Clip(o.Rules), d.String())
	return &o
}

// locate finds the authored value that most likely became the one at a path of
// a tree that a rule made: one that is equal to it, under the most of the same keys.
func (o *Origin) locate(root *document.Node, path string) document.Position {
	if root == nil || o.authored == nil {
		return o.At
	}
	trail, _ := kinds.Trail(root, path)
	for end := len(trail); end > 1; end-- {
		best, bestScore := o.At, 1
		var visit func(candidate []*document.Node)
		visit = func(candidate []*document.Node) {
			last := candidate[len(candidate)-1]
			if score := likeness(trail[:end], candidate); score > bestScore {
				best, bestScore = last.Start(), score
			}
			for i := range last.Children {
				visit(append(candidate, &last.Children[i]))
			}
		}
		if visit([]*document.Node{o.authored}); bestScore > 1 {
			return best
		}
	}
	return o.At
}

// likeness scores two trails by their last values, and by the keys that they end in.
func likeness(made, authored []*document.Node) (score int) {
	a, b := made[len(made)-1], authored[len(authored)-1]
	switch {
	case !document.Equal(a, b):
		if len(a.Children) == 0 && a.Kind == b.Kind {
			return 0
		}
	case a.Kind == document.Bool || a.IsZero():
		score = 1
	default:
		score = 4
	}
	// Of two items of a list, it is the one of the same name.
	if name := made[len(made)-2].GetString("name"); score > 0 && name != "" && len(authored) > 1 && name == authored[len(authored)-2].GetString("name") {
		score++
	}
	for i := 1; i < min(len(made), len(authored)); i++ {
		// A probe is authored under liveness, and emitted as livenessProbe.
		madeKey, authoredKey := made[len(made)-i].Key, authored[len(authored)-i].Key
		if madeKey != authoredKey && (authoredKey == "" || !strings.HasPrefix(madeKey, authoredKey)) {
			break
		}
		if madeKey != "" {
			score += 2
		}
	}
	return score
}

// unplaced returns a copy of a tree from another file without its positions, which would mean nothing in this one.
func unplaced(tree document.Node) document.Node {
	return tree.Rewrite(func(n *document.Node) { n.At, n.KeyAt = document.Position{}, document.Position{} })
}
