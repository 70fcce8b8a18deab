package app

import (
	"slices"
	"strings"
	"sync"

	"github.com/kindsmith/kindsmith/inventory"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/parallel"
	"github.com/kindsmith/kindsmith/tools/internal/reach"
	"github.com/kindsmith/kindsmith/tools/policy"
	"github.com/kindsmith/kindsmith/tools/validate"
)

// mostRules is the most rules that may lower one authored element, one after another.
const mostRules = 9

// mayEmit is all that sets the positions apart.
var mayEmit = map[Position][]Position{
	Document:  {Document},
	Component: {Component, Trait, Policy},
	Trait:     {Component, Trait, Policy},
	Policy:    {Policy},
}

// application is one Application on its way to a bundle.
type application struct {
	*build
	origin          *Origin
	name, namespace string
	units           []*unit
	policies        []step
	// parts has the first of each name, and ordered the same in authored order.
	parts   map[string]*Part
	ordered []*Part
	// services are those of the components, before any trait.
	services map[string]service
	peers    sync.Map
	log
}

type service struct {
	root document.Node
	unit *unit
}

// unit is an authored component and all that comes of it. One goroutine at a time works on it.
type unit struct {
	application *application
	step
	own        []*Part
	traits     []step
	traitTypes []string
	policies   []step
	routes     []route
	intent     Intent
	log
}

// step is an element that is still to be lowered.
type step struct {
	Element
	origin     *Origin
	properties *document.Node
	part       *Part
	// authored holds for what a document rule returns too. A sealed trait takes no capability.
	authored, sealed bool
}

// lower runs the components, then the traits, which may look at any component's Service, and then the policies.
func (a *application) lower() {
	parallel.Each(a.ctx, a.units, func(u *unit) { a.context(u, u.step).lower(Component) })
	a.services = map[string]service{}
	for _, u := range a.units {
		for _, o := range u.objects() {
			if o.Is("", "Service") {
				a.services[o.Name()] = service{o.Root, u}
			}
		}
	}
	parallel.Each(a.ctx, a.units, (*unit).lowerTraits)
	a.synthesizeNetworkPolicies()
	a.gatherParts()
	for _, u := range a.units {
		a.policies = append(a.policies, u.policies...)
	}
	for _, s := range a.policies {
		a.context(nil, s).lower(Policy)
	}
	for _, required := range a.Policy.RequiredTraits {
		if !slices.ContainsFunc(a.units, func(u *unit) bool { return slices.Contains(u.traitTypes, required) }) {
			a.refuse(a.origin, policy.TraitCapability, "the policy demands a %s trait in every application", required)
		}
	}
}

func (u *unit) lowerTraits() {
	// Where the component failed, a trait would only say that it has nothing to apply to.
	failed := u.problems.hasError()
	for i := 0; i < len(u.traits); i++ { // a trait may emit a component that has traits
		c := u.application.context(u, u.traits[i])
		c.checkOnly = failed
		c.lower(Trait)
	}
}

func (a *application) context(u *unit, s step) *Context {
	c := &Context{build: a.build, application: a, unit: u, log: &a.log, step: s, Application: a.name, Namespace: a.namespace}
	if u != nil {
		c.log = &u.log
	}
	return c
}

// lower is the one step of the fixpoint: what the rule emits comes back here.
func (c *Context) lower(position Position) {
	if c.rule = c.build.registry.definitions[Target{position, c.Type}]; c.rule == nil {
		c.refuseUnknown(position)
		return
	}
	for _, key := range c.rule.Secret {
		c.log.conceal(c.properties.Get(key))
	}
	if c.properties.Kind != document.Object {
		c.Report(kinds.NewFinding(kinds.CodeWrongType, "", c.properties.At, "the properties must be an object, not %s", c.properties.Kind))
		return
	}
	for _, key := range c.rule.Reserved {
		if value := c.properties.Get(key); value != nil && !c.sealed {
			c.Report(kinds.NewFinding(CodeReservedProperty, key, value.KeyAt, "only the cluster profile may set this"))
			c.properties = new(c.properties.Without(key))
		}
	}
	if position != Trait || c.admitTrait() {
		c.run()
	}
}

// admitTrait holds a trait to the policy. One that a permitted trait lowers into is refused only if it is forbidden by name.
func (c *Context) admitTrait() bool {
	c.unit.traitTypes = append(c.unit.traitTypes, c.Type)
	if p := c.build.Policy; slices.Contains(p.Traits.Forbidden, c.Type) || !c.sealed && !p.AllowsTrait(c.Type) {
		c.log.refuse(c.origin, policy.TraitCapability, "the policy does not allow the trait %s", c.Type)
	}
	return c.sealed || c.mergeCapability()
}

func (c *Context) run() {
	if len(c.origin.Rules) >= mostRules && !c.rule.IsKind() {
		c.log.refuse(c.origin, CodeLowering, "lowering does not end within %d rules: %s", mostRules, strings.Join(c.origin.Rules, " -> "))
		return
	}
	if instead := c.rule.Contract.Deprecated; instead != "" && (c.authored || len(c.origin.Rules) == 0) {
		c.log.warn(c.origin, validate.CodeDeprecated, "%s type %q is deprecated: %s", c.rule.Position, c.rule.Type, instead)
	}
	defer func() {
		if cause := recover(); cause != nil {
			c.log.refuse(c.origin, CodeLowering, "the rule %s panicked: %v", c.rule, cause)
		}
	}()
	c.rule.run(c)
}

func (c *Context) refuseUnknown(position Position) {
	why := kinds.Suggest(c.Type, c.build.registry.types(position))
	for _, descriptor := range reach.Pinned().Kinds() {
		if k := descriptor.Describe(); position == Component && k.Projection.Name == c.Type {
			if status, reason := inventory.Pinned().Of(k); reason != "" {
				why = "; the kind is " + string(status) + ": " + reason
			}
		}
	}
	if !c.authored {
		why += "; " + c.origin.Rules[len(c.origin.Rules)-1] + " emitted it"
	}
	at := c.origin
	if written := at.authored.Get("type"); written != nil {
		at = at.at(written)
	}
	c.log.refuse(at, CodeUnknownType, "no %s has the type %q%s", position, c.Type, why)
}

// gatherParts refuses two parts of one name, and keeps one of each shared part.
func (a *application) gatherParts() {
	for _, u := range a.units {
		u.own = slices.DeleteFunc(u.own, func(p *Part) bool {
			first := a.parts[p.Name]
			switch {
			case first == nil:
				a.parts[p.Name], a.ordered = p, append(a.ordered, p)
			case !first.shared || !p.shared || !slices.EqualFunc(first.Objects, p.Objects, func(x, y *Object) bool { return document.Equal(&x.Root, &y.Root) }):
				a.refuse(p.origin, CodeNameCollision, "the name %q is taken by %s", p.Name, first.origin)
			}
			return first != nil
		})
	}
}

func (u *unit) objects() (all []*Object) {
	for _, p := range u.own {
		if !p.shared {
			all = append(all, p.Objects...)
		}
	}
	return all
}
