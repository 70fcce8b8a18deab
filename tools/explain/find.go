// Package explain says what a kind demands of one of its fields.
package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
)

// Find returns a kind by its name in any letter case, its plural, or its
// component's type name. An empty apiVersion, or a bare group, gives the preferred version.
func Find(catalog *kinds.Catalog, name, apiVersion string) (*kinds.Kind, error) {
	var all, named, found []*kinds.Kind
	for _, descriptor := range catalog.Kinds() {
		all = append(all, descriptor.Describe())
	}
	for _, k := range all {
		if lower := strings.ToLower(k.Kind); slices.Contains([]string{lower, lower + "s", lower + "es", strings.TrimSuffix(lower, "y") + "ies", k.Projection.Name}, strings.ToLower(name)) && name != "" {
			named = append(named, k)
		}
	}
	for _, k := range named {
		if k.APIVersion() == apiVersion || k.Preferred && (apiVersion == "" || apiVersion == k.Group) {
			found = append(found, k)
		}
	}
	plain := slices.IndexFunc(found, func(k *kinds.Kind) bool { return k.Projection.Name == strings.ToLower(name) })
	switch {
	case len(named) == 0:
		return nil, fmt.Errorf("no kind is named %q%s", name, kinds.Suggest(name, kindNames(all)))
	case len(found) == 1:
		return found[0], nil
	case plain >= 0 && found[plain].Group == "":
		return found[plain], nil
	case len(found) == 0:
		return nil, fmt.Errorf("%s is not served as %q, but as %s", named[0].Kind, apiVersion, apiVersions(named))
	default:
		return nil, fmt.Errorf("%s is in several groups; choose with --api-version: %s", found[0].Kind, apiVersions(found))
	}
}

func kindNames(all []*kinds.Kind) []string {
	var names []string
	for _, k := range all {
		names = append(names, k.Kind)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func apiVersions(all []*kinds.Kind) string {
	var names []string
	for _, k := range all {
		names = append(names, k.APIVersion())
	}
	return strings.Join(names, ", ")
}

// Complete returns the kinds, or the paths one field longer, that start with a KIND[.path].
func Complete(catalog *kinds.Catalog, typed, apiVersion string) (matches []string) {
	dot := strings.LastIndexByte(typed, '.')
	if dot < 0 {
		var all []*kinds.Kind
		for _, descriptor := range catalog.Kinds() {
			all = append(all, descriptor.Describe())
		}
		for _, name := range kindNames(all) {
			if typed != "" && typed == strings.ToLower(typed) {
				name = strings.ToLower(name) // a shell keeps only what starts with what was typed
			}
			if strings.HasPrefix(name, typed) {
				matches = append(matches, name)
			}
		}
		return matches
	}
	parent, err := Query(catalog, typed[:dot], apiVersion)
	if err != nil {
		return nil
	}
	for _, field := range parent.Fields {
		if strings.HasPrefix(field.Name, typed[dot+1:]) {
			matches = append(matches, typed[:dot+1]+field.Name)
		}
	}
	return matches
}
