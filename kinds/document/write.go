package document

import (
	"io"
	"strings"
	"sync"
	"unicode"

	"go.yaml.in/yaml/v4"
)

// WriteYAML writes the tree as one YAML document, keys in the tree's order,
// that kubectl reads back as the same value.
func (n *Node) WriteYAML(w io.Writer) error {
	dumper, err := yaml.NewDumper(w, yaml.WithIndent(2), yaml.WithCompactSeqIndent(), yaml.WithLineWidth(-1), yaml.WithQuotePreference(yaml.QuoteLegacy))
	if err != nil {
		return err
	}
	tree := yamlTrees.Get().(*yamlTree)
	defer yamlTrees.Put(tree)
	tree.used = 0
	if err := dumper.Dump(tree.add(n)); err != nil {
		return err
	}
	return dumper.Close()
}

// yamlTree keeps the library's nodes, which are large, from one document to the next.
type yamlTree struct {
	nodes []*yaml.Node
	used  int
}

var yamlTrees = sync.Pool{New: func() any { return new(yamlTree) }}

func (t *yamlTree) next(kind yaml.Kind, value string) *yaml.Node {
	if t.used++; t.used > len(t.nodes) {
		t.nodes = append(t.nodes, new(yaml.Node))
	}
	out := t.nodes[t.used-1]
	*out = yaml.Node{Kind: kind, Value: value, Content: out.Content[:0]}
	return out
}

func (t *yamlTree) add(n *Node) (out *yaml.Node) {
	switch n.Kind {
	case String:
		return t.addString(n.Text)
	case Object:
		out = t.next(yaml.MappingNode, "")
	case List:
		out = t.next(yaml.SequenceNode, "")
	default:
		return t.next(yaml.ScalarNode, n.JSON())
	}
	for i := range n.Children {
		if n.Kind == Object {
			out.Content = append(out.Content, t.addString(n.Children[i].Key))
		}
		out.Content = append(out.Content, t.add(&n.Children[i]))
	}
	return out
}

func (t *yamlTree) addString(text string) *yaml.Node {
	out := t.next(yaml.ScalarNode, text)
	if out.Tag = "!!str"; needsQuotes(text) {
		out.Style = yaml.DoubleQuotedStyle
	}
	return out
}

// needsQuotes reports whether a YAML 1.1 reader could take the text for
// something else, which the library, writing YAML 1.2, does not always see.
func needsQuotes(text string) bool {
	if plainScalar(text).Kind != String || text == "<<" || text == "=" {
		return true
	}
	sexagesimal := strings.Contains(text, ":") && strings.Trim(text, "+-0123456789:._") == ""
	unprintable := func(r rune) bool { return r != '\n' && r != '\t' && !unicode.IsPrint(r) }
	return sexagesimal || unicode.IsSpace(rune(text[0])) || strings.ContainsFunc(text, unprintable)
}
