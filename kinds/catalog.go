package kinds

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// Catalog is the kinds of several sources, as tables alone or with their Go types.
type Catalog struct {
	kinds  []Descriptor
	byName map[typeMeta]Descriptor
	byType map[reflect.Type]*Kind
	absent map[typeMeta]AbsentKind
	// byGroup has an entry, perhaps empty, for every group that a source knows.
	byGroup map[string][]*Kind
}

type typeMeta struct{ apiVersion, kind string }

// NewCatalog returns a catalog of the sources. Where two have the same
// version of a kind, the first holds.
func NewCatalog(sources ...*Source) *Catalog {
	c := &Catalog{byName: map[typeMeta]Descriptor{}, byType: map[reflect.Type]*Kind{}, absent: map[typeMeta]AbsentKind{}, byGroup: map[string][]*Kind{}}
	for _, source := range sources {
		for _, descriptor := range source.Kinds {
			k := descriptor.Describe()
			if c.Find(k.APIVersion(), k.Kind) != nil {
				continue
			}
			c.kinds = append(c.kinds, descriptor)
			c.byName[typeMeta{k.APIVersion(), k.Kind}] = descriptor
			c.byGroup[k.Group] = append(c.byGroup[k.Group], k)
			if typed, ok := descriptor.(goKind); ok && (k.Preferred || c.byType[typed.goType()] == nil) {
				c.byType[typed.goType()] = k
			}
		}
		for _, absent := range source.Absent {
			c.absent[typeMeta{absent.APIVersion, absent.Kind}] = absent
			group := groupOf(absent.APIVersion)
			c.byGroup[group] = slices.Clip(c.byGroup[group])
		}
	}
	return c
}

func groupOf(apiVersion string) string {
	group, _, found := strings.Cut(apiVersion, "/")
	if !found {
		return ""
	}
	return group
}

// Kinds returns every kind, in the order of the sources.
func (c *Catalog) Kinds() []Descriptor { return slices.Clone(c.kinds) }

// Find returns one version of a kind, or nil.
func (c *Catalog) Find(apiVersion, kind string) Descriptor {
	return c.byName[typeMeta{apiVersion, kind}]
}

// AddToScheme registers every kind that has a Go type.
func (c *Catalog) AddToScheme(scheme *runtime.Scheme) error {
	return (&Source{Kinds: c.kinds}).AddToScheme(scheme)
}

// Unknown says what [Catalog.Parse] does with a kind that the catalog lacks.
type Unknown bool

// The choices for [Catalog.Parse].
const (
	RefuseUnknown Unknown = false
	KeepUnknown   Unknown = true
)

// Parse reads a stream of mixed documents, with each List replaced by its
// items. A known kind is checked, and is typed if its source has the Go type;
// everything else is unstructured. The error is [Findings], and the objects
// that have none are returned beside it.
func (c *Catalog) Parse(data []byte, unknown Unknown) ([]APIObject, error) {
	var objects []APIObject
	var all Findings
	for doc := range document.All(data) {
		for _, entry := range c.Open(doc) {
			object, findings := c.parseEntry(&entry, unknown)
			for i, finding := range findings {
				findings[i].Path = joinPath(entry.Path, finding.Path)
			}
			// What a List says about itself would be lost with it.
			for _, finding := range entry.Envelope {
				finding.Severity = Error
				findings = append(findings, finding)
			}
			if all = append(all, findings...); !findings.HasError() {
				objects = append(objects, object)
			}
		}
	}
	return objects, all.Err()
}

func (c *Catalog) parseEntry(entry *Entry, unknown Unknown) (APIObject, Findings) {
	findings := entry.Findings
	if entry.APIVersion == "" || entry.Kind == "" {
		return nil, findings
	}
	switch descriptor := c.Find(entry.APIVersion, entry.Kind).(type) {
	case goKind:
		object, more := decode(descriptor, &entry.Root)
		return object, append(findings, more...)
	case Descriptor:
		findings = append(findings, descriptor.Describe().CheckNode(&entry.Root).Findings...)
	default:
		if unknown == RefuseUnknown {
			finding, _ := c.ExplainUnknown(entry)
			findings = append(findings, finding)
		}
	}
	return &unstructured.Unstructured{Object: entry.Root.Value().(map[string]any)}, findings
}

