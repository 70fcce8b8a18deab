package document

import (
	"io"
	"strings"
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
	if err := dumper.Dump(n.yamlNode()); err != nil {
		return err
	}
	return dumper.Close()
}

func (n *Node) yamlNode() *yaml.Node {
	out := &yaml.Node{Kind: yaml.SequenceNode}
	switch n.Kind {
	case String:
		return yamlString(n.Text)
	case Object:
		out.Kind = yaml.MappingNode
	case List:
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: n.JSON()}
	}
	for i := range n.Children {
		if n.Kind == Object {
			out.Content = append(out.Content, yamlString(n.Children[i].Key))
		}
		out.Content = append(out.Content, n.Children[i].yamlNode())
	}
	return out
}

func yamlString(text string) *yaml.Node {
	out := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if needsQuotes(text) {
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
