package kustom

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/tree"
)

// patch is an item of a kustomization's patches: a file or an inline text.
type patch struct {
	target *document.Node
	path   string
	file   *tree.File
	text   string
	// locate returns where a key of the item was authored.
	locate func(key string) tree.Place
}

func (p *plan) addPatch(f *folder, item *document.Node, locate func(string) tree.Place) {
	added := &patch{target: item.Get("target"), path: item.GetString("path"), text: item.GetString("patch"), locate: locate}
	// An item of patchesStrategicMerge is the one or the other.
	if strings.Contains(item.Text, ": ") || strings.Contains(item.Text, "\n") {
		added.text = item.Text
	} else if item.Text != "" {
		added.path = item.Text
	}
	f.patches = append(f.patches, added)
	if p.refuseAddresses(f.file, item); address.MatchString(item.Text) {
		p.refuseAddress(f.file)
	}
	if added.path != "" {
		if added.file = p.needFile(f, added.path, locate("path")); added.file != nil {
			p.documents(added.file)
		}
	} else if strings.Contains(added.text, "*") {
		// Aliases that expand without bound must not reach kustomize.
		for doc := range document.All([]byte(added.text)) {
			if len(doc.Faults) > 0 && doc.Faults[0].Code == document.TooLarge {
				p.Faults = append(p.Faults, Fault{locate("patch"), doc.Faults[0].Message})
			}
		}
	}
}

// find returns the patch's best match of a trail, and how to place a position in it.
func (p *patch) find(o *Object, trail []*document.Node, rest string) (best match, _ func(document.Position) tree.Place) {
	kind, names := o.Root.GetString("kind"), []string{o.Root.GetString("metadata", "name"), o.leaf.name}
	selects := func(key string, values ...string) bool {
		pattern, err := regexp.Compile("^(?:" + cmp.Or(p.target.GetString(key), ".*") + ")$")
		return err == nil && slices.ContainsFunc(values, pattern.MatchString)
	}
	if p.target != nil && (!selects("kind", kind) || !selects("name", names...)) {
		return best, nil
	}
	docs := slices.Collect(document.All([]byte(p.text)))
	if p.file != nil {
		docs = p.file.Documents()
	}
	for i := range docs {
		root := &docs[i].Root
		matches := []match{}
		if root.Kind == document.Object && (p.target != nil || root.GetString("kind") == kind && slices.Contains(names, root.GetString("metadata", "name"))) {
			matches = append(matches, follow(trail, root))
		}
		for j := range root.Items() {
			matches = append(matches, followOperation(trail, rest, &root.Children[j]))
		}
		for _, m := range matches {
			if m.depth > best.depth || m.agrees {
				best = m
			}
		}
	}
	return best, p.place
}

// followOperation is follow for one operation of a JSON patch.
func followOperation(trail []*document.Node, rest string, operation *document.Node) match {
	steps := strings.Split(strings.TrimPrefix(operation.GetString("path"), "/"), "/")
	for i, step := range steps {
		step = strings.NewReplacer("~1", "/", "~0", "~").Replace(step)
		if i+1 == len(trail) && i+1 == len(steps) && step == rest && operation.GetString("op") == "remove" {
			return match{node: operation, depth: len(trail)}
		}
		if i+1 >= len(trail) || trail[i].Kind != document.List && trail[i+1].Key != step {
			return match{}
		}
	}
	value := operation.Get("value")
	if value == nil {
		return match{}
	}
	// A list's items may have moved, so only the value tells which one the operation wrote.
	m := follow(trail[len(steps):], value)
	if m.depth += len(steps); !m.agrees && slices.ContainsFunc(trail[:len(steps)], func(n *document.Node) bool { return n.Kind == document.List }) {
		return match{}
	}
	if m.node == value && trail[len(steps)-1].Kind == document.Object {
		// The key of what was written is in the operation's path.
		m.node = &document.Node{Kind: document.String, At: value.Start(), KeyAt: operation.Get("path").At}
	}
	return m
}

// place turns a position in the patch into one in a file. Only in a literal
// block does an inline patch keep its lines.
func (p *patch) place(at document.Position) tree.Place {
	if p.file != nil {
		return tree.Place{File: p.file, At: at}
	}
	start := p.locate("patch")
	inside := tree.Place{File: start.File, At: document.Position{Line: start.At.Line + at.Line}}
	if lines := strings.Split(p.text, "\n"); start.File != nil && at.Line > 0 && int(at.Line) <= len(lines) {
		if indent, same := strings.CutSuffix(inside.Line(), lines[at.Line-1]); same && strings.TrimSpace(indent) == "" {
			inside.At.Column = at.Column + int32(len(indent))
			return inside
		}
	}
	return start
}
