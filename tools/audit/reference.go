package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/validate"
)

var referencesByKind = sync.OnceValue(func() map[schema.GroupKind][]reference {
	byKind := map[schema.GroupKind][]reference{}
	for _, row := range references {
		for kind := range strings.FieldsSeq(row.from) {
			byKind[schema.ParseGroupKind(kind)] = append(byKind[schema.ParseGroupKind(kind)], row)
		}
	}
	return byKind
})

// each calls visit with every value at a path of the table.
func each(n *document.Node, at string, steps []string, visit func(path string, value *document.Node)) {
	if len(steps) == 0 {
		visit(at[1:], n)
		return
	}
	key, isList := strings.CutSuffix(steps[0], "[]")
	if child := n.Get(key); child != nil && child.Kind != document.Null && !isList {
		each(child, at+"."+key, steps[1:], visit)
	}
	for i := 0; isList && i < len(n.Items(key)); i++ {
		each(&n.Items(key)[i], fmt.Sprintf("%s.%s[%d]", at, key, i), steps[1:], visit)
	}
}

// link is one use of a row of the table.
type link struct {
	reference
	from  *object
	at    string
	value *document.Node
	to    id
}

func (c *cluster) links(o *object) (links []link) {
	for _, row := range referencesByKind()[o.GroupKind] {
		each(&o.root, "", strings.Split(row.path, "."), func(at string, value *document.Node) {
			kind := schema.ParseGroupKind(row.to)
			if kind.Kind = cmp.Or(value.GetString("kind"), kind.Kind); value.Get("group") != nil && (value.GetString("group") != "" || kind.Group == gatewayGroup) {
				kind.Group = strings.TrimPrefix(value.GetString("group"), "core")
			}
			l := link{row, o, at, value, o.target(kind, value.GetString("namespace"), cmp.Or(value.Get("name"), value).Text)}
			if isClusterScoped(kind) {
				l.to.namespace = anywhere
			}
			// What has no name or no kind is the schema's to report.
			if l.to.name != "" && kind.Kind != "" && (row.only == "" || slices.Contains(strings.Fields(row.only), kind.String())) {
				links = append(links, l)
			}
		})
	}
	return links
}

func (l link) namePath() string {
	if l.value.Kind == document.Object {
		return l.at + ".name"
	}
	return l.at
}

// checkReferences gives each reference of an object its outcome.
func (c *cluster) checkReferences(o *object, unread *unread) {
	for _, l := range c.links(o) {
		found := c.find(l.to)
		present := found != nil || c.promiser(l.to) != nil || c.sources[l.to] != nil && c.sources[l.to].isLocal || l.to.Group == sourceGroup && c.isBootstrap(l.to)
		doubt := ""
		if !present {
			doubt = unread.doubt(l)
		}
		if o.record(l.at, l.to.String(), present, doubt) {
			o.fail(CodeReference, l.namePath(), "%s is in nothing that the cluster applies%s", l.to, c.hint(l.to))
		}
		if found != nil {
			l.checkPart(found)
		}
		if l.granted && l.to.namespace != o.namespace && l.to.namespace != anywhere && !l.value.HasUnknown() && o.namespace != "" {
			if o.record(l.at, grantKind.Kind+" in "+l.to.namespace, c.isGranted(l), unread.doubtOfGrant(l)) {
				o.fail(CodeReference, l.at+".namespace", "no ReferenceGrant in %s lets a %s of %s refer to %s", l.to.namespace, o.Kind, o.namespace, l.to)
			}
		}
	}
}

// record notes an outcome, and reports whether it is missing.
func (o *object) record(path, target string, present bool, doubt string) bool {
	r := validate.Reference{Path: path, Target: target, Outcome: validate.Missing}
	if present {
		r.Outcome = validate.Found
	} else if doubt != "" {
		r.Outcome, r.Reason = validate.Unknowable, doubt
	}
	o.references = append(o.references, r)
	return r.Outcome == validate.Missing
}

