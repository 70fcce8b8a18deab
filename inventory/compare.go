package inventory

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
)

// Class says whom a change breaks. One that breaks both is classed for manifests.
type Class string

// The classes of [Change], worst first.
const (
	BreaksManifests Class = "breaks-manifests"
	BreaksGo        Class = "breaks-go"
	Safe            Class = "safe"
)

var classes = []Class{BreaksManifests, BreaksGo, Safe}

func (c Class) rank() int { return slices.Index(classes, c) }

// Report is what changed between two models.
type Report struct {
	Modules []ModuleChange `json:"modules"`
	// Changes are sorted, breaking ones first.
	Changes []*Change `json:"changes"`
}

// ModuleChange is a pin that moved. From is empty for a new module, and To for a dropped one.
type ModuleChange struct {
	Path string `json:"path"`
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

// Change is one difference. One in a shared type is stated once, with a place in each kind that has it.
type Change struct {
	Class Class `json:"class"`
	// Code is stable, as in field-removed; Message is not.
	Code    string `json:"code"`
	Message string `json:"message"`
	// GoType is the type that declares the field.
	GoType string  `json:"goType,omitempty"`
	Places []Place `json:"places"`
}

// Place is a kind, or the shortest path to a field in it.
type Place struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Path       string `json:"path,omitempty"`
}

// comparison gathers the changes of a [Report].
type comparison struct {
	report Report
	stated map[statement]*Change
}

// statement is what makes two changes the same one.
type statement struct{ owner, member, code, message string }

// Compare returns what changed from one set of sources to another.
func Compare(before, after []*kinds.Source) *Report {
	c := comparison{report: Report{Modules: compareModules(before, after), Changes: []*Change{}}, stated: map[statement]*Change{}}
	was, is := kinds.NewCatalog(before...), kinds.NewCatalog(after...)
	for _, descriptor := range was.Kinds() {
		if k := descriptor.Describe(); is.Find(k.APIVersion(), k.Kind) == nil {
			c.removed(k, preferredOf(is, k))
		}
	}
	for _, descriptor := range is.Kinds() {
		k := descriptor.Describe()
		earlier := preferredOf(was, k)
		switch old := was.Find(k.APIVersion(), k.Kind); {
		case old != nil:
			c.kind(old.Describe(), k)
			c.schemas(old.Describe(), k)
		case earlier != nil:
			c.ofKind(k, Safe, "version-added", "version added")
		default:
			c.ofKind(k, Safe, "kind-added", "kind added")
		}
		if k.Preferred && earlier != nil {
			c.preferred(earlier, k)
		}
	}
	slices.SortStableFunc(c.report.Changes, func(a, b *Change) int {
		x, y := a.Places[0], b.Places[0]
		return cmp.Or(cmp.Compare(a.Class.rank(), b.Class.rank()), cmp.Compare(min(len(x.Path), 1), min(len(y.Path), 1)),
			cmp.Compare(x.APIVersion, y.APIVersion), cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.Path, y.Path))
	})
	return &c.report
}

func compareModules(before, after []*kinds.Source) []ModuleChange {
	byPath := map[string]ModuleChange{}
	for i, source := range slices.Concat(before, after) {
		for _, descriptor := range source.Kinds {
			pin := descriptor.Describe().Pin()
			change := byPath[pin.Path]
			if change.Path = pin.Path; i < len(before) {
				change.From = pin.Version
			} else {
				change.To = pin.Version
			}
			byPath[pin.Path] = change
		}
	}
	changes := []ModuleChange{}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		if change := byPath[path]; change.From != change.To {
			changes = append(changes, change)
		}
	}
	return changes
}

// preferredOf returns a catalog's preferred version of a kind, or nil.
func preferredOf(catalog *kinds.Catalog, k *kinds.Kind) *kinds.Kind {
	for _, other := range catalog.InGroupOf(k.APIVersion()) {
		if other.Kind == k.Kind && other.Preferred {
			return other
		}
	}
	return nil
}

