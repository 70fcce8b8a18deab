// Package layout plans a cluster's GitOps tree in memory, checks it once, and
// then writes it to a folder or a tar. The model is in package api.
package layout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/kindsmith/kindsmith/generated/app/tables"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/app/builtin"
	"github.com/kindsmith/kindsmith/tools/layout/api"
	"github.com/kindsmith/kindsmith/tools/validate"
)

// The codes that only a layout has, beside those of package app.
const (
	// CodeNotCarried is a setting that nothing in the tree would carry.
	CodeNotCarried kinds.Code = "not-carried"
	// CodeTwoOwners is an object, a directory or a name that two parties claim.
	CodeTwoOwners kinds.Code = "two-owners"
	CodePath      kinds.Code = "path"
)

// Options are the settings of a plan.
type Options struct {
	// Build is for the applications. What the document states of it outranks this.
	Build app.Options
	// Registry defaults to the built-in one.
	Registry *app.Registry
}

// planner is one cluster on its way to a tree.
type planner struct {
	Options
	ctx  context.Context
	file string
	root *document.Node
	spec *api.ClusterSpec
	// namespace is that of the engine's objects.
	namespace string
	problems  app.Problems
	checker   *validate.Checker

	built        map[string][]*app.Bundle
	top, rootDir *dir
	engineDir    *dir
	// rootUnit is the directory of the bundles that would be in the root node's own.
	rootUnit *dir
	nodes    map[string]*node
	bundles  map[string]*bundle
	units    []*unit
	owners   map[identity]*object
}

// party is a place in the document, and what stands there.
type party struct{ path, what string }

func (p party) below(format string, args ...any) party {
	return party{p.path + "." + fmt.Sprintf(format, args...), p.what}
}

func (p *planner) refuse(at party, code kinds.Code, format string, args ...any) {
	finding := kinds.FindingAt(p.root, at.path, code, format, args...)
	finding.File = p.file
	p.problems = append(p.problems, app.Problem{Finding: finding})
}

func (p *planner) report(file string, findings kinds.Findings) {
	for _, finding := range findings.InFile(file) {
		p.problems = append(p.problems, app.Problem{Finding: finding})
	}
}

func (p *planner) failed() bool {
	return slices.ContainsFunc(p.problems, func(problem app.Problem) bool { return problem.Severity == kinds.Error })
}

// Plan lays out a cluster that was built in Go. Its paths start at the working folder.
func Plan(ctx context.Context, cluster api.Cluster, options Options) (*Tree, error) {
	cluster.APIVersion, cluster.Kind = cmp.Or(cluster.APIVersion, api.Version), cmp.Or(cluster.Kind, "Cluster")
	root, err := document.FromValue(cluster)
	if err != nil {
		return nil, err
	}
	return (&planner{Options: options, ctx: ctx, root: &root}).plan()
}

// PlanDocument lays out a Cluster document. If the input is at fault the error is [app.Problems].
func PlanDocument(ctx context.Context, in app.Input, options Options) (*Tree, error) {
	p := &planner{Options: options, ctx: ctx, file: in.Name, root: new(document.Node)}
	docs := slices.Collect(document.All(in.Data))
	for _, doc := range docs {
		p.report(p.file, kinds.FindingsOf(doc.Faults))
	}
	if len(docs) != 1 {
		p.refuse(party{}, kinds.CodeNotAnObject, "the file must hold one Cluster, and has %d documents", len(docs))
	}
	if p.failed() {
		return nil, p.problems
	}
	p.root = &docs[0].Root
	return p.plan()
}

func (p *planner) plan() (*Tree, error) {
	if p.root.GetString("apiVersion") != api.Version || p.root.GetString("kind") != "Cluster" {
		p.refuse(party{path: "kind"}, kinds.CodeWrongKind, "the document must be a Cluster of %s", api.Version)
		return nil, p.problems
	}
	var cluster api.Cluster
	verdict := tables.ClusterKind.CheckNode(p.root)
	if p.report(p.file, verdict.Findings); !p.failed() && p.root.Get("spec", "root") == nil {
		p.refuse(party{path: "spec"}, kinds.CodeRequired, "needs a root")
	}
	if p.failed() {
		return nil, p.problems
	}
	if err := verdict.Decode(&cluster); err != nil {
		return nil, err
	}
	p.spec, p.namespace = &cluster.Spec, cmp.Or(string(cluster.Spec.Namespace), "flux-system")
	if p.spec.ArgoCD != nil {
		p.namespace = cmp.Or(string(p.spec.Namespace), "argocd")
	}
	if p.Registry == nil {
		p.Registry = builtin.Registry()
	}
	err := p.buildApplications()
	if problems, ok := errors.AsType[app.Problems](err); ok {
		p.problems = append(p.problems, problems...)
	} else if err != nil {
		return nil, err
	}
	p.walk()
	p.makeUnits()
	p.bootstrap()
	p.placePatches()
	p.checkOrder()
	p.renderUnits()
	p.checkObjects()
	tree := &Tree{Top: p.top.path, ledger: ledgerPrefix + string(cluster.Metadata.Name)}
	if tree.Files, err = p.files(); p.failed() {
		return nil, slices.Compact(p.problems)
	}
	tree.Warnings = p.problems
	return tree, errors.Join(err, p.ctx.Err())
}

// resolve returns the path of a file that the document names.
func (p *planner) resolve(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(p.file), name)
}
