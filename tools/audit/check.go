package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
	"github.com/kindsmith/kindsmith/tools/internal/parallel"
	"github.com/kindsmith/kindsmith/tools/policy"
	"github.com/kindsmith/kindsmith/tools/validate"
)

// check gives every object of the cluster its result.
func (c *cluster) check() {
	c.checker = c.checker.With(c.declarations()...)
	unread := c.unread()
	parallel.Each(c.ctx, slices.Collect(slices.Chunk(c.objects, 16)), func(some []*object) {
		for _, o := range some {
			c.checkSchema(o)
			c.checkReferences(o, unread)
		}
	})
	c.checkCycles()
	c.checkAppliedOnce()
	c.checkFleet()
}

// declarations returns the cluster's CRDs, weakest first: those of fetched artifacts, of charts, and of the repository.
func (c *cluster) declarations() (crds []validate.Declaration) {
	rank := func(o *object) int {
		switch {
		case o.unit.is(releaseKind):
			return 1
		case strings.HasPrefix(o.unit.artifact, "oci://"):
			return 0
		default:
			return 2
		}
	}
	for _, o := range slices.SortedStableFunc(slices.Values(c.byKind[crdKind]), func(a, b *object) int { return rank(a) - rank(b) }) {
		place := o.unit.artifact
		if rank(o) == 2 {
			at := o.place(kinds.Finding{})
			place = fmt.Sprintf("%s:%d", at.File, at.Line)
		} else if slices.ContainsFunc(o.unit.findings, func(f kinds.Finding) bool { return f.Code == CodeUnpinned }) {
			place += ", unpinned"
		}
		crds = append(crds, validate.Declaration{Root: &o.root, Place: place})
	}
	return crds
}

func (c *cluster) checkSchema(o *object) {
	entry := kinds.Entry{Root: o.root, APIVersion: o.root.GetString("apiVersion"), Kind: o.Kind}
	if entry.APIVersion == "" || entry.Kind == "" {
		o.result = validate.Result{Status: validate.Unchecked, Authority: validate.None, Reason: "its kind is not known", Name: o.name, Findings: kinds.Findings{}}
		if o.root.Get("apiVersion") == nil && !o.unit.is(releaseKind) {
			o.fail(kinds.CodeRequired, "apiVersion", `missing required field "apiVersion"`)
		}
		return
	}
	o.result = c.checker.Check("", &entry)
	r := &o.result
	if descriptor := c.checker.Catalog().Find(entry.APIVersion, entry.Kind); descriptor != nil {
		c.checkScope(o, descriptor.Describe().Scope)
	}
	r.Name = cmp.Or(o.root.Get("metadata", "name"), &document.Node{}).Text
	for _, n := range o.root.All() {
		if n.Kind == document.Unknown && !manifest.IsEncrypted(n.Text) {
			r.Unknown++
		}
	}
	for i, f := range r.Findings {
		r.Findings[i] = o.place(o.asApplied(f))
		if f.Message == r.Reason {
			r.Reason = r.Findings[i].Message
		} else if r.Authority == validate.Pinned && f.Severity == kinds.Error && !policy.Refuses(f.Code) {
			r.Findings[i].Message += fmt.Sprintf("; held to %s: if your cluster's CRD differs, give it with --crds, or ignore this in %s", r.Schema, validate.ConfigName)
		}
	}
}

// asApplied weighs a finding as Flux would meet it.
func (o *object) asApplied(f kinds.Finding) kinds.Finding {
	switch install := o.unit.spec().Get("install", "serverSideApply"); {
	case o.unit.lacksValues != "" && f.Severity == kinds.Error:
		f.Severity, f.Message = kinds.Warning, f.Message+"; the chart was rendered without "+o.unit.lacksValues
	case o.root.GetString("metadata", "annotations", "kustomize.toolkit.fluxcd.io/ssa") == "Ignore":
		f.Severity = kinds.Warning
	case f.Code == kinds.CodeApplyRefuses && o.unit.lacksValues == "" && (install == nil || install.Bool()):
		f.Severity = kinds.Error
	}
	// validate's advice on a variable is to audit.
	f.Message, _, _ = strings.Cut(f.Message, "; it holds a ${variable}")
	return f
}

// checkScope clears the namespace that kustomize stamps on a cluster-scoped object, and demands one of the rest.
func (c *cluster) checkScope(o *object, scope kinds.Scope) {
	const lacking = "Flux applies no namespaced object without a namespace; give it one, or give its Kustomization a targetNamespace"
	switch {
	case scope == kinds.Cluster:
		o.result.Namespace = ""
	case o.unit.is(releaseKind):
		o.result.Namespace = o.namespace
	case c.plain || o.root.Get("metadata", "namespace") != nil:
	case o.unit.definition == nil:
		// What applies the entry point is not in sight, and may give one.
		o.warn(kinds.CodeRequired, "metadata.namespace", lacking)
	default:
		o.fail(kinds.CodeRequired, "metadata.namespace", lacking)
	}
}

// checkAppliedOnce warns of an object that two units apply.
func (c *cluster) checkAppliedOnce() {
	first := map[id]*object{}
	for _, o := range c.objects {
		applied := id{o.remote, o.GroupKind, o.result.Namespace, o.name}
		if earlier := first[applied]; earlier == nil {
			first[applied] = o
		} else if earlier.unit != o.unit && o.name != "" {
			o.warn(CodeAppliedTwice, "metadata.name", "both %s and %s apply it, so each may undo or prune the other's", earlier.unit.title(), o.unit.title())
		}
	}
}
