package model

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/gen/internal/config"
	"github.com/kindsmith/kindsmith/kinds"
)

// engineProperties are the properties that every component takes for its object's metadata.
var engineProperties = []string{"labels", "annotations", "objectName"}

// Project gives every kind its component, applying the configuration's
// exceptions. A collision that none decides is a fault if decisions are kept,
// and is otherwise settled as the fault would advise. An exception that
// matches no kind is unused.
func Project(sources []*Source, c *config.Config, keepsDecisions bool) (faults, unused kinds.Findings) {
	undecided := func(k *Kind, problem, remedy string, row config.Component) {
		if keepsDecisions || k.apply(row) != "" {
			faults = append(faults, c.Fault("components", "%s: %s; add the row {group: %q, kind: %s, %s, reason: …}", k, problem, k.Group, k.Kind.Kind, remedy))
		}
	}
	used := make([]bool, len(c.Components))
	named := map[string]*Kind{}
	for _, source := range sources {
		for _, k := range source.Kinds {
			k.Projection = kinds.Projection{Name: strings.ToLower(k.Kind.Kind), OwnFields: k.root().Field("spec") == nil}
			for i, row := range c.Components {
				if row.Group == k.Group && (row.Kind == "" || row.Kind == k.Kind.Kind) {
					used[i] = true
					if problem := k.apply(row); problem != "" && k.Preferred {
						faults = append(faults, c.Fault(fmt.Sprintf("components[%d]", i), "%s", problem))
					}
				}
			}
			if !k.Preferred {
				k.Projection.Name = ""
				continue
			}
			if other := named[k.Projection.Name]; other != nil {
				prefix := source.Name
				if slices.Contains(source.Kinds, other) || named[prefix+"-"+k.Projection.Name] != nil {
					prefix += "-" + strings.ReplaceAll(k.Group, ".", "-")
				}
				undecided(k, fmt.Sprintf("the component name %q is taken by %s", k.Projection.Name, other), "prefix: "+prefix, config.Component{Prefix: prefix})
			}
			named[k.Projection.Name] = k
			k.findCollisions(undecided)
		}
	}
	for i := range used {
		if !used[i] {
			unused = append(unused, c.Fault(fmt.Sprintf("components[%d]", i), "the row matches no kind; remove it"))
		}
	}
	return faults, unused
}

func (k *Kind) root() *kinds.Schema { return k.Table.Resolve(&k.Schema) }

// properties returns the object whose fields are the component's properties.
func (k *Kind) properties() *kinds.Schema {
	if k.Projection.OwnFields {
		return k.root()
	}
	return k.Table.Resolve(k.root().Field("spec"))
}

// apply takes one exception, and says what is wrong with it.
func (k *Kind) apply(row config.Component) (problem string) {
	p := &k.Projection
	if row.Prefix != "" {
		p.Name = row.Prefix + "-" + strings.TrimPrefix(strings.ToLower(k.Kind.Kind), row.Prefix)
	}
	if row.OwnFields && p.OwnFields {
		problem = fmt.Sprintf("%s has no spec, so ownFields changes nothing; remove it", k)
	}
	p.OwnFields = p.OwnFields || row.OwnFields
	has := func(field string) bool {
		if k.properties().Field(field) == nil {
			problem = fmt.Sprintf("%s has no field %q; remove it from the row", k, field)
		}
		return k.properties().Field(field) != nil
	}
	for _, field := range slices.Sorted(maps.Keys(row.Rename)) {
		if property := row.Rename[field]; k.properties().Field(property) != nil || slices.Contains(engineProperties, property) {
			problem = fmt.Sprintf("%s already has the property %q; choose another name", k, property)
		} else if has(field) {
			p.Renames = append(p.Renames, kinds.Rename{Field: field, Property: property})
		}
	}
	for _, field := range row.DefaultsToName {
		if has(field) {
			p.DefaultsToName = append(p.DefaultsToName, field)
		}
	}
	return problem
}

func (k *Kind) findCollisions(undecided func(k *Kind, problem, remedy string, row config.Component)) {
	for _, field := range k.root().Fields {
		if !k.Projection.OwnFields && field.Go != kinds.GoOnly && !slices.Contains([]string{"apiVersion", "kind", "metadata", "spec", "status"}, field.Name) {
			undecided(k, fmt.Sprintf("its field %q is outside spec, where no property reaches", field.Name), "ownFields: true", config.Component{OwnFields: true})
		}
	}
	for _, name := range engineProperties {
		renamed := slices.ContainsFunc(k.Projection.Renames, func(r kinds.Rename) bool { return r.Field == name })
		if property := "spec" + Exported(name); k.properties().Field(name) != nil && !renamed {
			undecided(k, fmt.Sprintf("its field %q has the name of a property that every component takes", name),
				fmt.Sprintf("rename: {%s: %s}", name, property), config.Component{Rename: map[string]string{name: property}})
		}
	}
}
