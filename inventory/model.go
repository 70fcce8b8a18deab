package inventory

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/kindsmith/kindsmith/kinds"
)

// Model returns the plain model of a source whose kinds share one table, one field or rule a line.
func Model(source *kinds.Source) []byte {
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

// ReadModel reads what [Model] wrote.
func ReadModel(data []byte) (*kinds.Source, error) {
	var file struct {
		Format  int
		Name    string
		Modules []kinds.Module
		Kinds   []*kinds.Kind
		Absent  []kinds.AbsentKind
		Types   []kinds.Schema
	}
	if err := yaml.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	if file.Format != Format {
		return nil, fmt.Errorf("its format is %d, and this version reads %d", file.Format, Format)
	}
	table := &kinds.Table{Modules: file.Modules, Types: [][]kinds.Schema{file.Types}}
	source := &kinds.Source{Name: file.Name, Absent: file.Absent}
	rows := slices.Clone(file.Types)
	for _, k := range file.Kinds {
		if k == nil {
			return nil, errors.New("a kind is null")
		}
		k.Table = table
		source.Kinds, rows = append(source.Kinds, k), append(rows, k.Schema)
	}
	for i := range rows {
		if name := danglingRef(&rows[i], table); name != "" {
			return nil, fmt.Errorf("it lacks the type %s", name)
		}
	}
	return source, nil
}

func danglingRef(row *kinds.Schema, table *kinds.Table) string {
	if row == nil {
		return ""
	}
	if table.Resolve(row) == nil {
		return row.Ref
	}
	name := cmp.Or(danglingRef(row.Items, table), danglingRef(row.Values, table))
	for i := range row.Fields {
		name = cmp.Or(name, danglingRef(&row.Fields[i], table))
	}
	return name
}