// Absent returns what is known of a kind that upstream defines and no table checks.
func (c *Catalog) Absent(apiVersion, kind string) (AbsentKind, bool) {
	absent, ok := c.absent[typeMeta{apiVersion, kind}]
	return absent, ok
}

// InGroupOf returns the kinds in the group of an apiVersion.
func (c *Catalog) InGroupOf(apiVersion string) []*Kind {
	return slices.Clone(c.byGroup[groupOf(apiVersion)])
}

// Successor returns the apiVersion to write for a kind in place of the given
// one, or "" if that is the preferred one or there is none.
func (c *Catalog) Successor(apiVersion, kind string) string {
	if served := c.apiVersionsOf(kind, c.byGroup[groupOf(apiVersion)]); len(served) > 0 && served[0] != apiVersion {
		return served[0]
	}
	return ""
}

// ExplainUnknown returns the finding for an entry whose kind the catalog
// lacks. It is certain if the catalog knows enough to say that the API
// server lacks the kind too.
func (c *Catalog) ExplainUnknown(entry *Entry) (_ Finding, certain bool) {
	finding := func(path, format string, args ...any) Finding {
		return FindingAt(&entry.Root, path, CodeUnknownKind, format, args...)
	}
	group := groupOf(entry.APIVersion)
	inGroup, known := c.byGroup[group]
	// A CRD's group has a dot, so any other must be built in.
	builtinOnly := !strings.Contains(group, ".") && len(c.byGroup[""]) > 0
	served := c.apiVersionsOf(entry.Kind, inGroup)
	absent, isAbsent := c.Absent(entry.APIVersion, entry.Kind)
	_, malformed := schema.ParseGroupVersion(entry.APIVersion)
	switch {
	case isAbsent && absent.Lifecycle.RemovedIn != "":
		return finding("apiVersion", "%s %s was removed in Kubernetes %s; %s", entry.APIVersion, entry.Kind, absent.Lifecycle.RemovedIn, successor(served)), true
	case isAbsent:
		return finding("kind", "%s %s is never stored, and has no schema here", entry.APIVersion, entry.Kind), false
	case malformed != nil:
		return finding("apiVersion", "%q is not an API version", entry.APIVersion), true
	case !known && !builtinOnly:
		return finding("apiVersion", "no schema is known for the group %q", group), false
	case len(served) > 0:
		return finding("apiVersion", "%s is not served as %q; %s", entry.Kind, entry.APIVersion, successor(served)), true
	case len(inGroup) == 0:
		return finding("apiVersion", "no kind is served in the group %q", group), true
	}
	var names []string
	for _, k := range inGroup {
		names = append(names, k.Kind)
	}
	slices.Sort(names)
	hint := cmp.Or(didYouMean(nearest(entry.Kind, names)), "; it has "+strings.Join(slices.Compact(names), ", "))
	return finding("kind", "%s has no kind %q%s", cmp.Or(group, "the core group"), entry.Kind, hint), true
}

// apiVersionsOf lists where a kind is served, preferred first: in the given
// group if it has the kind, and else in any.
func (c *Catalog) apiVersionsOf(kind string, inGroup []*Kind) []string {
	var found []*Kind
	for _, descriptor := range c.kinds {
		if k := descriptor.Describe(); k.Kind == kind {
			found = append(found, k)
		}
	}
	if own := slices.DeleteFunc(slices.Clone(inGroup), func(k *Kind) bool { return k.Kind != kind }); len(own) > 0 {
		found = own
	}
	var preferred, others []string
	for _, k := range found {
		if k.Preferred {
			preferred = append(preferred, k.APIVersion())
		} else {
			others = append(others, k.APIVersion())
		}
	}
	return append(preferred, others...)
}

func successor(apiVersions []string) string {
	if len(apiVersions) == 0 {
		return "nothing replaces it"
	}
	return fmt.Sprintf("write %s", strings.Join(apiVersions, " or "))
}
