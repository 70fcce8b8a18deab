package app

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
)

// Role is what a name is for.
type Role string

// The roles that the engine asks for. Package builtin has those of its rules.
const (
	RoleBundle Role = "bundle"
	RoleGroup  Role = "group"
	// RoleObject is the object of an authored kind component.
	RoleObject Role = "object"
	// RoleTrafficPolicy is a NetworkPolicy that is synthesized from routes.
	RoleTrafficPolicy Role = "traffic-policy"
	// RoleGenerated is for a caller's own rules.
	RoleGenerated Role = "generated"
)

// NameRequest asks [Options.Naming] for a name that the author left out.
type NameRequest struct {
	Role Role
	// Component is empty for what the application owns.
	Application, Namespace, Component string
	Default                           string
}

const digestLength = 10

// Digest returns the hex digits that tell names apart.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])[:digestLength]
}

// Shorten returns name and suffix within a limit. If they do not fit, the name
// keeps a prefix and gains a digest of itself; the suffix stays whole if there is room.
func Shorten(name, suffix string, limit int) string {
	room := limit - len(suffix) - digestLength - 1
	switch {
	case len(name)+len(suffix) <= limit:
		return name + suffix
	case room < 1 && suffix != "":
		return Shorten(name+suffix, "", limit)
	case room < 1:
		return Digest(name)[:max(0, min(limit, digestLength))]
	}
	return strings.TrimRight(name[:room], "-.") + "-" + Digest(name) + suffix
}

// ResolveName returns the authored name, else the hook's, else base and suffix. Only the last is ever shortened.
func (c *Context) ResolveName(role Role, authored, base, suffix string) string {
	return c.resolve(NameRequest{Role: role, Component: c.origin.Component}, authored, base, suffix)
}

// ResolveSharedName is ResolveName for what the application owns.
func (c *Context) ResolveSharedName(role Role, authored, base, suffix string) string {
	return c.resolve(NameRequest{Role: role}, authored, base, suffix)
}

func (c *Context) resolve(request NameRequest, authored, base, suffix string) string {
	if authored != "" {
		return authored
	}
	request.Application, request.Namespace = c.Application, c.Namespace
	request.Default = Shorten(base, suffix, validation.DNS1123SubdomainMaxLength)
	if c.build.Naming == nil {
		return request.Default
	}
	name, ok := c.build.Naming(request)
	if problems := validation.IsDNS1123Subdomain(name); ok && len(problems) > 0 {
		c.log.refuse(c.origin, kinds.CodeFormat, "the naming hook's %q for the role %s: %s", name, request.Role, problems[0])
	} else if ok {
		return name
	}
	return request.Default
}

// checkCollisions refuses two objects, or two bundles, groups or hook groups, of one identity.
func (b *build) checkCollisions(bundles []*Bundle) {
	type identity struct{ group, kind, namespace, name string }
	taken := map[identity]*Origin{}
	claim := func(l *log, id identity, origin *Origin) {
		if first := taken[id]; first == nil {
			taken[id] = origin
		} else if id.name != "" {
			l.refuse(origin, CodeNameCollision, "%s %s comes from both %s and %s", id.kind, strings.TrimPrefix(id.namespace+"/"+id.name, "/"), first, origin)
		}
	}
	for i, bundle := range bundles {
		a := b.applications[i]
		claim(&b.log, identity{kind: "the bundle", namespace: a.namespace, name: bundle.Name}, a.origin)
		for _, group := range bundle.Groups {
			claim(&b.log, identity{kind: "the bundle", namespace: a.namespace, name: group.Name}, a.origin)
		}
		for _, p := range a.ordered {
			for _, group := range p.HookGroups() {
				claim(&b.log, identity{kind: "the hook group", namespace: a.namespace, name: group.Name}, p.origin)
			}
			for _, o := range p.Objects {
				claim(&p.unit.log, identity{manifest.Group(o.Root.GetString("apiVersion")), o.Kind(), o.Root.GetString("metadata", "namespace"), o.Name()}, o.Origin)
			}
		}
	}
}
