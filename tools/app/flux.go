package app

import (
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
)

func (o *Object) isFluxComponent() bool {
	return o.kind != nil && o.kind.Scope == kinds.Namespaced && strings.Contains(o.kind.Group, "fluxcd.")
}

func (o *Object) isReleaseComponent() bool { return o.isFluxComponent() && o.Kind() == "HelmRelease" }

// placeFluxObjects moves the component's Flux objects, and what they read by name, to the Flux namespace.
func (u *unit) placeFluxObjects() {
	a := u.application
	if a.FluxNamespace == "" {
		return
	}
	var objects []*Object
	var read []string
	for _, p := range u.own {
		objects = append(objects, p.Objects...)
	}
	for _, o := range objects {
		if !o.isFluxComponent() {
			continue
		}
		if read = append(read, readByName(o.Root.Get("spec"))...); o.isReleaseComponent() && o.Root.Get("spec", "targetNamespace") == nil {
			o.Root = o.Root.Set(document.NewString(a.namespace), "spec", "targetNamespace")
		}
	}
	for _, o := range objects {
		if o.isFluxComponent() || o.kind != nil && slices.Contains(read, o.String()) {
			o.Root = o.Root.Set(document.NewString(a.FluxNamespace), "metadata", "namespace")
		}
	}
}

// readByName lists the Secrets and ConfigMaps that a Flux spec reads in its own namespace.
func readByName(n *document.Node) (read []string) {
	if n == nil || n.Key == "values" {
		return nil
	}
	switch key := strings.ToLower(n.Key); {
	case strings.HasSuffix(key, "secretref"):
		return []string{"Secret " + n.GetString("name")}
	case key == "configmapref":
		return []string{"ConfigMap " + n.GetString("name")}
	case key == "valuesfrom" || key == "substitutefrom":
		for _, item := range n.Items() {
			read = append(read, item.GetString("kind")+" "+item.GetString("name"))
		}
	}
	for i := range n.Children {
		read = append(read, readByName(&n.Children[i])...)
	}
	return read
}
