package audit

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/kustom"
	"github.com/kindsmith/kindsmith/tools/internal/parallel"
	"github.com/kindsmith/kindsmith/tools/internal/tree"
	"github.com/kindsmith/kindsmith/tools/validate"
)

// cluster is all that one entry point leads to.
type cluster struct {
	*audit
	settings validate.Cluster
	// plain is set for a folder that Flux does not build.
	plain bool
	units []*unit
	// waiting are the units that are not settled yet.
	waiting []*unit

	objects []*object
	// byID has each object under its own namespace and under anywhere.
	byID   map[id][]*object
	byKind map[schema.GroupKind][]*object
	// promised are the objects that a controller will make, each with what asks for it.
	promised map[id]*object
	sources  map[id]*source
	// generating keeps an artifact that is made from itself from being resolved for ever.
	generating map[id]bool
	// served is what charts are told that the cluster serves.
	served  []string
	checker *validate.Checker
}

// unit is something that yields objects: the entry point, a Kustomization, a HelmRelease or a ResourceSet.
type unit struct {
	// definition is nil for an entry point that no Kustomization builds.
	definition *object
	parent     *unit
	name       string
	// remote names the kubeconfig of another cluster that its objects go to.
	remote string

	source *source
	dir    string
	built  *kustom.Result
	// artifact names the fetched source that it is built from.
	artifact string

	objects []*object
	settled bool
	// unread says why it has no objects, unless it failed. lacksValues says which values its chart was rendered without.
	unread, lacksValues string
	failed              bool
	// findings are those of its own build.
	findings kinds.Findings
}

func (u *unit) is(kind schema.GroupKind) bool {
	return u.definition != nil && u.definition.GroupKind == kind
}

// spec is nil for an entry point with no definition.
func (u *unit) spec() *document.Node {
	if u.definition == nil {
		return nil
	}
	return u.definition.root.Get("spec")
}

// applier returns the Kustomization or the entry point that the unit is, or belongs to.
func (u *unit) applier() *unit {
	if u.parent == nil || u.is(kustomizationKind) {
		return u
	}
	return u.parent.applier()
}

// at puts a finding at a place, or at the unit's definition if that is not in the repository.
func (u *unit) at(place tree.Place, f kinds.Finding) kinds.Finding {
	if place.File != nil && !place.File.Foreign {
		f.File, f.Line, f.Column = place.File.Name, int(place.At.Line), int(place.At.Column)
		return f
	}
	if place.File != nil {
		f.Message += fmt.Sprintf(" (in %s:%d)", place.File.Name, place.At.Line)
	}
	if u.definition == nil {
		f.File = u.name
		return f
	}
	return u.definition.unit.at(u.definition.locate("", false).Place, f)
}

// fail settles a unit whose definition is at fault.
func (u *unit) fail(code kinds.Code, path, format string, args ...any) {
	u.findings = append(u.findings, u.definition.finding(kinds.Error, code, path, format, args...))
	u.settled, u.failed = true, true
}

func (u *unit) leaveUnread(reason string) { u.settled, u.unread = true, reason }

func (a *audit) newCluster(settings validate.Cluster) *cluster {
	return &cluster{
		audit: a, settings: settings, checker: a.checker, sources: map[id]*source{}, generating: map[id]bool{},
		plain: len(a.survey.kustomizations)+len(a.survey.syncs)+len(a.survey.bootstrapped) == 0,
		byID:  map[id][]*object{}, byKind: map[schema.GroupKind][]*object{}, promised: map[id]*object{},
	}
}

const noSource = "its source is in nothing that was built"

// expand builds in rounds, since a unit may need a source or variables that another one yields.
func (c *cluster) expand() {
	c.buildEntry()
	for len(c.waiting) > 0 && c.ctx.Err() == nil {
		if !c.round(c.readyKustomizations(), c.advance) && !c.round(c.stalledKustomizations(), c.finish) && !c.round(c.readyReleases(), c.render) {
			c.round(c.waiting, func(u *unit) { u.leaveUnread(noSource) })
		}
	}
}

// round works on units in parallel, takes in what they yield, and reports whether there were any.
func (c *cluster) round(units []*unit, work func(*unit)) bool {
	parallel.Each(c.ctx, units, func(u *unit) {
		if work(u); u.settled {
			c.progress.add(1, 0)
		}
	})
	units = slices.Clone(units)
	c.waiting = slices.DeleteFunc(c.waiting, func(u *unit) bool { return u.settled })
	for _, u := range units {
		c.adopt(u)
	}
	return len(units) > 0
}

// adopt indexes a unit's objects, and starts a unit for each that yields more.
func (c *cluster) adopt(u *unit) {
	const deepest = 20
	depth := 0
	for above := u; above != nil; above = above.parent {
		depth++
	}
	for _, o := range u.objects {
		if !slices.Contains([]schema.GroupKind{kustomizationKind, releaseKind, resourceSetKind}, o.GroupKind) {
			c.index(o)
			continue
		}
		o.namespace = cmp.Or(o.namespace, fluxNamespace)
		if c.index(o); o.defines != nil || len(c.byID[o.id]) > 1 {
			continue
		}
		child := &unit{definition: o, parent: u, name: o.qualified(), remote: o.remote}
		if config := o.root.Get("spec", "kubeConfig"); config != nil {
			child.remote = o.namespace + config.JSON()
		}
		o.defines, c.units = child, append(c.units, child)
		switch {
		case o.GroupKind == resourceSetKind:
			child.leaveUnread("its templates are expanded in the cluster")
		case depth > deepest:
			child.fail(CodeCycle, "spec.path", "Kustomizations are nested deeper than %d, so one builds itself under a new name", deepest)
		default:
			c.waiting = append(c.waiting, child)
			c.progress.add(0, 1)
		}
	}
}

func (c *cluster) index(o *object) {
	c.objects, c.byKind[o.GroupKind] = append(c.objects, o), append(c.byKind[o.GroupKind], o)
	c.byID[o.id] = append(c.byID[o.id], o)
	everywhere := o.id
	everywhere.namespace = anywhere
	c.byID[everywhere] = append(c.byID[everywhere], o)
	for _, made := range promises(o) {
		c.promised[made] = o
	}
}

// find returns the first object with an id, or nil.
func (c *cluster) find(wanted id) *object {
	if found := c.byID[wanted]; len(found) > 0 {
		return found[0]
	}
	return nil
}

// progress counts the units of all clusters.
type progress struct {
	sync.Mutex
	done, total int
	report      func(done, total int)
}

func (p *progress) add(done, total int) {
	p.Lock()
	defer p.Unlock()
	if p.done, p.total = p.done+done, p.total+total; p.report != nil {
		p.report(p.done, p.total)
	}
}
