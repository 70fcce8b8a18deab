package layout

import (
	"fmt"
	"strings"

	"github.com/kindsmith/kindsmith/tools/app"
)

// An event is a unit's being applied, or its being ready.
type event struct {
	*unit
	ready bool
}

// A need is an event that must come before another.
type need struct {
	event
	why   string
	waves int
}

// checkOrder refuses a wait that can never end, and counts the dependencies ahead of each unit.
func (p *planner) checkOrder() {
	needs := p.needs()
	waves, open := map[event]int{}, map[event]int{}
	var chain []string
	var visit func(event) int
	visit = func(e event) int {
		if wave, done := waves[e]; done {
			return wave
		}
		if start, isOpen := open[e]; isOpen {
			p.refuse(e.dir.party, app.CodeOrder, "a wait can never end: %s", strings.Join(strings.FieldsFunc(strings.Join(chain[start:], "\n"), func(r rune) bool { return r == '\n' }), "; "))
			return 0
		}
		open[e] = len(chain)
		wave := 0
		for _, n := range needs[e] {
			chain = append(chain, n.why)
			wave = max(wave, visit(n.event)+n.waves)
			chain = chain[:len(chain)-1]
		}
		waves[e] = wave
		return wave
	}
	for _, u := range p.units {
		visit(event{u, true})
		u.wave = visit(event{u, false})
	}
}

func (p *planner) needs() map[event][]need {
	byName, needs := map[string]*unit{}, map[event][]need{}
	for _, u := range p.units {
		byName[u.name] = u
	}
	add := func(e, before event, waves int, format string) {
		if before.unit != nil {
			needs[e] = append(needs[e], need{before, fmt.Sprintf(format, e.name, before.name), waves})
		}
	}
	for _, u := range p.units {
		applied, ready := event{u, false}, event{u, true}
		needs[ready] = append(needs[ready], need{event: applied})
		host := u.host.applier()
		if add(applied, event{host, false}, 0, "%s is applied by %s"); host != nil && isTrue(host.Wait) {
			add(event{host, true}, ready, 0, "%s has wait, and applies %s")
		}
		for _, name := range u.dependsOn {
			add(applied, event{byName[name], true}, 1, "%s has dependsOn %s")
		}
		for _, check := range u.checks {
			if p.isUnitCheck(check) && !isTrue(u.Wait) {
				add(ready, event{byName[check.Name], true}, 0, "%s has among its children or healthChecks %s")
			}
		}
	}
	return needs
}
