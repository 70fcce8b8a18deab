package inventory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
)

// pair is one place in both models.
type pair struct {
	old, new kinds.Field
	// owner and member name the place whatever kind it is reached from.
	owner, member string
}

// kindComparison compares the schemas of one version of a kind.
type kindComparison struct {
	*comparison
	k *kinds.Kind
	// queue makes the walk breadth first, so that a shared type is met by its shortest path.
	queue []pair
	seen  map[visit]bool
}

type visit struct {
	old, new *kinds.Schema
	inStatus bool
}

func (c *comparison) schemas(old, k *kinds.Kind) {
	kc := kindComparison{comparison: c, k: k, seen: map[visit]bool{}, queue: []pair{{old: old.Root(), new: k.Root(), owner: k.String()}}}
	for i := 0; i < len(kc.queue); i++ {
		kc.compare(kc.queue[i])
	}
	kc.spots(old)
}

// inStatus reports whether a create drops what is at a path, so that no manifest depends on it.
func (c *kindComparison) inStatus(path string) bool {
	return c.k.DropsStatus && (path == "status" || strings.HasPrefix(path, "status."))
}

// note records a change. In a status, what Go declares can break, and no manifest can.
func (c *kindComparison) note(p pair, class Class, code, format string, args ...any) {
	path := cmp.Or(p.new.Path, p.old.Path)
	if class == BreaksManifests && c.inStatus(path) {
		class = choose(code == "field-removed" || code == "field-retyped", BreaksGo, Safe)
	}
	c.state(c.k, path, class, statement{p.owner, p.member, code, fmt.Sprintf(format, args...)})
}

// ownerOf names an object's type without the mark of the use that it was first met in.
func ownerOf(object *kinds.Schema) string {
	if name, _, _ := strings.Cut(object.Name, "@"); name != "" {
		return name
	}
	return object.Name
}

func (c *kindComparison) compare(p pair) {
	if was, is := p.old.TypeName(), p.new.TypeName(); was != is {
		widened := strings.Replace(was, string(p.old.Innermost().Type.Type), string(p.new.Innermost().Type.Type), 1) == is &&
			widens(p.old.Innermost().Type.Type, p.new.Innermost().Type.Type)
		c.note(p, choose(widened, BreaksGo, BreaksManifests), "field-retyped", "retyped from %s to %s", was, is)
		return
	}
	c.row(p)
	if p.new.Row.Ref != "" {
		p.owner, p.member = ownerOf(p.new.Type), ""
		at := visit{p.old.Type, p.new.Type, c.inStatus(p.new.Path)}
		if c.seen[at] {
			return
		}
		c.seen[at] = true
	}
	c.value(p)
	c.limits(p)
	c.rules(p)
	c.fields(p)
	old, had := p.old.Element()
	if element, has := p.new.Element(); had && has {
		c.queue = append(c.queue, pair{old, element, p.owner, p.member + "[]"})
	}
}

func widens(was, is kinds.Type) bool {
	return is == "" || was == kinds.Integer && is == kinds.Number || is == kinds.IntOrString && (was == kinds.Integer || was == kinds.String)
}

func (c *kindComparison) fields(p pair) {
	before := map[string]kinds.Field{}
	for _, field := range p.old.Fields() {
		before[field.Row.Name] = field
	}
	for _, field := range p.new.Fields() {
		name := field.Row.Name
		inner := pair{before[name], field, p.owner, p.member + "." + name}
		switch delete(before, name); {
		case inner.old.Row != nil:
			c.queue = append(c.queue, inner)
		case field.MustBeAuthored():
			c.note(inner, BreaksManifests, "field-required", "required field added")
		default:
			c.note(inner, Safe, "field-added", "field added")
		}
	}
	for name, field := range before {
		c.note(pair{old: field, owner: p.owner, member: p.member + "." + name}, choose(p.new.Type.Preserve, BreaksGo, BreaksManifests), "field-removed", "field removed")
	}
}

// row compares what belongs to one use of a type.
func (c *kindComparison) row(p pair) {
	old, row := p.old.Row, p.new.Row
	if required := p.new.MustBeAuthored(); required != p.old.MustBeAuthored() {
		c.note(p, breaksIf(required), choose(required, "field-required", "field-optional"), "%s required", choose(required, "newly", "no longer"))
	}
	switch {
	case old.Default == row.Default:
	case old.Default == "":
		c.note(p, Safe, "default-changed", "default %s added", row.Default)
	case row.Default == "":
		c.note(p, BreaksManifests, "default-changed", "default %s dropped", old.Default)
	default:
		c.note(p, BreaksManifests, "default-changed", "default changed from %s to %s", old.Default, row.Default)
	}
	if old.Nullable != row.Nullable {
		c.note(p, breaksIf(old.Nullable), "nullable-changed", "%s nullable", choose(row.Nullable, "newly", "no longer"))
	}
	if old.Experimental != row.Experimental && old.Name != "" {
		c.note(p, breaksIf(row.Experimental), "channel-changed", "%s the stable channel", choose(row.Experimental, "left", "joined"))
	}
	if old.Unchecked != row.Unchecked {
		c.note(p, breaksIf(old.Unchecked), "field-checked", "%s checked by the API server", choose(old.Unchecked, "newly", "no longer"))
	}
	if old.GoField != row.GoField && old.GoField != "" {
		c.note(p, BreaksGo, "go-field-changed", "Go field changed from %s to %s", old.GoField, cmp.Or(row.GoField, "none"))
	}
}

// spots reports the new fidelity spots. One inside a new field breaks no caller.
func (c *kindComparison) spots(old *kinds.Kind) {
	known := map[kinds.Spot]bool{}
	for _, spot := range old.Spots() {
		known[kinds.Spot{Path: spot.Path, Class: spot.Class}] = true
	}
	fresh := slices.DeleteFunc(c.k.Spots(), func(spot kinds.Spot) bool { return known[kinds.Spot{Path: spot.Path, Class: spot.Class}] })
	slices.SortStableFunc(fresh, func(a, b kinds.Spot) int { return cmp.Compare(len(a.Path), len(b.Path)) })
	for _, spot := range fresh {
		dot := strings.LastIndexByte(spot.Path, '.')
		parentPath, member := spot.Path[:max(dot, 0)], spot.Path[dot+1:]
		// A field that Go writes unauthored bears on every document that has its parent.
		_, isNew := old.Lookup(choose(spot.Class == kinds.SpotRefusedZero, parentPath, spot.Path))
		parent, _ := c.k.Lookup(parentPath) // a key with a dot gives the nearest parent, which serves
		c.state(c.k, spot.Path, choose(isNew != nil, Safe, BreaksGo),
			statement{ownerOf(parent.Innermost().Type), member, "spot-added", fmt.Sprintf("new fidelity spot, %s: %s", spot.Class, spot.Detail)})
	}
}
