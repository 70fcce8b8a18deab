package app

import (
	"context"
	"slices"
	"sync"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/fetch"
	"github.com/kindsmith/kindsmith/tools/policy"
)

// Element is a component, a trait or a policy that a rule emits.
type Element struct {
	// Name defaults to that of the element being lowered. A component of another name is a part of its own.
	Name, Type string
	// Properties is a *document.Node, or any value that marshals to a JSON object.
	Properties any
	// Object is the metadata of a kind component's object.
	Object Metadata
	// After names the parts that a component waits for.
	After []string
	// Shared makes a component the application's own: emitted once, ahead of all others, with no component label.
	Shared bool
}

// Metadata is that of a kind component's object.
type Metadata struct {
	// Name defaults to the component's.
	Name                string
	Labels, Annotations map[string]string
	// PlatformAnnotations come from the profile, and so may have reserved keys.
	PlatformAnnotations map[string]string
}

// Context is what a rule reads and emits through, for the length of its call.
// Its Name is the element's; a trait has that of its component.
type Context struct {
	step
	Application, Namespace string

	build       *build
	application *application
	unit        *unit
	log         *log
	rule        *Definition
	checkOnly   bool
}

// Context returns that of the build.
func (c *Context) Context() context.Context { return c.build.ctx }

// Origin returns the authored element.
func (c *Context) Origin() Origin { return *c.origin }

// Policy returns the environment policy, for its defaults. The engine enforces it.
func (c *Context) Policy() *policy.Policy { return c.build.Policy }

// Catalog returns the pinned kinds and those of [Options.CRDs].
func (c *Context) Catalog() *kinds.Catalog { return c.build.checker.Catalog() }

// Fetcher returns the client that holds every request to the policy's registries.
func (c *Context) Fetcher() *fetch.Client { return c.build.fetcher }

// Written returns a property as it was written, with its position and no default, or nil.
func (c *Context) Written(keys ...string) *document.Node { return c.properties.Get(keys...) }

// Refuse reports an error at a path of the properties.
func (c *Context) Refuse(path, format string, args ...any) {
	c.RefuseAs(kinds.CodeInvalidValue, path, format, args...)
}

// RefuseAs is Refuse with a code, such as one of the policy's classes.
func (c *Context) RefuseAs(code kinds.Code, path, format string, args ...any) {
	c.Report(kinds.FindingAt(c.properties, path, code, format, args...))
}

// Report adds findings whose paths are in the properties.
func (c *Context) Report(findings ...kinds.Finding) {
	for _, finding := range findings {
		if rules := c.origin.Rules; !c.authored && len(rules) > 0 {
			finding.Message += " (in what " + rules[len(rules)-1] + " emitted)"
		}
		c.log.report(c.origin, "", c.properties, finding)
	}
}

// Failed reports whether the component, or outside one the build, has an error so far.
func (c *Context) Failed() bool { return c.log.problems.hasError() }

// EmitDocument adds an Application, or a document that a rule lowers further. It is held to all that an authored one is.
func (c *Context) EmitDocument(value any) {
	if s, ok := c.next(Document, Element{Properties: value}); ok {
		c.build.readDocument(s.origin, s.properties)
	}
}

// Emit adds a component.
func (c *Context) Emit(e Element) {
	s, ok := c.next(Component, e)
	if !ok {
		return
	}
	u := c.unit
	if at := slices.IndexFunc(u.own, func(p *Part) bool { return p.Name == s.Name && p.shared == e.Shared }); at >= 0 {
		s.part = u.own[at]
	} else if s.Name != c.Name || e.Shared {
		s.part = &Part{Name: s.Name, Component: u.Name, unit: u, origin: s.origin, shared: e.Shared}
		if u.own = append(u.own, s.part); e.Shared {
			s.part.Component = ""
		}
	}
	for _, name := range e.After {
		s.part.waits = append(s.part.waits, wait{name: name, origin: s.origin, exact: true})
	}
	c.application.context(u, s).lower(Component)
}

// EmitTrait adds a trait to the component. One that a trait emits is sealed: it takes no capability of its own.
func (c *Context) EmitTrait(e Element) {
	s, ok := c.next(Trait, e)
	if s.sealed = c.rule.Position == Trait; ok && s.sealed {
		c.application.context(c.unit, s).lower(Trait)
	} else if ok {
		c.unit.traits = append(c.unit.traits, s)
	}
}

// EmitPolicy adds a policy.
func (c *Context) EmitPolicy(e Element) {
	if s, ok := c.next(Policy, e); ok && c.unit == nil {
		c.application.context(nil, s).lower(Policy)
	} else if ok {
		c.unit.policies = append(c.unit.policies, s)
	}
}

func (c *Context) next(position Position, e Element) (step, bool) {
	if e.Name == "" {
		e.Name = c.Name
	}
	s := step{Element: e, origin: c.origin.through(c.rule), part: c.part}
	if !slices.Contains(mayEmit[c.rule.Position], position) {
		c.log.refuse(c.origin, CodeLowering, "the rule %s may not emit a %s", c.rule, position)
		return s, false
	}
	if s.properties, _ = e.Properties.(*document.Node); s.properties == nil {
		tree, err := document.FromValue(e.Properties)
		if err != nil {
			c.log.refuse(c.origin, CodeLowering, "the rule %s emitted what is not JSON: %v", c.rule, err)
			return s, false
		}
		if s.properties = &tree; tree.Kind == document.Null {
			tree = document.NewObject()
		}
	}
	return s, true
}

// Objects returns what the component has emitted so far. A trait changes one by giving it a new Root.
func (c *Context) Objects() []*Object { return c.unit.objects() }

// Service returns the Service of that name that one of the application's components has, or nil. Only a trait has them.
func (c *Context) Service(name string) *document.Node {
	if s, ok := c.application.services[name]; ok {
		return &s.root
	}
	return nil
}

// ComponentLabel returns the label that the component's objects and pods get.
func (c *Context) ComponentLabel() (key, value string) { return c.unit.label() }

// Intent returns what the component asks of delivery, for a rule to change.
func (c *Context) Intent() *Intent { return &c.unit.intent }

// NameLayout names the Kustomization that a layout gives this part.
func (c *Context) NameLayout(name string) { c.part.LayoutName = name }

// Peers counts the application's authored components of this type whose properties, as written, have the same identity.
// A type must always pass the same function.
func (c *Context) Peers(identity func(properties *document.Node) string) int {
	count, _ := c.application.peers.LoadOrStore(c.Type, sync.OnceValue(func() map[string]int {
		counts := map[string]int{}
		for _, u := range c.application.units {
			if u.Type == c.Type {
				counts[identity(u.properties)]++
			}
		}
		return counts
	}))
	return count.(func() map[string]int)()[identity(c.properties)]
}
