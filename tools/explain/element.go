package explain

import (
	"fmt"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/tools/app"
)

// Element explains [POSITION/]TYPE[.path], a property of a component, a trait or a policy.
func Element(registry *app.Registry, query string) (*Explanation, error) {
	name, path, _ := strings.Cut(query, ".")
	var names []string
	for _, d := range registry.Definitions() {
		full := string(d.Position) + "/" + d.Type
		if names = append(names, full); name != full && name != d.Type {
			continue
		}
		if _, err := d.Schema.Lookup("spec"); err == nil && d.IsKind() && !d.Schema.Projection.OwnFields {
			path = strings.TrimSuffix("spec."+path, ".")
		}
		return Path(d.Schema, path)
	}
	return nil, fmt.Errorf("no type is named %q%s", name, kinds.Suggest(name, names))
}
