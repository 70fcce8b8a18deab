package app

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/kindsmith/kindsmith/inventory"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/app/api"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
	"github.com/kindsmith/kindsmith/tools/internal/parallel"
	"github.com/kindsmith/kindsmith/tools/internal/reach"
)

// Result is a build with no error.
type Result struct {
	Bundles  []*Bundle
	Warnings Problems
}

// Bundle is one application. Its own parts are applied first, and then each group after the one before.
// Where nothing is ordered it has no groups; else its own parts are the shared sources.
type Bundle struct {
	Name, Namespace string
	// File is the input that it comes from.
	File   string
	Parts  []*Part
	Groups []Group
}

// Group is the parts that can be applied at the same time.
type Group struct {
	Name  string
	Parts []*Part
}

// Intent is what a component asks of whatever delivers it. It is in no object.
type Intent struct{ PruneProtection, ForceReplace bool }

// Part is a component with its traits, or a component that a rule emitted under another name.
type Part struct {
	Name string
	// Component is the authored one, and is empty for a shared source.
	Component string
	Objects   []*Object
	Intent    Intent
	// LayoutName is set where the author or the hook names a chart's own Kustomization.
	LayoutName string

	unit             *unit
	origin, placedBy *Origin
	shared           bool
	tier             api.Tier
	waits            []wait
}

// HookGroup is the objects of a rendered chart that are applied together.
type HookGroup struct {
	Name string
	// Named is set where the author or the hook chose the name, which is then that of its Kustomization too.
	Named   bool
	Objects []*Object
}

// HookGroups returns the objects of a chart that has hooks, in the order to apply them.
func (p *Part) HookGroups() (groups []HookGroup) {
	for _, o := range p.Objects {
		if o.carried == nil || o.carried.HookGroup == "" {
			continue
		}
		if len(groups) == 0 || groups[len(groups)-1].Name != o.carried.HookGroup {
			groups = append(groups, HookGroup{Name: o.carried.HookGroup, Named: o.carried.HookGroupNamed})
		}
		groups[len(groups)-1].Objects = append(groups[len(groups)-1].Objects, o)
	}
	return groups
}

// Object is an emitted object. [document.Node.Value] gives it in unstructured form.
type Object struct {
	Root   document.Node
	Origin *Origin

	// kind is set for a kind component's object, and carried for any other.
	kind     *kinds.Kind
	carried  *Carried
	platform map[string]string
	shared   bool
}

// Kind returns the object's kind.
func (o *Object) Kind() string { return o.Root.GetString("kind") }

// Name returns the object's name.
func (o *Object) Name() string { return o.Root.GetString("metadata", "name") }

// String returns the kind and the name.
func (o *Object) String() string { return o.Kind() + " " + o.Name() }

// Is reports whether the object is of a kind, in any version.
func (o *Object) Is(group, kind string) bool {
	return o.Kind() == kind && manifest.Group(o.Root.GetString("apiVersion")) == group
}

// PodSpec returns the keys of a workload's pod spec, or nil if it is none that a trait may change.
func (o *Object) PodSpec() []string {
	descriptor := reach.Pinned().Find(o.Root.GetString("apiVersion"), o.Kind())
	if descriptor == nil || !descriptor.Describe().Builtin() || o.Is("", "PodTemplate") || o.carried != nil && o.carried.Closed {
		return nil
	}
	for v := range reach.In(descriptor.Describe(), &o.Root) {
		if v.Role == inventory.Pod {
			return v.Keys
		}
	}
	return nil
}

// Objects returns the bundle's objects in the order to apply them.
func (b *Bundle) Objects() (all []*Object) {
	for _, group := range append([]Group{{Parts: b.Parts}}, b.Groups...) {
		for _, p := range group.Parts {
			all = append(all, p.Objects...)
		}
	}
	return all
}

// WriteYAML writes all objects as one stream with sorted keys, or nothing if one cannot be written.
func (r *Result) WriteYAML(w io.Writer) (err error) {
	type batch struct {
		objects []*Object
		text    bytes.Buffer
		err     error
	}
	var batches []*batch
	for _, bundle := range r.Bundles {
		for objects := range slices.Chunk(bundle.Objects(), 32) {
			batches = append(batches, &batch{objects: objects})
		}
	}
	parallel.Each(context.Background(), batches, func(b *batch) {
		for _, o := range b.objects {
			b.text.WriteString("---\n")
			b.err = errors.Join(b.err, new(o.Root.Sorted()).WriteYAML(&b.text))
		}
	})
	for _, b := range batches {
		err = errors.Join(err, b.err)
	}
	for i := 0; i < len(batches) && err == nil; i++ {
		_, err = batches[i].text.WriteTo(w)
	}
	return err
}
