package audit

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/tree"
)

// unread is what a cluster has that the audit could not look into, and that may supply a target.
type unread struct {
	*cluster
	// releases are by the namespace that they install into, and all under anywhere.
	releases map[string][]*unit
	// builds are the other units that were not built, or not whole.
	builds []*unit
	// operated are the custom objects by namespace, from which an operator may make others.
	operated map[string][]*object
	// unnamed are the kinds that have an object whose name or namespace is unknown.
	unnamed map[schema.GroupKind]bool
}

func (c *cluster) unread() *unread {
	x := &unread{cluster: c, releases: map[string][]*unit{}, operated: map[string][]*object{}, unnamed: map[schema.GroupKind]bool{}}
	for _, u := range c.units {
		switch isWhole := u.unread+u.lacksValues == "" && !u.failed; {
		case u.is(releaseKind) && !isWhole:
			_, namespace := releaseIdentity(u)
			x.releases[namespace], x.releases[anywhere] = append(x.releases[namespace], u), append(x.releases[anywhere], u)
		case !isWhole || u.built != nil && len(u.built.Remote) > 0:
			x.builds = append(x.builds, u)
		}
	}
	for _, o := range c.objects {
		if namespace := o.root.Get("metadata", "namespace"); o.name == "" || namespace != nil && namespace.Kind == document.Unknown {
			x.unnamed[o.GroupKind] = true
		}
		if makesOthers(o.Group) {
			x.operated[o.namespace] = append(x.operated[o.namespace], o)
		}
	}
	return x
}

// makesOthers reports whether a group's operator may make objects that the table of promises does not foresee.
func makesOthers(group string) bool {
	return strings.Contains(group, ".") && !slices.ContainsFunc([]string{".k8s.io", ".fluxcd.io", secretsGroup, "cert-manager.io"}, func(known string) bool { return strings.HasSuffix(group, known) })
}

// doubt says why a target that no build has may be there all the same, or "" if it cannot.
func (x *unread) doubt(l link) string {
	switch {
	case l.value.Kind == document.Unknown || slices.ContainsFunc([]string{"name", "namespace", "kind"}, func(key string) bool { return l.value.Get(key) != nil && l.value.Get(key).HasUnknown() }),
		x.unnamed[l.to.GroupKind], l.to.namespace == "" && !x.plain:
		return "a name is a value that only the cluster knows"
	case l.value.IsTrue("optional"):
		return "it is optional"
	case x.plain:
		return "Flux does not build this folder, so it need not be a whole cluster"
	case l.to.remote != "":
		return "it is in another cluster"
	case l.to.GroupKind == secretKind && strings.HasSuffix(l.path, "substituteFrom[]"):
		return "such a Secret is often made at bootstrap"
	case l.to.GroupKind == configMapKind && l.to.namespace == fluxNamespace && l.to.name == "flux-runtime-info":
		return "it is made at bootstrap"
	}
	return cmp.Or(x.doubtOfBuilds(l), x.doubtOfCharts(l), x.doubtOfOperators(l))
}

func (x *unread) doubtOfBuilds(l link) string {
	for _, u := range x.builds {
		var may bool
		switch {
		case u.is(resourceSetKind):
			may = mentions(u.spec(), l.to.Kind) || mentions(u.spec(), kustomizationKind.Kind) && l.doubt > ifStated
		case u.failed && u.built != nil:
			may = slices.ContainsFunc(u.built.Files, func(f *tree.File) bool { return bytes.Contains(f.Text(), []byte(l.to.name)) }) || x.isClose(u, l)
		default:
			may = x.isClose(u, l) || l.doubt >= ifAnyChart && u.spec().GetString("targetNamespace") == ""
		}
		if may && u != l.from.defines {
			return fmt.Sprintf("%s, which was not built, may supply it", u.title())
		}
	}
	return ""
}

