package app

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/tools/app/api"
)

var tiers = []api.Tier{api.Infra, api.Services, api.Apps}

// wait is a declared order. Unless exact, an authored component's name stands for all of its parts.
type wait struct {
	name   string
	origin *Origin
	exact  bool
}

// Place puts a component in a tier, whatever its annotation says. It is for a policy rule; path is that of the name.
func (c *Context) Place(path, component string, tier api.Tier) {
	if p := c.orderable(path, component); p == nil {
		return
	} else if p.placedBy != nil && p.placedBy.Policy != "" && p.tier != tier {
		c.RefuseAs(CodeOrder, path, "%s has put %q in the tier %s", p.placedBy, component, p.tier)
	} else {
		p.tier, p.placedBy = tier, c.origin
	}
}

// Wait has a component wait for another. It is for a policy rule; the paths are those of the names.
func (c *Context) Wait(path, component, otherPath, other string) {
	p := c.orderable(path, component)
	if c.named(otherPath, other) != nil && p != nil {
		at, _ := kinds.Locate(c.properties, otherPath)
		p.waits = append(p.waits, wait{name: other, origin: c.origin.at(at)})
	}
}

func (c *Context) named(path, name string) *Part {
	parts := c.application.parts
	if parts[name] == nil {
		c.RefuseAs(CodeOrder, path, "no component is named %q%s", name, kinds.Suggest(name, slices.Sorted(maps.Keys(parts))))
	}
	return parts[name]
}

func (c *Context) orderable(path, name string) *Part {
	p := c.named(path, name)
	if p != nil && p.shared {
		c.RefuseAs(CodeOrder, path, "%q is a shared source, which is applied before all else", name)
		return nil
	}
	return p
}

// placed returns the part whose tier holds for this one: itself, or its component's.
func (p *Part) placed() *Part {
	if p.tier == "" {
		return p.unit.part
	}
	return p
}

// leveller gives each part the length of the longest chain of parts that it waits for.
type leveller struct {
	*application
	levels map[*Part]int
	// floors are the lowest levels of the tiers, which spares an edge between every two parts of different tiers.
	floors map[api.Tier]int
	byTier map[api.Tier][]*Part
	open   map[*Part]int
	steps  []string
	cyclic bool
}

func (l *leveller) level(p *Part) int {
	if level, ok := l.levels[p]; ok || l.cyclic {
		return level
	}
	if start, ok := l.open[p]; ok {
		l.refuse(p.origin, CodeOrder, "the declared order cannot hold: %s", strings.Join(l.steps[start:], "; "))
		l.cyclic = true
		return 0
	}
	l.open[p] = len(l.steps)
	level := l.floor(p)
	waits := p.waits
	if p != p.unit.part {
		waits = append(slices.DeleteFunc(slices.Clone(p.unit.part.waits), func(w wait) bool { return w.exact || l.parts[w.name].unit == p.unit }), waits...)
	}
	for _, w := range waits {
		for _, other := range l.awaited(p, w) {
			level = max(level, l.after(other, fmt.Sprintf("%s waits for %s by %s", p.Name, other.Name, w.origin)))
		}
	}
	l.levels[p] = level
	return level
}

func (l *leveller) awaited(p *Part, w wait) []*Part {
	other := l.parts[w.name]
	switch {
	case other == nil:
		l.refuse(w.origin, CodeOrder, "%s is ordered after %q, which is no component", p.Name, w.name)
		return nil
	case w.exact || other != other.unit.part || other.unit == p.unit:
		return []*Part{other}
	}
	return other.unit.own
}

func (l *leveller) after(other *Part, why string) int {
	if other.shared {
		return 0
	}
	l.steps = append(l.steps, why)
	defer func() { l.steps = l.steps[:len(l.steps)-1] }()
	return l.level(other) + 1
}

func (l *leveller) floor(p *Part) int {
	placed := p.placed()
	floor, known := l.floors[placed.tier]
	if known || placed.tier == "" {
		return floor
	}
	for _, earlier := range tiers[:slices.Index(tiers, placed.tier)] {
		for _, other := range l.byTier[earlier] {
			why := fmt.Sprintf("%s is in %s by %s, and so waits for %s, in %s by %s", p.Name, placed.tier, placed.placedBy, other.Name, earlier, other.placed().placedBy)
			floor = max(floor, l.after(other, why))
		}
	}
	l.floors[placed.tier] = floor
	return floor
}

func (a *application) bundle() *Bundle {
	c := a.context(nil, step{origin: a.origin})
	bundle := &Bundle{Name: c.ResolveSharedName(RoleBundle, "", a.name, ""), Namespace: a.namespace, File: a.origin.File}
	l := &leveller{application: a, levels: map[*Part]int{}, floors: map[api.Tier]int{}, byTier: map[api.Tier][]*Part{}, open: map[*Part]int{}}
	var parts []*Part
	for _, p := range a.ordered {
		if p.shared {
			bundle.Parts = append(bundle.Parts, p)
		} else {
			p.Intent, parts = p.unit.intent, append(parts, p)
			l.byTier[p.placed().tier] = append(l.byTier[p.placed().tier], p)
		}
	}
	var levels [][]*Part
	for _, p := range parts {
		level := l.level(p)
		levels = append(levels, make([][]*Part, max(0, level+1-len(levels)))...)
		levels[level] = append(levels[level], p)
	}
	if len(levels) <= 1 && len(bundle.Parts) == 0 || l.cyclic {
		bundle.Parts = parts
		return bundle
	}
	for i, members := range levels {
		suffix := fmt.Sprintf("-%02d", i)
		if tier := members[0].placed().tier; tier != "" && slices.Equal(members, l.byTier[tier]) {
			suffix = "-" + string(tier)
		}
		bundle.Groups = append(bundle.Groups, Group{c.ResolveSharedName(RoleGroup, "", a.name, suffix), members})
	}
	return bundle
}
