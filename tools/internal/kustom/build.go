// Package kustom runs kustomize in process as kustomize-controller would,
// without the network, plugins or the disk, and says where each value of the
// result was authored.
package kustom

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/parallel"
	"github.com/kindsmith/kindsmith/tools/internal/tree"
)

// Overlay is what a Flux Kustomization adds to the folder that it builds.
type Overlay struct {
	// Spec may be nil.
	Spec *document.Node
	// Locate returns where a path in the spec was authored.
	Locate func(path string) tree.Place
	// Plain is for a folder that Flux does not build. A generated kustomization
	// then leaves out what is no manifest, and its folders are built apart.
	Plain bool
}

// Fault is a message about a place.
type Fault struct {
	tree.Place
	Message string
}

// Result is one build. It has objects unless it has faults or is unread.
type Result struct {
	Objects []*Object
	Faults  []Fault
	// Unread says why the build cannot be made offline.
	Unread string
	// Remote are the remote bases that were left out, each with its address as the message.
	Remote []Fault
	// PassedOver are the folders of other tools that a plain build left out.
	PassedOver []string
	// Files are those that the build reads.
	Files []*tree.File
}

// Build builds a folder of a tree.
func Build(ctx context.Context, t *tree.Tree, dir string, overlay Overlay) *Result {
	p := newPlan(t, dir, overlay)
	if len(p.Faults) > 0 || p.Unread != "" {
		return p.Result
	}
	// kustomize gets each kustomization as it was read here, and so cannot find an address that was missed.
	p.given = edits{}
	for _, f := range p.folders {
		p.given[f.path] = f.root().AppendJSON(nil)
	}
	apart := overlay.Plain && p.top.file == nil
	objects, err := p.runParts(ctx, p.parts(apart), apart)
	if err != nil {
		p.explain(err, overlay)
		return p.Result
	}
	p.Objects = objects
	p.trace(overlay)
	return p.Result
}

// runParts runs each part, or the whole if the parts do not add up.
func (p *plan) runParts(ctx context.Context, parts []edits, mayOverlap bool) ([]*Object, error) {
	if len(parts) == 1 {
		return p.run(parts[0])
	}
	type job struct {
		edits
		objects []*Object
		err     error
	}
	var jobs []*job
	for _, part := range parts {
		jobs = append(jobs, &job{edits: part})
	}
	parallel.Each(ctx, jobs, func(j *job) { j.objects, j.err = p.run(j.edits) })
	var all []*Object
	ids := map[[4]string]bool{}
	for _, j := range jobs {
		for _, o := range j.objects {
			ids[[4]string{o.Root.GetString("apiVersion"), o.Root.GetString("kind"), o.Root.GetString("metadata", "namespace"), o.Root.GetString("metadata", "name")}] = true
		}
		switch all = append(all, j.objects...); {
		case mayOverlap && j.err != nil:
			return nil, j.err
		case !mayOverlap && (j.err != nil || len(ids) < len(all)):
			return p.run(nil)
		}
	}
	return all, nil
}

// kustomize keeps its OpenAPI schema in a global that it fills on first use, with no lock for readers, and
// that another user in the program may have emptied. So each build fills it first, and one that changes it runs alone.
var schemaInUse sync.RWMutex

// Prepare does ahead of time what the first build must wait for.
func Prepare() {
	schemaInUse.RLock()
	defer schemaInUse.RUnlock()
	openapi.Schema()
}

// edits are the files that kustomize gets in place of the tree's.
type edits map[string][]byte

func (p *plan) run(more edits) (objects []*Object, err error) {
	if p.ownSchema {
		schemaInUse.Lock()
		defer schemaInUse.Unlock()
		defer openapi.ResetOpenAPI()
	} else {
		schemaInUse.RLock()
		defer schemaInUse.RUnlock()
	}
	openapi.Schema()
	defer func() {
		if cause := recover(); cause != nil {
			objects, err = nil, fmt.Errorf("kustomize panics on this input: %v", cause)
		}
	}()
	files := fileSystem{tree: p.tree, given: p.given, edits: more}
	options := &krusty.Options{LoadRestrictions: types.LoadRestrictionsNone, PluginConfig: types.DisabledPluginConfig()}
	built, err := krusty.MakeKustomizer(options).Run(files, path.Join(mountPoint, path.Dir(p.top.path)))
	if err != nil {
		return nil, err
	}
	for _, resource := range built.Resources() {
		o := &Object{}
		if o.JSON, err = resource.MarshalJSON(); err == nil {
			o.Root, err = document.FromJSON(o.JSON)
		}
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", resource.GetKind(), resource.GetName(), err)
		}
		objects = append(objects, o)
	}
	// Flux applies none of kustomize's own kinds.
	return slices.DeleteFunc(objects, func(o *Object) bool {
		return strings.HasPrefix(o.Root.GetString("apiVersion"), "kustomize.config.k8s.io/")
	}), nil
}
