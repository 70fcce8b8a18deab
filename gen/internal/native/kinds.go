// Package native builds the model of Kubernetes' built-in kinds from their Go
// types, their comment tags, and the facts that only the API server's code holds.
package native

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kindsmith/kindsmith/gen/internal/load"
	"github.com/kindsmith/kindsmith/gen/internal/model"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/crd"
)

// Source returns every kind of the packages that the API server stores at the pin.
func Source(program *load.Program, packages []*load.Package) (*model.Source, error) {
	b := newBuilder(program)
	source := &model.Source{}
	versions := map[schema.GroupKind][]*kinds.Kind{}
	for _, pkg := range packages {
		pinned, err := version.ParseGeneric(pkg.Module.Version)
		if err != nil {
			return nil, fmt.Errorf("%s is not a released Kubernetes module, so it cannot be a builtin source", pkg.Module.Path)
		}
		release := version.MajorMinor(1, pinned.Minor())
		group, _ := load.Tag(load.PackageComments(pkg), "groupName")
		for _, name := range pkg.Types.Scope().Names() {
			tags := b.clientTags(pkg, name)
			if tags == nil {
				continue
			}
			k := &kinds.Kind{Group: cmp.Or(group, shortGroup(pkg)), Version: pkg.Name, Kind: name, Scope: kinds.Namespaced, Origin: kinds.FromTags}
			k.Lifecycle = b.lifecycle(k, tags, release)
			if removed := reached(release, k.Lifecycle.RemovedIn); removed || !b.isStored(k, tags) {
				if !removed {
					k.Lifecycle = kinds.Lifecycle{}
				}
				source.Absent = append(source.Absent, kinds.AbsentKind{APIVersion: k.APIVersion(), Kind: name, Lifecycle: k.Lifecycle})
				continue
			}
			if _, ok := load.Tag(tags, "genclient:nonNamespaced"); ok {
				k.Scope = kinds.Cluster
			}
			k.Schema = b.schema(load.KindType(pkg, name), name)
			k.DropsStatus = b.types[k.Schema.Ref].Field("status") != nil
			k.NameFormat = b.nameFormat(k)
			groupKind := k.GroupVersionKind().GroupKind()
			versions[groupKind] = append(versions[groupKind], k)
			source.Kinds = append(source.Kinds, model.NewKind(k, pkg.Types.Scope().Lookup(name), pkg.Module.Path))
		}
	}
	for _, ofKind := range versions {
		crd.Rank(ofKind)
	}
	slices.SortFunc(source.Absent, func(a, b kinds.AbsentKind) int {
		return cmp.Or(cmp.Compare(a.APIVersion, b.APIVersion), cmp.Compare(a.Kind, b.Kind))
	})
	for _, definition := range b.types {
		source.Types = append(source.Types, *definition)
	}
	b.reportUnused(packages)
	return source, errors.Join(b.errs...)
}

// shortGroup is the group of a package that names none: the core group, or
// one of the old ones that are called after their folder.
func shortGroup(pkg *load.Package) string {
	group, _, _ := strings.Cut(strings.TrimPrefix(pkg.PkgPath, pkg.Module.Path+"/"), "/")
	return strings.TrimPrefix(group, "core")
}

// clientTags returns the comment lines of a type that the server has an
// endpoint for, and nil for any other.
func (b *builder) clientTags(pkg *load.Package, name string) []string {
	if load.KindType(pkg, name) == nil || !strings.HasPrefix(pkg.Name, "v") {
		return nil
	}
	tags := b.program.Comments(pkg.Types.Scope().Lookup(name))
	if _, ok := load.Tag(tags, "genclient"); !ok {
		return nil
	}
	return tags
}

func (b *builder) isStored(k *kinds.Kind, tags []string) bool {
	_, noVerbs := load.Tag(tags, "genclient:noVerbs")
	verbs, limited := load.Tag(tags, "genclient:onlyVerbs")
	return !noVerbs && (!limited || strings.Contains(verbs, "get")) && !b.kindException(k).notStored
}

// lifecycle reads the tags as prerelease-lifecycle-gen does: a version that
// is not stable is deprecated after three releases, and removed after three more.
func (b *builder) lifecycle(k *kinds.Kind, tags []string, release *version.Version) kinds.Lifecycle {
	tag := func(name string) string {
		value, _ := load.Tag(tags, "k8s:prerelease-lifecycle-gen:"+name)
		return value
	}
	exception := b.kindException(k)
	l := kinds.Lifecycle{Introduced: tag("introduced"), DeprecatedIn: tag("deprecated"), RemovedIn: cmp.Or(exception.removedIn, tag("removed"))}
	if k.Stage() != "stable" {
		if l.Introduced == "" && exception.name == "" && b.isStored(k, tags) {
			b.errs = append(b.errs, fmt.Errorf("%s has no lifecycle tags; say in kindExceptions whether it is still served", k))
		}
		l.DeprecatedIn = cmp.Or(l.DeprecatedIn, threeAfter(l.Introduced))
		l.RemovedIn = cmp.Or(l.RemovedIn, threeAfter(l.DeprecatedIn))
	}
	l.Deprecated = reached(release, l.DeprecatedIn)
	if parts := strings.Split(tag("replacement"), ","); len(parts) == 3 {
		l.Replacement = schema.GroupVersion{Group: parts[0], Version: parts[1]}.String() + " " + parts[2]
	}
	return l
}

func threeAfter(release string) string {
	parsed, err := version.ParseGeneric(release)
	if err != nil {
		return ""
	}
	return parsed.AddMinor(3).String()
}

func reached(release *version.Version, milestone string) bool {
	parsed, err := version.ParseGeneric(milestone)
	return err == nil && release.AtLeast(parsed)
}

func (b *builder) kindException(k *kinds.Kind) kindException {
	for _, exception := range kindExceptions {
		if exception.name == k.String() || exception.name == k.APIVersion() {
			b.used[exception.name] = true
			return exception
		}
	}
	return kindException{}
}
