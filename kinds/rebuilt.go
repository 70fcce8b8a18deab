package kinds

import (
	"slices"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// rebuilt gathers a container's stored children, copying only once one differs.
type rebuilt struct {
	from     *document.Node
	children []document.Node
}

// put takes what is stored for the child at place i: nil if it is pruned.
func (r *rebuilt) put(i int, stored *document.Node) {
	if r.children == nil {
		if i < len(r.from.Children) && stored == &r.from.Children[i] {
			return
		}
		r.children = append(make([]document.Node, 0, len(r.from.Children)+2), r.from.Children[:i]...)
	}
	if stored != nil {
		r.children = append(r.children, *stored)
	}
}

func (r *rebuilt) add(stored *document.Node) { r.put(len(r.from.Children), stored) }

// get returns a member that has been put or added.
func (r *rebuilt) get(key string) *document.Node {
	if r.children == nil {
		return r.from.Get(key)
	}
	if i := slices.IndexFunc(r.children, func(member document.Node) bool { return member.Key == key }); i >= 0 {
		return &r.children[i]
	}
	return nil
}

func (r *rebuilt) result() *document.Node {
	if r.children == nil {
		return r.from
	}
	out := *r.from
	out.Children = r.children
	return &out
}
