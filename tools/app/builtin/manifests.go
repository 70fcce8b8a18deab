package builtin

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/app/api"
	"github.com/kindsmith/kindsmith/tools/internal/fetch"
	"github.com/kindsmith/kindsmith/tools/policy"
)

// CodeFetch is a chart or a file that could not be had.
const CodeFetch kinds.Code = "fetch"

// carrier hands on the objects of YAML text, with each List replaced by its items.
type carrier struct {
	app.Carried
	c      *app.Context
	scopes map[[2]string]kinds.Scope
	// only is the one kind that is allowed, if set. withhold keeps the text out of messages.
	only     string
	withhold bool
	count    int
}

func newCarrier(c *app.Context, overrides []api.ScopeOverride, how app.Carried) *carrier {
	source := &carrier{Carried: how, c: c, scopes: map[[2]string]kinds.Scope{}}
	for i, o := range overrides {
		key := [2]string{o.APIVersion, o.Kind}
		if earlier := source.scopes[key]; earlier != "" && earlier != kinds.Scope(o.Scope) {
			c.Refuse(fmt.Sprintf("scopeOverrides[%d].scope", i), "an earlier entry says that %s is %s", o.Kind, earlier)
		}
		source.scopes[key] = kinds.Scope(o.Scope)
	}
	return source
}

// read takes the text of a property, which inline is where the text stands in the application's own file.
func (s *carrier) read(data []byte, property, name string, inline *document.Node) {
	place := func(at document.Position) document.Position {
		if inline == nil || at.Line == 0 {
			return document.Position{}
		}
		return document.Position{Line: inline.At.Line + at.Line}
	}
	for doc := range document.All(data) {
		for _, entry := range s.c.Catalog().Open(doc) {
			faults := slices.Concat(entry.Findings, entry.Envelope)
			if s.count++; len(faults) == 0 && s.only != "" && entry.Kind != s.only {
				s.c.Report(kinds.NewFinding(kinds.CodeWrongKind, property, place(entry.Root.At), "holds a %s, and may hold only %ss", entry.Kind, s.only))
				continue
			}
			for _, fault := range faults {
				if s.withhold {
					fault.Message = "cannot be read; the cause is withheld, as it may quote secretValues"
				}
				if fault.File = name; inline != nil {
					s.c.Report(kinds.NewFinding(policy.UnreadableObject, property, place(document.Position{Line: int32(fault.Line)}), "%s", strings.TrimPrefix(fault.Path+": "+fault.Message, ": ")))
				} else {
					s.c.RefuseAs(policy.UnreadableObject, property, "%v", fault)
				}
			}
			if len(faults) == 0 {
				s.Root = entry.Root.Rewrite(func(n *document.Node) { n.At, n.KeyAt = place(n.At), place(n.KeyAt) })
				s.Stated = s.scopes[[2]string{entry.APIVersion, entry.Kind}]
				s.c.Carry(s.Carried)
			}
		}
	}
}

func lowerManifests(c *app.Context, p *api.Manifests) { carryManifests(c, p, "") }

func lowerCRDs(c *app.Context, p *api.CRDs) {
	carryManifests(c, (*api.Manifests)(p), "CustomResourceDefinition")
}

func carryManifests(c *app.Context, p *api.Manifests, only string) {
	source := newCarrier(c, p.ScopeOverrides, app.Carried{})
	switch source.only = only; {
	case (p.URL == "") == (p.Inline == ""):
		c.RefuseAs(kinds.CodeAlternatives, "", "needs inline or url, and not both")
	case p.URL == "":
		inline := c.Written("inline")
		if inline.At.Line == 0 || !strings.Contains(p.Inline, "\n") {
			inline = nil // it is no block of lines in a file
		}
		source.read([]byte(p.Inline), "inline", "", inline)
	case checkAddress(c, "url", p.URL, "https", "http") && mayFetch(c, "url", p.URL):
		data, err := c.Fetcher().Get(c.Context(), p.URL)
		if err != nil {
			refuseFetch(c, "url", err)
		}
		source.read(data, "url", fetch.Redact(p.URL), nil)
	}
	if source.count == 0 && !c.Failed() {
		c.RefuseAs(kinds.CodeRequired, "", "the source holds no object")
	}
}

func mayFetch(c *app.Context, path, address string) bool {
	if !c.Policy().AllowsAddress(address) {
		c.RefuseAs(policy.Registry, path, "%s is not among the policy's allowed registries", fetch.Redact(address))
		return false
	}
	return true
}

// refuseFetch keeps the class of a request that the policy refused on the way.
func refuseFetch(c *app.Context, path string, err error) {
	code := CodeFetch
	if refusal, ok := errors.AsType[kinds.Finding](err); ok && refusal.Code == policy.Registry {
		code = refusal.Code
	}
	c.RefuseAs(code, path, "%v", err)
}

func lowerPassthrough(c *app.Context, p *api.Passthrough) {
	carried := app.Carried{Root: c.Written("object").As(""), Assumed: kinds.Namespaced, Closed: true}
	root := &carried.Root
	if root.Kind != document.Object || root.Get("items") != nil && strings.HasSuffix(root.GetString("kind"), "List") && c.Catalog().Find(root.GetString("apiVersion"), root.GetString("kind")) == nil {
		c.RefuseAs(policy.UnreadableObject, "object", "must be one object; a manifests component takes a List")
		return
	}
	if p.ClusterScoped != nil {
		carried.Stated = map[bool]kinds.Scope{true: kinds.Cluster, false: kinds.Namespaced}[*p.ClusterScoped]
		if known := c.Catalog().Find(root.GetString("apiVersion"), root.GetString("kind")); known != nil && known.Describe().Builtin() && known.Describe().Scope != carried.Stated {
			c.RefuseAs(app.CodeScope, "clusterScoped", "Kubernetes says that %s is %s", root.GetString("kind"), known.Describe().Scope)
			return
		}
	}
	if root.Get("metadata", "name") == nil {
		*root = root.Set(document.NewString(c.Name), "metadata", "name")
	}
	c.Carry(carried)
}
