package kinds

import (
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds/document"
)

func (w *walker) checkAlternatives(v *document.Node, l *limits) {
	for _, branch := range l.allOf {
		w.findings = append(w.findings, w.try(v, branch)...)
	}
	if len(l.anyOf) == 0 && len(l.oneOf) == 0 && l.not == nil || v.HasUnknown() {
		return
	}
	// Trying a branch again for its message would double the work at each level of nesting.
	tried := map[*slot]Findings{}
	fits := func(branch *slot) bool {
		if lacksKey(v, branch) {
			return false
		}
		tried[branch] = w.try(v, branch)
		return len(tried[branch]) == 0
	}
	if len(l.anyOf) > 0 && !slices.ContainsFunc(l.anyOf, fits) {
		w.noAlternativeFits(v, l.anyOf, tried, "at least")
	}
	if len(l.oneOf) > 0 {
		fitting := slices.DeleteFunc(slices.Clone(l.oneOf), func(branch *slot) bool { return !fits(branch) })
		if len(fitting) == 0 {
			w.noAlternativeFits(v, l.oneOf, tried, "exactly")
		} else if keys := branchKeys(fitting); len(fitting) > 1 && keys != "" {
			w.fail(CodeAlternatives, "must have only one of %s", keys)
		} else if len(fitting) > 1 {
			w.fail(CodeAlternatives, "must fit exactly one of %d alternatives, and fits %d", len(l.oneOf), len(fitting))
		}
	}
	if l.not != nil && fits(l.not) {
		if keys := branchKeys([]*slot{l.not}); keys != "" {
			w.fail(CodeAlternatives, "must not have %s", keys)
		} else {
			w.fail(CodeAlternatives, "%s is a value that the schema rules out", w.show(v))
		}
	}
}

// try returns what a branch finds in a stored value, without recording it.
func (w *walker) try(v *document.Node, branch *slot) Findings {
	inner := walker{path: w.path, mode: branching, secret: w.secret}
	inner.visit(v, branch)
	return inner.findings
}

// lacksKey spares most branches their message, as most only name a key and fail.
func lacksKey(v *document.Node, branch *slot) bool {
	l := branch.Limits
	return l != nil && v.Kind == document.Object && slices.ContainsFunc(l.Requires, func(key string) bool { return v.Get(key) == nil })
}

func (w *walker) noAlternativeFits(v *document.Node, branches []*slot, tried map[*slot]Findings, howMany string) {
	var nearest Findings
	for _, branch := range branches {
		found := tried[branch]
		if found == nil {
			found = w.try(v, branch)
		}
		if nearest == nil || len(found) < len(nearest) {
			nearest = found
		}
	}
	if keys := branchKeys(branches); keys != "" && nearest[0].Code == CodeRequired {
		// The server names the first missing key, so the finding does too.
		w.block(CodeAlternatives, "must have %s one of %s", howMany, keys)
		w.findings[len(w.findings)-1].Path = nearest[0].Path
		return
	}
	for _, finding := range nearest {
		const preface = "fits none of the schema's alternatives; for the nearest, "
		finding.Message = preface + strings.TrimPrefix(finding.Message, preface)
		w.findings = append(w.findings, finding)
	}
}

// branchKeys lists the keys that tell the branches apart, if each demands some.
func branchKeys(branches []*slot) string {
	var keys []string
	for _, branch := range branches {
		if branch.Limits == nil || len(branch.Limits.Requires) == 0 {
			return ""
		}
		keys = append(keys, strings.Join(branch.Limits.Requires, " with "))
	}
	return strings.Join(keys, ", ")
}
