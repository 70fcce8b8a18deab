package app

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kindsmith/kindsmith/inventory"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/reach"
)

const labelLength = validation.LabelValueMaxLength

func (u *unit) label() (key, value string) {
	return u.application.ComponentLabel, Shorten(u.Name, "", labelLength)
}

// checkMetadata refuses a reserved key, or another's component label, on an object and in all metadata that it hands on.
func (u *unit) checkMetadata(o *Object, k *kinds.Kind) {
	key, value := u.label()
	check := func(path string, entries []document.Node, areLabels bool) {
		for _, entry := range entries {
			_, isPlatform := o.platform[entry.Key]
			at := slices.IndexFunc(u.application.ReservedKeys, func(reserved string) bool {
				return entry.Key == reserved || strings.HasSuffix(reserved, "/") && strings.HasPrefix(entry.Key, reserved)
			})
			switch {
			case areLabels && entry.Key == key && entry.Text != value && !o.shared:
				u.refuseIn(o, CodeComponentLabel, path+"["+entry.Key+"]", "the component label is %q here, not %q", value, entry.Text)
			case areLabels && (entry.Key == key || entry.Key == "app") || isPlatform && path == "metadata.annotations":
			case at >= 0:
				u.refuseIn(o, CodeReservedKey, path+"["+entry.Key+"]", "the key is reserved by %q", u.application.ReservedKeys[at])
			}
		}
	}
	checkBoth := func(path string, metadata *document.Node) {
		check(path+".labels", metadata.Members("labels"), true)
		check(path+".annotations", metadata.Members("annotations"), false)
	}
	if checkBoth("metadata", o.Root.Get("metadata")); k == nil {
		return
	}
	for v := range reach.In(k, &o.Root) {
		switch v.Role {
		case inventory.Metadata:
			checkBoth(v.Path, v.Node)
		case inventory.Labels, inventory.Annotations:
			check(v.Path, v.Children, v.Role == inventory.Labels)
		default:
		}
	}
}

// stampLabel puts the component label on an object and its templates, or has Flux put it on a chart's pods.
func (u *unit) stampLabel(o *Object, k *kinds.Kind) {
	key, value := u.label()
	holders := [][]string{nil}
	if k != nil {
		for v := range reach.In(k, &o.Root) {
			if v.Role == inventory.Pod && !strings.Contains(v.Path, "[") {
				holders = append(holders, templatesAbove(v.Keys)...)
			}
		}
	}
	for _, holder := range holders {
		// Metadata of the wrong type is left for the verdict to refuse.
		if metadata := o.Root.Get(holder...).Get("metadata"); canHoldKeys(metadata) && canHoldKeys(metadata.Get("labels")) {
			o.Root = o.Root.Set(document.NewString(value), slices.Concat(holder, []string{"metadata", "labels", key})...)
		}
	}
	if renderers := o.Root.Get("spec", "postRenderers"); o.isReleaseComponent() && (renderers == nil || renderers.Kind == document.List || isNull(*renderers)) {
		all := append(slices.Clone(renderers.Items()), labelRenderer(key, value))
		o.Root = o.Root.Set(document.NewList(all...), "spec", "postRenderers")
	}
}

func canHoldKeys(n *document.Node) bool { return n == nil || n.Kind == document.Object || isNull(*n) }

// templatesAbove returns the keys of each template on the way to a pod spec: a CronJob has two.
func templatesAbove(podSpec []string) (templates [][]string) {
	for i, key := range podSpec {
		if key == "template" || key == "jobTemplate" {
			templates = append(templates, podSpec[:i+1])
		}
	}
	return templates
}

type podKind struct {
	*kinds.Kind
	template []string
}

// podKinds are the built-in kinds that have a pod spec, each with the keys of what holds it.
var podKinds = sync.OnceValue(func() (found []podKind) {
	for _, descriptor := range reach.Pinned().Kinds() {
		k := descriptor.Describe()
		if !k.Builtin() || !k.Preferred {
			continue
		}
		for _, r := range inventory.Reaches(k) {
			if r.Role == inventory.Pod {
				found = append(found, podKind{k, r.Steps[:len(r.Steps)-1]})
			}
		}
	}
	return found
})

// labelRenderer is a post-renderer with one patch for each kind of pod. It touches no selector.
func labelRenderer(key, value string) document.Node {
	text := document.NewString
	var patches []document.Node
	for _, k := range podKinds() {
		patch := document.NewObject(text(k.APIVersion()).As("apiVersion"), text(k.Kind.Kind).As("kind")).
			Set(text("any"), "metadata", "name").
			Set(text(value), slices.Concat(k.template, []string{"metadata", "labels", key})...)
		// A target's group is a pattern, and an empty one would match every group.
		target := document.NewObject(text(cmp.Or(k.Group, "^$")).As("group"), text(k.Kind.Kind).As("kind"))
		patches = append(patches, document.NewObject(text(patch.JSON()).As("patch"), target.As("target")))
	}
	return document.NewObject().Set(document.NewList(patches...), "kustomize", "patches")
}
