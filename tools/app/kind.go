package app

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
)

// KindComponent defines the component that projects its properties onto one object of a kind.
func KindComponent(k *kinds.Kind) Definition {
	return Definition{
		Position: Component, Type: k.Projection.Name, Contract: Contract{Version: k.Version}, Schema: k,
		run: func(c *Context) { c.project(k) },
	}
}

func (c *Context) project(k *kinds.Kind) {
	properties := c.properties.Without("objectName", "labels", "annotations")
	root, findings := k.Project(c.Name, c.Namespace, &properties)
	if !c.authored {
		root = k.Tidy(&root)
	}
	metadata := root.Get("metadata").With(document.NewString(c.objectName()).As("name"))
	if written := c.Written("objectName"); written != nil && c.authored && written.Kind != document.Null {
		metadata = metadata.With(written.As("name"))
	}
	for _, key := range []string{"labels", "annotations"} {
		if written := c.Written(key); written != nil && written.Kind != document.Null {
			metadata = metadata.With(*written)
		}
	}
	if app := c.Written("labels", "app"); app != nil && app.Text != Shorten(c.Name, "", labelLength) {
		c.RefuseAs(CodeComponentLabel, "labels.app", "the label app is the component's name, %q", c.Name)
	}
	metadata = withStrings(metadata, "labels", c.Object.Labels)
	metadata = withStrings(metadata, "annotations", c.Object.Annotations)
	metadata = withStrings(metadata, "annotations", c.Object.PlatformAnnotations)
	o := &Object{Root: root.With(metadata), Origin: c.origin, kind: k, platform: c.Object.PlatformAnnotations, shared: c.part.shared}
	c.Report(findings...)
	c.log.report(c.origin, o.String(), &o.Root, nullItems(k, &o.Root)...)
	c.part.Objects = append(c.part.Objects, o)
}

// objectName asks the hook only about an authored component: a rule names what it emits, as it writes the references.
func (c *Context) objectName() string {
	if c.authored {
		return c.ResolveName(RoleObject, c.properties.GetString("objectName"), c.Name, "")
	}
	if c.Written("objectName") != nil {
		c.Refuse("objectName", "a rule names an object with Element.Object")
	}
	return cmp.Or(c.Object.Name, c.Name)
}

func withStrings(metadata document.Node, key string, values map[string]string) document.Node {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		metadata = metadata.Set(document.NewString(values[name]), key, name)
	}
	return metadata
}

// Carried is a whole object that a rule hands on as it is.
type Carried struct {
	Root document.Node
	// Namespace is for a namespaced object that has none. It defaults to the application's.
	Namespace string
	// Stated is the scope that the author gives the kind. Assumed is that of a kind which nothing knows.
	Stated, Assumed kinds.Scope
	// Rendered keeps a chart's object as it is where its scope is unknown, or its namespace needless.
	Rendered bool
	// Closed keeps traits from changing its pods.
	Closed bool
	// HookGroup and HookGroupNamed are as in a [HookGroup].
	HookGroup      string
	HookGroupNamed bool
}

// Carry adds a whole object to the component. It is checked as every other is.
func (c *Context) Carry(carried Carried) {
	carried.Namespace = cmp.Or(carried.Namespace, c.Namespace)
	c.part.Objects = append(c.part.Objects, &Object{Root: carried.Root, Origin: c.origin.through(c.rule), carried: &carried, shared: c.part.shared})
}
