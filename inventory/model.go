package inventory

import (
	"bytes"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
)

// ModelFile returns the path of a source's plain model in an inventory folder.
func ModelFile(source string) string { return "model/zz_generated." + source + ".yaml" }

// model writes a source whose kinds share one table, one field or rule a line.
func model(source *kinds.Source) []byte {
	table := source.Kinds[0].Describe().Table
	out := newDataFile("the " + source.Name + " entry of kindgen.yaml")
	out.WriteString("name: " + oneLine(source.Name) + "\n")
	writeList(out, "modules", table.Modules)
	writeList(out, "kinds", source.Kinds)
	writeList(out, "absent", source.Absent)
	out.WriteString("types:\n")
	for _, definition := range slices.Concat(table.Types...) {
		fields, rules := definition.Fields, definition.Rules
		definition.Fields, definition.Rules = nil, nil
		out.WriteString("- " + strings.TrimSuffix(oneLine(definition), "}"))
		writeMembers(out, "fields", fields)
		writeMembers(out, "rules", rules)
		out.WriteString("}\n")
	}
	return out.Bytes()
}

func writeMembers[T any](out *bytes.Buffer, key string, members []T) {
	if len(members) == 0 {
		return
	}
	out.WriteString(`,"` + key + "\":[\n")
	for _, member := range members {
		out.WriteString("    " + oneLine(member) + ",\n")
	}
	out.WriteString("  ]")
}