// checkPart looks for the listener or the key that a reference names inside its target.
func (l link) checkPart(target *object) {
	section := l.value.GetString("sectionName")
	isSection := func(listener document.Node) bool {
		return listener.GetString("name") == section || listener.Get("name").Kind == document.Unknown
	}
	if listeners := slices.DeleteFunc(slices.Clone(target.root.Items("spec", "listeners")), func(n document.Node) bool { return n.Get("name") == nil }); section != "" && !slices.ContainsFunc(listeners, isSection) {
		l.from.fail(CodeReference, l.at+".sectionName", "%s has no listener %q", target.id, section)
	}
	key := cmp.Or(l.value.GetString("valuesKey"), "values.yaml")
	hasKey := slices.ContainsFunc([]string{"data", "stringData", "binaryData"}, func(field string) bool { return target.root.Get(field, key) != nil })
	// An empty one is there for a controller to fill.
	if strings.HasSuffix(l.path, "valuesFrom[]") && !hasKey && !l.value.IsTrue("optional") && !l.value.HasUnknown() && len(target.root.Members("data"))+len(target.root.Members("stringData")) > 0 {
		l.from.fail(CodeReference, l.at+".valuesKey", "%s has no key %q", target.id, key)
	}
}

func (c *cluster) isGranted(l link) bool {
	return slices.ContainsFunc(c.byKind[grantKind], func(grant *object) bool {
		is := func(n *document.Node, kind schema.GroupKind) bool {
			return strings.TrimPrefix(n.GetString("group"), "core") == kind.Group && n.GetString("kind") == kind.Kind
		}
		return grant.namespace == l.to.namespace && grant.remote == l.to.remote &&
			slices.ContainsFunc(grant.root.Items("spec", "from"), func(from document.Node) bool {
				return from.HasUnknown() || is(&from, l.from.GroupKind) && from.GetString("namespace") == l.from.namespace
			}) &&
			slices.ContainsFunc(grant.root.Items("spec", "to"), func(to document.Node) bool {
				return is(&to, l.to.GroupKind) && cmp.Or(to.GetString("name"), l.to.name) == l.to.name
			})
	})
}

// hint says where else an object of the name is, or which name is near.
func (c *cluster) hint(wanted id) string {
	everywhere := wanted
	everywhere.namespace = anywhere
	if other := c.find(everywhere); other != nil {
		return fmt.Sprintf("; there is one in the namespace %s", other.namespace)
	}
	var names []string
	for _, o := range c.byKind[wanted.GroupKind] {
		if wanted.namespace == anywhere || o.namespace == wanted.namespace {
			names = append(names, o.name)
		}
	}
	return kinds.Suggest(wanted.name, names)
}

// checkCycles reports each dependsOn that is part of a cycle.
func (c *cluster) checkCycles() {
	const onTheWay, finished = 1, 2
	state := map[*object]int{}
	var way []link
	var visit func(o *object)
	visit = func(o *object) {
		state[o] = onTheWay
		for _, l := range c.dependencies(o) {
			way = append(way, l)
			switch next := c.find(l.to); {
			case next == nil:
			case state[next] == onTheWay:
				reportCycle(way[slices.IndexFunc(way, func(step link) bool { return step.from == next }):])
			case state[next] == 0:
				visit(next)
			}
			way = way[:len(way)-1]
		}
		state[o] = finished
	}
	for _, o := range slices.Concat(c.byKind[kustomizationKind], c.byKind[releaseKind]) {
		if state[o] == 0 {
			visit(o)
		}
	}
}

func (c *cluster) dependencies(o *object) []link {
	return slices.DeleteFunc(c.links(o), func(l link) bool { return l.path != "spec.dependsOn[]" })
}

func reportCycle(cycle []link) {
	const longest = 12
	for i, l := range cycle {
		names := []string{l.from.qualified()}
		for n := range min(len(cycle), longest) {
			names = append(names, cycle[(i+n)%len(cycle)].to.qualified())
		}
		if len(cycle) > longest {
			names = append(names, "…")
		}
		l.from.fail(CodeCycle, l.namePath(), "dependsOn makes a cycle: %s", strings.Join(names, " → "))
	}
}
