package audit

import (
	"bufio"
	"fmt"
	"io"
	"regexp"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
)

// WriteObjects writes every built object as YAML, under a comment that names its cluster and its Kustomization.
// A value that only the cluster knows stays as its variable, or encrypted.
func (r *Report) WriteObjects(w io.Writer) error {
	out := bufio.NewWriter(w)
	for _, c := range r.clusters {
		for _, o := range c.objects {
			fmt.Fprintf(out, "---\n# %s\n", kinds.Printable(c.settings.Entry+": "+o.unit.title()))
			root := o.root.Rewrite(func(n *document.Node) {
				if n.Kind == document.Unknown {
					n.Kind = document.String
				}
				n.Key = standIn.ReplaceAllString(n.Key, "$${$1}")
			})
			if metadata := root.Get("metadata"); metadata != nil && o.result.Namespace == "" && metadata.GetString("namespace") == o.namespace {
				root = root.With(metadata.Without("namespace"))
			}
			if err := root.WriteYAML(out); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}

var notLabel = regexp.MustCompile(`[^\w ./-]`)

// WriteGraph writes a Mermaid flowchart of each cluster's Kustomizations and
// HelmReleases: a dotted arrow to what one applies, and a solid one to what it depends on.
func (r *Report) WriteGraph(w io.Writer) error {
	out := bufio.NewWriter(w)
	label := func(text string) string {
		return `"` + notLabel.ReplaceAllStringFunc(text, func(c string) string { return fmt.Sprintf("#%d;", []rune(c)[0]) }) + `"`
	}
	fmt.Fprintln(out, "flowchart LR")
	nodes := map[*unit]int{}
	for i, c := range r.clusters {
		fmt.Fprintf(out, "  subgraph c%d[%s]\n", i, label(c.settings.Entry))
		for _, u := range c.units {
			if nodes[u] = len(nodes); u.applier() == u {
				fmt.Fprintf(out, "    n%d[%s]\n", nodes[u], label(u.name))
			} else {
				fmt.Fprintf(out, "    n%d([%s])\n", nodes[u], label(u.title()))
			}
		}
		for _, u := range c.units[1:] {
			fmt.Fprintf(out, "    n%d -.-> n%d\n", nodes[u.parent], nodes[u])
			for _, l := range c.dependencies(u.definition) {
				if needed := c.find(l.to); needed != nil && needed.defines != nil {
					fmt.Fprintf(out, "    n%d --> n%d\n", nodes[u], nodes[needed.defines])
				}
			}
		}
		fmt.Fprintln(out, "  end")
	}
	return out.Flush()
}