// isClose reports whether anything ties a target to a unit whose content is unknown.
func (x *unread) isClose(u *unit, l link) bool {
	namespace := u.spec().GetString("targetNamespace")
	// A wrong path or source hides what it should have led to, and is reported itself.
	isBroken := u.failed && u.built == nil || u.unread == noSource && l.to.Group != sourceGroup
	isOnly := len(x.byKind[l.to.GroupKind]) == 0 && l.to.Group != ""
	switch {
	case u.definition == nil && u.failed:
		return true
	case (isBroken || l.doubt > ifStated) && (isOnly || namespace == l.to.namespace || isAlike(path.Base(u.name), l.to.name)):
		return true
	case u.definition == nil:
		return false
	}
	for user := l.from; user != nil; user = user.applierDefinition() {
		if slices.ContainsFunc(x.dependencies(user), func(d link) bool { return d.to == u.definition.id }) {
			return true
		}
	}
	return false
}

// applierDefinition returns the Kustomization or the release that the object comes from, or nil at the entry point.
func (o *object) applierDefinition() *object {
	if o.unit.parent == nil {
		return nil
	}
	return o.unit.definition
}

func isAlike(a, b string) bool {
	return a != "" && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a))
}

func (x *unread) doubtOfCharts(l link) string {
	candidates := x.releases[l.to.namespace]
	if l.doubt == ifAnyChart {
		candidates = x.releases[anywhere]
	}
	for _, u := range candidates {
		release, _ := releaseIdentity(u)
		isNamed := func() bool {
			return isAlike(u.definition.name, l.to.name) || isAlike(release, l.to.name) || x.valuesMention(u, l.to.name) || len(x.byKind[l.to.GroupKind]) == 0 && l.to.Group != ""
		}
		// A release cannot wait for what its own chart makes.
		if u != l.from.defines && (l.doubt >= ifAnyChart || l.doubt == ifNamed && isNamed() || x.valuesMention(u, l.to.name) && (x.valuesMention(u, l.to.Kind) || l.to.Group == "")) {
			return fmt.Sprintf("the chart of %s, which was not rendered, may supply it", u.title())
		}
	}
	return ""
}

func (x *unread) valuesMention(u *unit, word string) bool {
	return mentions(u.spec().Get("values"), word) || slices.ContainsFunc(u.spec().Items("valuesFrom"), func(from document.Node) bool {
		holder := x.find(u.definition.target(configMapKind, "", from.GetString("name")))
		return holder != nil && mentions(holder.root.Get("data"), word)
	})
}

func (x *unread) doubtOfOperators(l link) string {
	if l.to.Group != "" {
		return ""
	}
	for _, o := range slices.Concat(x.operated[l.to.namespace], x.operated[""]) {
		if l.doubt == ifAnyNeighbour && o.namespace != "" || isAlike(o.name, l.to.name) || mentions(o.root.Get("spec"), l.to.name) {
			return fmt.Sprintf("the operator of %s may make it", o.id)
		}
	}
	// Controllers copy what is annotated for them into other namespaces.
	everywhere := l.to
	everywhere.namespace = anywhere
	for _, o := range slices.Concat(x.byID[everywhere], x.byKind[schema.ParseGroupKind("Certificate.cert-manager.io")], x.byKind[schema.ParseGroupKind(externalSecret)]) {
		makesIt := o.name == l.to.name || slices.ContainsFunc(promises(o), func(made id) bool { return made.name == l.to.name })
		if makesIt && copyAnnotation.MatchString(o.root.JSON()) {
			return fmt.Sprintf("a controller may copy it from %s", o.id)
		}
	}
	return ""
}

var copyAnnotation = regexp.MustCompile(`"[\w.-]*(reflector|replicator|kubed)[\w.-]*/`)

func (x *unread) doubtOfGrant(l link) string {
	if x.plain || l.to.remote != "" || x.unnamed[grantKind] {
		return "the cluster may have a grant that is not here"
	}
	for _, u := range x.builds {
		if target := u.spec().GetString("targetNamespace"); target == l.to.namespace || target == "" && !u.is(resourceSetKind) || mentions(u.spec(), grantKind.Kind) {
			return fmt.Sprintf("%s, which was not built, may supply it", u.title())
		}
	}
	for _, u := range x.releases[l.to.namespace] {
		if x.valuesMention(u, grantKind.Kind) {
			return fmt.Sprintf("the chart of %s, which was not rendered, may supply it", u.title())
		}
	}
	return ""
}

func (u *unit) title() string {
	if u.definition == nil {
		return "the entry point " + u.name
	}
	return u.definition.String()
}
