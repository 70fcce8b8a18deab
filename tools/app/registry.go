package app

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/tools/app/api"
)

// Position is where in an application an element stands.
type Position string

// The positions of a [Definition].
const (
	Document  Position = "document"
	Component Position = "component"
	Trait     Position = "trait"
	Policy    Position = "policy"
)

// Target is a type at a position.
type Target struct {
	Position Position
	Type     string
}

// Contract is what a type says of itself to a catalog.
type Contract struct {
	// Family defaults to the type.
	Family, Version string
	// Each authored use gets this as a warning, if it is set. It says what to write instead.
	Deprecated string
}

// Definition is a type and the rule that lowers it. [Define] and [KindComponent] make one.
type Definition struct {
	Position Position
	// Type is a document's kind.
	Type string
	// APIVersion is set for a raw document, one outside [api.Version]. No rule may emit such a document.
	APIVersion string
	Contract   Contract
	// Schema checks and defaults the properties, or the whole of a document.
	Schema *kinds.Kind
	// Reserved are the properties that only the profile may set, and Secret those whose values no message repeats.
	Reserved, Secret []string
	// NeedsCapability refuses a trait for which the profile has none.
	NeedsCapability bool
	// LowersInto are the types that the rule may emit. [Registry.Seal] demands them.
	LowersInto []Target

	run func(*Context)
}

// Define gives a definition its rule, which gets the checked properties with their defaults.
// Without a Schema, one is derived from P. Rules of different components run concurrently.
func Define[P any](d Definition, rule func(c *Context, properties *P)) Definition {
	if d.Schema == nil {
		d.Schema = kinds.PropertiesOf(reflect.TypeFor[P]())
	}
	d.run = func(c *Context) {
		verdict, properties := d.Schema.CheckNode(c.properties), new(P)
		findings := slices.Concat(verdict.Findings, nullItems(d.Schema, c.properties))
		if c.Report(findings...); findings.HasError() {
			return
		}
		if err := verdict.Decode(properties); err != nil {
			c.Refuse("", "%v", err)
		} else if !c.checkOnly {
			rule(c, properties)
		}
	}
	return d
}

// String is the rule's identity in a chain, such as component/webservice@v1alpha1.
func (d *Definition) String() string {
	name := string(d.Position) + "/" + d.Type
	if d.APIVersion != "" {
		name = "rawdocument/" + d.APIVersion + "/" + d.Type
	}
	if d.Contract.Version != "" {
		name += "@" + d.Contract.Version
	}
	return name
}

// IsKind reports whether this is a kind component, whose Schema is that of its object.
func (d *Definition) IsKind() bool { return d.Schema.Scope != "" }

// Registry holds definitions. The zero value is empty. Register all before the first build.
type Registry struct{ definitions map[Target]*Definition }

// Register adds definitions. It refuses a type that is taken.
func (r *Registry) Register(definitions ...Definition) (err error) {
	if r.definitions == nil {
		r.definitions = map[Target]*Definition{}
	}
	for _, d := range definitions {
		target := Target{d.Position, d.Type}
		_, isPosition := mayEmit[d.Position]
		switch {
		case d.run == nil || d.Type == "" || !isPosition:
			err = errors.Join(err, fmt.Errorf("%s needs a position, a type and a rule; see Define", &d))
		case r.definitions[target] != nil || target == Target{Document, applicationKind}:
			err = errors.Join(err, fmt.Errorf("%s type %q is already registered", d.Position, d.Type))
		default:
			d.Contract.Family = cmp.Or(d.Contract.Family, d.Type)
			r.definitions[target] = &d
		}
	}
	return err
}

// Definitions returns all that are registered, by position and type.
func (r *Registry) Definitions() (all []*Definition) {
	for _, d := range r.definitions {
		all = append(all, d)
	}
	slices.SortFunc(all, func(a, b *Definition) int {
		return cmp.Or(cmp.Compare(a.Position, b.Position), cmp.Compare(a.Type, b.Type))
	})
	return all
}

// Seal refuses a registry that lacks a type which one of its rules lowers into. Every build calls it.
func (r *Registry) Seal() (err error) {
	for _, d := range r.Definitions() {
		for _, target := range d.LowersInto {
			if r.definitions[target] == nil && target != (Target{Document, applicationKind}) {
				err = errors.Join(err, fmt.Errorf("registry incomplete: lowering rule %s lowers into %s type %q, which is not registered", d, target.Position, target.Type))
			}
		}
	}
	return err
}

func (r *Registry) types(position Position) (names []string) {
	for _, d := range r.Definitions() {
		if d.Position == position {
			names = append(names, d.Type)
		}
	}
	return names
}

// document returns the rule for a document, or nil.
func (r *Registry) document(apiVersion, kind string) *Definition {
	if d := r.definitions[Target{Document, kind}]; d != nil && cmp.Or(d.APIVersion, api.Version) == apiVersion {
		return d
	}
	return nil
}
