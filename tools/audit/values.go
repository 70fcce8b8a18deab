package audit

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"strings"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/strvals"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/chart"
)

// values merges a release's as helm-controller does. Those of a Secret are
// left out, since a finding could repeat them.
func (c *cluster) values(u *unit, loaded chart.Chart) map[string]any {
	if template, _ := c.chartTemplate(u); len(template.Items("valuesFiles")) > 0 {
		loaded.Values = u.valuesFiles(template, loaded)
	}
	merged := map[string]any{}
	var atPaths []func()
	for i, from := range u.spec().Items("valuesFrom") {
		at := fmt.Sprintf("spec.valuesFrom[%d]", i)
		holder := c.find(u.definition.target(schema.GroupKind{Kind: from.GetString("kind")}, "", from.GetString("name")))
		key := cmp.Or(from.GetString("valuesKey"), "values.yaml")
		if holder == nil || holder.GroupKind != configMapKind || holder.root.Get("data", key) == nil {
			u.lacksValues = from.GetString("kind") + " " + from.GetString("name")
			continue
		}
		text, target := u.plainText(holder.root.Get("data", key)), from.GetString("targetPath")
		if target != "" {
			parse := strvals.ParseInto
			if from.IsTrue("literal") {
				parse = strvals.ParseLiteralInto
			} else if unquoted := strings.Trim(text, `"'`); len(unquoted) == len(text)-2 {
				parse, text = strvals.ParseIntoString, unquoted
			}
			atPaths = append(atPaths, func() {
				if err := parse(target+"="+text, merged); err != nil {
					u.fail(CodeChart, at+".targetPath", "the value cannot be set: %v", err)
				}
			})
		} else if more, err := loader.LoadValues(strings.NewReader(text)); err != nil {
			u.fail(CodeChart, at, "the key %s of %s holds no values: %v", key, holder.id, err)
		} else {
			merged = loader.MergeMaps(merged, more)
		}
	}
	if own := u.spec().Get("values"); own != nil {
		plain := own.Rewrite(func(n *document.Node) {
			if n.Kind == document.Unknown {
				*n = document.NewString(u.plainText(n)).As(n.Key)
			}
		})
		more, _ := loader.LoadValues(bytes.NewReader(plain.AppendJSON(nil))) // what is no map gives none
		merged = loader.MergeMaps(merged, more)
	}
	// A value with a path of its own outranks all others.
	for _, set := range atPaths {
		set()
	}
	return merged
}

// plainText gives a chart an unknown value as a text that is found again in what it renders.
func (u *unit) plainText(n *document.Node) string {
	if n.Kind != document.Unknown {
		return n.Text
	}
	u.lacksValues = "variables that only the cluster knows"
	if !variable.MatchString(n.Text) {
		return "zq0encrypted0qz"
	}
	return variable.ReplaceAllStringFunc(n.Text, func(text string) string { return "zq0" + strings.Trim(text, "${}") + "0qz" })
}

// valuesFiles merges the files that take the place of a chart's own values.
func (u *unit) valuesFiles(template *document.Node, loaded chart.Chart) map[string]any {
	merged := map[string]any{}
	for _, name := range template.Items("valuesFiles") {
		var text []byte
		if u.source != nil {
			// The files of a chart in a repository are named from the repository's top.
			if got, _ := u.source.open(); got.tree.File(name.Text) != nil {
				text = got.tree.File(name.Text).Text()
			}
		}
		for _, file := range loaded.Raw {
			if u.source == nil && file.Name == path.Clean(name.Text) {
				text = file.Data
			}
		}
		more, err := loader.LoadValues(bytes.NewReader(text))
		if err != nil || text == nil && !template.IsTrue("ignoreMissingValuesFiles") {
			u.fail(CodeChart, chartPath(u), "the values file %q is absent, or holds no values", name.Text)
		}
		merged = loader.MergeMaps(merged, more)
	}
	return merged
}
