package inventory

import (
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
)

// VersionText is what a command prints for --version, after its name: its own
// version, the pins of the sources, and those of the named libraries that it links.
func VersionText(sources []*kinds.Source, libraries ...string) string {
	own, pins := "(unknown)", []string(nil)
	for _, source := range sources {
		for _, module := range source.Kinds[0].Describe().Table.Modules {
			pins = append(pins, fmt.Sprintf("  %s %s\n", module.Path, module.Version))
		}
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		own = info.Main.Version
		for _, module := range info.Deps {
			if slices.Contains(libraries, module.Path) {
				pins = append(pins, fmt.Sprintf("  %s %s\n", module.Path, module.Version))
			}
		}
	}
	return own + "\n" + strings.Join(pins, "")
}
