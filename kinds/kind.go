package kinds

import (
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// Scope says whether a kind's objects live in a namespace.
type Scope string

// The scopes of a [Kind].
const (
	Namespaced Scope = "Namespaced"
	Cluster    Scope = "Cluster"
)

// Origin says where a kind's schema came from.
type Origin string

// The origins of a [Kind].
const (
	// FromCRD is a CRD that a module ships or a user gives.
	FromCRD Origin = "crd"
	// FromMarkers is the CRD that controller-tools derives from the Go types.
	FromMarkers Origin = "markers"
	// FromTags is the Go types and comment tags of a built-in kind.
	FromTags Origin = "tags"
)

// Kind describes one served version of one kind. It names no upstream Go
// type; [Typed] adds that. One without a Scope describes plain properties,
// which have no identity; its Group then says what they belong to.
type Kind struct {
	Group   string `json:"group,omitempty"`
	Version string `json:"version"`
	Kind    string `json:"kind"`
	Scope   Scope  `json:"scope,omitempty"`
	// Preferred marks the version that the plain Go names serve.
	Preferred bool   `json:"preferred,omitempty"`
	Origin    Origin `json:"origin"`
	// Module is the path of the Go module that the schema came from.
	Module string `json:"module,omitempty"`
	// GoType is the upstream type's import path and name.
	GoType string `json:"goType,omitempty"`
	// GoName follows Create and Decode in the generated package.
	GoName string `json:"goName,omitempty"`
	// Experimental marks a version that upstream's stable channel lacks.
	Experimental bool      `json:"experimental,omitempty"`
	Lifecycle    Lifecycle `json:"lifecycle,omitzero"`
	// NameFormat is the format of an object's name, if not [FormatLongName].
	NameFormat string `json:"nameFormat,omitempty"`
	// DropsStatus is set where a create ignores the authored status.
	DropsStatus bool `json:"dropsStatus,omitempty"`
	// ReplicasPath is the field that the scale subresource reads, if there is one.
	ReplicasPath string     `json:"replicasPath,omitempty"`
	Projection   Projection `json:"projection,omitzero"`
	Schema       Schema     `json:"schema"`
	Table        *Table     `json:"-"`

	linkOnce   sync.Once
	linked     *shape
	createOnce sync.Once
	create     *shape
}

// Lifecycle says when a version comes and goes. The releases are Kubernetes'
// own, such as "1.25", and only built-in kinds have them.
type Lifecycle struct {
	Introduced   string `json:"introduced,omitempty"`
	DeprecatedIn string `json:"deprecatedIn,omitempty"`
	RemovedIn    string `json:"removedIn,omitempty"`
	// Deprecated is set if the version is deprecated at the pin.
	Deprecated bool `json:"deprecated,omitempty"`
	// Replacement is the apiVersion and kind to move to.
	Replacement string `json:"replacement,omitempty"`
}

// Table holds what the kinds of one source share.
type Table struct {
	Modules []Module
	// Types are the named types, in one list per generated file.
	Types [][]Schema

	mutex  sync.Mutex
	byName map[string]*Schema
	shapes map[*Schema]*shape
}

// Module is a pinned Go module.
type Module struct {
	Path    string `json:"path"`
	Version string `json:"version"`
	// Licence is an SPDX identifier.
	Licence string `json:"licence,omitempty"`
}

// String returns path@version, less what the module lacks.
func (m Module) String() string { return strings.TrimSuffix(m.Path+"@"+m.Version, "@") }

// Descriptor is a kind as a [Source] lists it: a [*Kind], or a [*Typed] where
// the Go type is linked too.
type Descriptor interface {
	// Describe returns the kind's table.
	Describe() *Kind
	// CheckNode checks one parsed object against the kind.
	CheckNode(root *document.Node) Verdict
}

// Source is the kinds of one upstream project.
type Source struct {
	Name  string
	Kinds []Descriptor
	// Absent lists the kinds that upstream's modules define and no table checks.
	Absent []AbsentKind
}

// AbsentKind is a built-in kind that is removed at the pin or, if
// Lifecycle.RemovedIn is empty, that the API server answers and never stores.
type AbsentKind struct {
	APIVersion string    `json:"apiVersion"`
	Kind       string    `json:"kind"`
	Lifecycle  Lifecycle `json:"lifecycle,omitzero"`
}

// Describe returns the kind itself.
func (k *Kind) Describe() *Kind { return k }

// GroupVersionKind returns the kind's full name.
func (k *Kind) GroupVersionKind() schema.GroupVersionKind {
	return schema.GroupVersionKind{Group: k.Group, Version: k.Version, Kind: k.Kind}
}

// APIVersion returns the apiVersion of the kind's objects.
func (k *Kind) APIVersion() string { return k.GroupVersionKind().GroupVersion().String() }

// String returns the apiVersion and the kind.
func (k *Kind) String() string { return k.APIVersion() + " " + k.Kind }

// Builtin reports whether Kubernetes itself defines the kind.
func (k *Kind) Builtin() bool { return k.Origin == FromTags }

// Stage returns "alpha", "beta" or "stable".
func (k *Kind) Stage() string {
	for _, stage := range []string{"alpha", "beta"} {
		if strings.Contains(k.Version, stage) {
			return stage
		}
	}
	return "stable"
}

// Pin returns the module that the schema came from, or the zero Module.
func (k *Kind) Pin() Module {
	for _, module := range k.Table.Modules {
		if module.Path == k.Module {
			return module
		}
	}
	return Module{}
}

// Resolve returns the type that a row refers to, or the row if it has no Ref.
func (t *Table) Resolve(row *Schema) *Schema {
	if row.Ref == "" {
		return row
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.byName == nil {
		t.byName = map[string]*Schema{}
		for _, types := range t.Types {
			for i := range types {
				t.byName[types[i].Name] = &types[i]
			}
		}
	}
	return t.byName[row.Ref]
}

// AddToScheme registers the source's kinds that have a Go type, and their lists.
func (s *Source) AddToScheme(scheme *runtime.Scheme) error {
	for _, descriptor := range s.Kinds {
		if typed, ok := descriptor.(goKind); ok {
			typed.addToScheme(scheme)
		}
	}
	return nil
}

func (k *Kind) isSecret() bool { return k.Builtin() && k.Kind == "Secret" }
