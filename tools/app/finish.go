package app

import (
	"cmp"
	"fmt"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/parallel"
	"github.com/kindsmith/kindsmith/tools/internal/reach"
	"github.com/kindsmith/kindsmith/tools/policy"
	"github.com/kindsmith/kindsmith/tools/validate"
)

// finish is the one place that every emitted object passes through, whatever produced it.
func (b *build) finish() {
	var units []*unit
	var crds []validate.Declaration
	for _, a := range b.applications {
		units = append(units, a.units...)
		for _, p := range a.ordered {
			for _, o := range p.Objects {
				if o.Is("apiextensions.k8s.io", "CustomResourceDefinition") {
					crds = append(crds, validate.Declaration{Root: &o.Root, Place: fmt.Sprintf("%s:%d", o.Origin.File, o.Origin.At.Line)})
				}
			}
		}
	}
	if len(crds) > 0 {
		b.checker = b.checker.With(crds...)
	}
	parallel.Each(b.ctx, units, func(u *unit) {
		u.placeFluxObjects()
		for _, p := range u.own {
			for _, o := range p.Objects {
				u.finish(o)
			}
		}
	})
}

func (u *unit) finish(o *Object) {
	b, k := u.application.build, o.kind
	entry := kinds.Entry{APIVersion: o.Root.GetString("apiVersion"), Kind: o.Kind()}
	if entry.APIVersion == "" || entry.Kind == "" {
		u.refuseIn(o, policy.UnreadableObject, "", "an object needs an apiVersion and a kind")
		return
	}
	if descriptor := b.checker.Catalog().Find(entry.APIVersion, entry.Kind); descriptor != nil {
		k = descriptor.Describe()
	}
	if o.carried != nil {
		u.settleScope(o, k)
	}
	if pinned := reach.Pinned().Find(entry.APIVersion, entry.Kind); pinned != nil {
		k = pinned.Describe()
	}
	u.checkMetadata(o, k)
	if !o.shared {
		u.stampLabel(o, k)
	}
	entry.Root = o.Root
	result := b.checker.Check("", &entry)
	for i, finding := range result.Findings {
		if finding.Code == policy.CodeOperator {
			result.Findings[i].Severity = kinds.Error
		}
	}
	u.report(o.Origin, o.String(), &o.Root, result.Findings...)
	if result.Encrypted > 0 && !o.Is("", "Secret") {
		u.refuseIn(o, policy.UnreadableObject, "sops", "the policy cannot read encrypted values, which only a Secret may have")
	}
	if result.Status == validate.Unchecked && o.Name() == "" {
		u.refuseIn(o, kinds.CodeRequired, "metadata.name", "an object needs a name")
	}
}

func (u *unit) refuseIn(o *Object, code kinds.Code, path, format string, args ...any) {
	u.report(o.Origin, o.String(), &o.Root, kinds.FindingAt(&o.Root, path, code, format, args...))
}

// settleScope gives a carried object its namespace. Kubernetes and a CRD that the build is given
// outrank the author's statement, and that outranks a pinned CRD.
func (u *unit) settleScope(o *Object, k *kinds.Kind) {
	carried, namespace := o.carried, o.Root.GetString("metadata", "namespace")
	scope := cmp.Or(carried.Stated, carried.Assumed)
	if k != nil {
		isPinned := k.Pin().Version != ""
		if !isPinned && carried.Stated != "" && carried.Stated != k.Scope {
			u.refuseIn(o, CodeScope, "kind", "its CustomResourceDefinition says that the kind is %s, not %s", k.Scope, carried.Stated)
			return
		}
		if k.Builtin() || carried.Stated == "" {
			scope = k.Scope
		}
	}
	switch {
	case scope == kinds.Namespaced && namespace == "":
		o.Root = o.Root.Set(document.NewString(carried.Namespace), "metadata", "namespace")
	case carried.Rendered:
	case scope == kinds.Cluster && namespace != "":
		u.refuseIn(o, CodeScope, "metadata.namespace", "the kind is cluster-scoped, and takes no namespace")
	case scope == "" && namespace == "":
		u.refuseIn(o, CodeScope, "kind", "the kind's scope is unknown; give its CRD, a namespace or an entry of scopeOverrides")
	}
}
