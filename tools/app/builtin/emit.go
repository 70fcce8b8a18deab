package builtin

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
)

// fields are a custom resource's properties. Its Go type is not linked, since some
// of those are under AGPL-3.0; its table checks what is written here.
type fields map[string]any

// set adds a value unless it is the zero of its type.
func set[T comparable](f fields, key string, value T) {
	if value != *new(T) {
		f[key] = value
	}
}

func setList[T any](f fields, key string, items []T) {
	if len(items) > 0 {
		f[key] = items
	}
}

type nameRef struct {
	Name string `json:"name"`
}

// text returns an optional name, or "".
func text[T ~string](name *T) string {
	if name == nil {
		return ""
	}
	return string(*name)
}

func appLabel(c *app.Context) map[string]string {
	return map[string]string{"app": app.Shorten(c.Name, "", validation.LabelValueMaxLength)}
}

// emit adds a kind component with the label app.
func emit(c *app.Context, kind, name string, properties any) {
	c.Emit(app.Element{Type: kind, Properties: properties, Object: app.Metadata{Name: name, Labels: appLabel(c)}})
}

// forbid refuses each of the properties that is written.
func forbid(c *app.Context, why string, keys ...string) {
	for _, key := range keys {
		if written := c.Written(key); written != nil && written.Kind != document.Null {
			c.RefuseAs(kinds.CodeForbidden, key, "%s", why)
		}
	}
}

func appendTo(n document.Node, key string, item any) document.Node {
	return n.With(document.NewList(append(slices.Clone(n.Items(key)), manifest.Tree(item))...).As(key))
}

// changePods changes the pod spec of each of the component's workloads, and refuses a property that would change none.
func changePods(c *app.Context, property string, change func(podSpec document.Node) document.Node) {
	changed := false
	for _, o := range c.Objects() {
		if keys := o.PodSpec(); keys != nil {
			o.Root, changed = o.Root.Update(keys, change), true
		}
	}
	if !changed {
		refuseIdle(c, property, "workload")
	}
}

func refuseIdle(c *app.Context, property, needed string) {
	c.RefuseAs(kinds.CodeForbidden, property, "would apply to nothing: the component has no %s", needed)
}

// changeContainers changes the first count containers of one of a pod spec's lists.
func changeContainers(podSpec document.Node, key string, count int, change func(document.Node) document.Node) document.Node {
	containers := slices.Clone(podSpec.Items(key))
	if len(containers) == 0 {
		return podSpec
	}
	for i := range min(count, len(containers)) {
		containers[i] = change(containers[i])
	}
	list := *podSpec.Get(key)
	list.Children = containers
	return podSpec.With(list)
}