// state records a change, or one more place of it.
func (c *comparison) state(k *kinds.Kind, path string, class Class, s statement) {
	change := c.stated[s]
	if change == nil {
		change = &Change{Class: class, Code: s.code, Message: s.message}
		if path != "" {
			change.GoType, _, _ = strings.Cut(s.owner, "@")
		}
		c.stated[s], c.report.Changes = change, append(c.report.Changes, change)
	}
	place := Place{k.APIVersion(), k.Kind, path}
	sameKind := func(p Place) bool { return p.APIVersion == place.APIVersion && p.Kind == place.Kind }
	switch {
	case class.rank() < change.Class.rank():
		// The place that makes it worse is the one to show.
		change.Class, change.Places = class, slices.Insert(slices.DeleteFunc(change.Places, sameKind), 0, place)
	case slices.ContainsFunc(change.Places, sameKind):
	case len(change.Places) > 0 && class == change.Class && len(path)+len(k.Kind) < len(change.Places[0].Path)+len(change.Places[0].Kind):
		change.Places = slices.Insert(change.Places, 0, place)
	default:
		change.Places = append(change.Places, place)
	}
}

func (c *comparison) ofKind(k *kinds.Kind, class Class, code, format string, args ...any) {
	c.state(k, "", class, statement{k.String(), "", code, fmt.Sprintf(format, args...)})
}

func (c *comparison) removed(k, successor *kinds.Kind) {
	if successor == nil {
		c.ofKind(k, BreaksManifests, "kind-removed", "kind removed")
	} else {
		c.ofKind(k, BreaksManifests, "version-removed", "version removed; write %s", successor.APIVersion())
	}
}

// preferred compares the versions that the plain Go names and the component serve.
func (c *comparison) preferred(old, k *kinds.Kind) {
	if old.Version != k.Version {
		c.ofKind(k, BreaksGo, "preferred-changed", "is preferred in place of %s, so Create%s and Decode%[2]s return this version", old.Version, k.GoName)
	}
	if old.Projection.Name != k.Projection.Name {
		c.ofKind(k, BreaksManifests, "component-renamed", "component %s is now %s", old.Projection.Name, k.Projection.Name)
	}
}

// kind compares what two models say of one version, but for its schema.
func (c *comparison) kind(old, k *kinds.Kind) {
	if old.Scope != k.Scope {
		c.ofKind(k, BreaksManifests, "scope-changed", "scope changed from %s to %s", old.Scope, k.Scope)
	}
	if old.NameFormat != k.NameFormat {
		c.ofKind(k, BreaksManifests, "format-changed", "the format of its name is now %s", cmp.Or(k.NameFormat, kinds.FormatLongName))
	}
	if old.GoType != k.GoType {
		c.ofKind(k, BreaksGo, "go-type-changed", "Go type moved from %s to %s", old.GoType, k.GoType)
	}
	if old.GoName != k.GoName && old.Preferred == k.Preferred {
		c.ofKind(k, BreaksGo, "go-name-changed", "Create%s and Decode%[1]s are now Create%s and Decode%[2]s", old.GoName, k.GoName)
	}
	if k.Lifecycle.Deprecated && !old.Lifecycle.Deprecated {
		c.ofKind(k, Safe, "deprecated", "%s", strings.TrimSuffix("deprecated; move to "+k.Lifecycle.Replacement, "; move to "))
	}
	if old.Experimental != k.Experimental {
		c.ofKind(k, breaksIf(k.Experimental), "channel-changed", "%s the stable channel", choose(k.Experimental, "left", "joined"))
	}
	if old.DropsStatus != k.DropsStatus {
		c.ofKind(k, breaksIf(k.DropsStatus), "status-changed", "a create now %s the status", choose(k.DropsStatus, "drops", "keeps"))
	}
}

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func breaksIf(stricter bool) Class { return choose(stricter, BreaksManifests, Safe) }
