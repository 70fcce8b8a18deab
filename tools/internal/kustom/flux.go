package kustom

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
	"github.com/kindsmith/kindsmith/tools/internal/tree"
)

// newPlan reads a folder as kustomize-controller prepares it: with a generated
// kustomization if it has none, and with the overlay's fields added.
func newPlan(t *tree.Tree, dir string, overlay Overlay) *plan {
	p := &plan{Result: &Result{}, tree: t}
	var base types.Kustomization
	if name := kustomizationIn(t, dir); name != "" {
		p.top = p.readFolder(name, nil, false)
		// Flux reads this one leniently, and writes it anew.
		if len(p.Faults) == 0 {
			if err := yaml.Unmarshal(p.top.file.Text(), &base); err != nil {
				p.Faults = append(p.Faults, Fault{p.top.place(p.top.authored), lastCause(err)})
			}
		}
	} else {
		p.top = &folder{path: path.Join(dir, "kustomization.yaml"), authored: new(document.NewObject())}
		base.Resources = p.scan(dir, dir, overlay.Plain)
	}
	if len(p.Faults) > 0 {
		return p
	}
	components := overlay.addTo(&base, p, dir)
	given, err := document.FromValue(base)
	if err != nil {
		p.Faults = append(p.Faults, Fault{overlay.Locate("path"), err.Error()})
	}
	// An empty list keeps kustomize from calling the kustomization empty.
	if p.top.given = &given; given.Get("resources") == nil {
		given = given.With(document.NewList().As("resources"))
	}
	p.fill(p.top)
	if p.top.file == nil {
		for _, name := range base.Resources {
			p.addEntry(p.top, name, overlay.Locate("path"), false)
		}
	}
	for _, i := range components {
		p.addEntry(p.top, overlay.Spec.Items("components")[i].Text, overlay.Locate(fmt.Sprintf("components[%d]", i)), true)
	}
	for i := range overlay.Spec.Items("patches") {
		item := overlay.Spec.Items("patches")[i].Without("path")
		p.addPatch(p.top, &item, func(key string) tree.Place { return overlay.Locate(fmt.Sprintf("patches[%d].%s", i, key)) })
	}
	return p
}

// addTo adds the overlay's fields, and returns the places of the components that it added.
func (o Overlay) addTo(k *types.Kustomization, p *plan, dir string) (components []int) {
	k.Namespace = cmp.Or(o.Spec.GetString("targetNamespace"), k.Namespace)
	k.NamePrefix = cmp.Or(o.Spec.GetString("namePrefix"), k.NamePrefix)
	k.NameSuffix = cmp.Or(o.Spec.GetString("nameSuffix"), k.NameSuffix)
	// What is not of its type is the schema's to report.
	for _, item := range o.Spec.Items("patches") {
		added := types.Patch{Patch: item.GetString("patch")}
		if target := item.Get("target"); target != nil {
			_ = json.Unmarshal(target.AppendJSON(nil), &added.Target)
		}
		k.Patches = append(k.Patches, added)
	}
	for i, item := range o.Spec.Items("components") {
		switch {
		case isRemote(item.Text) || path.IsAbs(item.Text):
			p.Faults = append(p.Faults, Fault{o.Locate(fmt.Sprintf("components[%d]", i)), "a component's path must be local and relative"})
		case p.tree.IsDir(path.Join(dir, item.Text)) || !o.Spec.IsTrue("ignoreMissingComponents"):
			k.Components, components = append(k.Components, item.Text), append(components, i)
		}
	}
	for _, item := range o.Spec.Items("images") {
		i := slices.IndexFunc(k.Images, func(image types.Image) bool { return image.Name == item.GetString("name") })
		if i < 0 {
			i, k.Images = len(k.Images), append(k.Images, types.Image{Name: item.GetString("name")})
		}
		k.Images[i].NewName = cmp.Or(item.GetString("newName"), k.Images[i].NewName)
		if tag, digest := item.GetString("newTag"), item.GetString("digest"); tag+digest != "" {
			k.Images[i].NewTag, k.Images[i].Digest = tag, digest
		}
	}
	for _, item := range o.Spec.Items("buildMetadata") {
		k.BuildMetadata = append(k.BuildMetadata, item.Text)
	}
	return components
}

// scan lists the resources of a generated kustomization: the YAML files at
// any depth, and each folder that has a kustomization of its own.
func (p *plan) scan(top, dir string, plain bool) (resources []string) {
	for _, name := range p.tree.List(dir) {
		relative := "./" + strings.TrimPrefix(name, top+"/")
		switch file := p.tree.File(name); {
		case file != nil:
			if tree.IsYAML(name) && (!plain || holdsObjects(file)) {
				resources = append(resources, relative)
			}
		case plain && p.passesOver(name):
		case kustomizationIn(p.tree, name) != "":
			resources = append(resources, relative)
		default:
			resources = append(resources, p.scan(top, name, plain)...)
		}
	}
	return resources
}

func holdsObjects(file *tree.File) bool {
	return slices.ContainsFunc(file.Documents(), func(doc document.Document) bool { return !manifest.IsForeign(&doc, file.Text()) })
}

// passesOver reports whether a folder is another tool's to build, or only a part of a build.
func (p *plan) passesOver(dir string) bool {
	if name := kustomizationIn(p.tree, dir); name != "" && bytes.Contains(p.tree.File(name).Text(), []byte("kind: Component")) {
		return true
	}
	if OtherTool(p.tree, dir) != "" {
		p.PassedOver = append(p.PassedOver, dir)
		return true
	}
	return false
}

// OtherTool says what a folder is, if it is a Fleet bundle or a Helm chart.
func OtherTool(t *tree.Tree, dir string) string {
	switch {
	case t.File(path.Join(dir, "fleet.yaml")) != nil && !holdsObjects(t.File(path.Join(dir, "fleet.yaml"))):
		return "Fleet bundle"
	case t.File(path.Join(dir, "Chart.yaml")) != nil:
		return "chart folder"
	default:
		return ""
	}
}
