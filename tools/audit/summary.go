package audit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/fetch"
	"github.com/kindsmith/kindsmith/tools/internal/kustom"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
	"github.com/kindsmith/kindsmith/tools/internal/tree"
	"github.com/kindsmith/kindsmith/tools/validate"
)

// summariser merges the clusters into one report. What comes out the same in several is stated once.
type summariser struct {
	*audit
	report  *Report
	ignores *validate.Ignores
	// results and units have the place in the report of each that is in it.
	results, units map[string]int
	gaps           map[[2]string]map[string]bool
}

func (a *audit) summarise(report *Report, ignores *validate.Ignores) {
	s := summariser{a, report, ignores, map[string]int{}, map[string]int{}, map[[2]string]map[string]bool{}}
	report.Results = []validate.Result{}
	for _, c := range report.clusters {
		s.addCluster(c)
	}
	for i := range report.Results {
		report.Summary.Add(&report.Results[i])
	}
	s.addUnreached()
	for _, key := range slices.SortedFunc(maps.Keys(s.gaps), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		report.Summary.Gaps = append(report.Summary.Gaps, validate.Gap{Noun: key[0], Reason: key[1], Items: slices.Sorted(maps.Keys(s.gaps[key]))})
	}
	report.Summary.Findings = ignores.Unused()
	report.Summary.Warnings += len(report.Summary.Findings)
	if a.SourceLines {
		a.quoteLines(report.Results)
	}
}

func (s *summariser) gap(noun, reason, item string) {
	key := [2]string{noun, reason}
	if s.gaps[key] == nil {
		s.gaps[key] = map[string]bool{}
	}
	s.gaps[key][item] = true
}

func (s *summariser) addCluster(c *cluster) {
	verdicts := map[*unit]*validate.Unit{}
	for _, u := range c.units {
		if u.applier() == u {
			verdicts[u] = &validate.Unit{Name: u.name, Status: validate.Valid, Reason: u.unread}
		}
		s.addGaps(u)
	}
	count := func(u *unit, r *validate.Result) {
		verdicts[u].Errors += len(slices.DeleteFunc(slices.Clone(r.Findings), func(f kinds.Finding) bool { return f.Severity != kinds.Error }))
	}
	// An entry point's own findings need an object to stand on, unless it builds its definition.
	if entry := c.units[0]; len(entry.findings) > 0 && !slices.ContainsFunc(entry.objects, func(o *object) bool { return o.defines == entry }) {
		r := validate.Result{File: entry.findings[0].File, Line: entry.findings[0].Line, Authority: validate.None, Findings: entry.findings.Sorted()}
		r.Kustomization = entry.name
		count(entry, s.addResult(c, r))
	}
	for _, o := range c.objects {
		applier := o.unit.applier()
		verdicts[applier].Objects++
		// A Kustomization that cannot be applied or built is the one to mend.
		if r := s.addResult(c, o.finalResult()); verdicts[o.defines] != nil {
			count(o.defines, r)
		} else {
			count(applier, r)
		}
	}
	for _, u := range c.units {
		if verdict := verdicts[u]; verdict != nil {
			s.addUnit(c, *verdict, u.failed)
		}
	}
}

func (o *object) finalResult() validate.Result {
	r := o.result
	at := o.place(kinds.Finding{})
	r.File, r.Line, r.References, r.Kustomization = at.File, at.Line, o.references, o.unit.applier().name
	if o.unit.is(releaseKind) {
		r.Release = o.unit.name
	}
	r.Findings = append(r.Findings, o.findings...)
	if o.defines != nil {
		r.Findings = append(r.Findings, o.defines.findings...)
	}
	r.Findings = r.Findings.Sorted()
	return r
}

func (s *summariser) addResult(c *cluster, r validate.Result) *validate.Result {
	ignored := s.ignores.Apply(&r)
	key := fmt.Sprint(r.File, r.Line, r.APIVersion, r.Object(), r.Kustomization, r.Release, r.Authority, r.Findings, r.References)
	if at, known := s.results[key]; known && !slices.Contains(s.report.Results[at].Clusters, c.settings.Entry) {
		s.report.Results[at].Clusters = append(s.report.Results[at].Clusters, c.settings.Entry)
		return &r
	}
	r.Clusters = []string{c.settings.Entry}
	s.results[key], s.report.Results = len(s.report.Results), append(s.report.Results, r)
	s.report.Summary.Ignored += ignored
	if r.Status == validate.Unchecked {
		s.gap("object", "no schema is known, and --crds or --fetch may bring one", r.Object())
	}
	if r.Unknown+r.Encrypted > 0 {
		s.gap("object", "some values are encrypted or known only to the cluster, and the rest were checked", r.Object())
	}
	for _, reference := range r.References {
		if reference.Outcome == validate.Unknowable {
			s.gap("reference", "only the cluster knows whether the target is there", fmt.Sprintf("%s to %s: %s", r.Object(), reference.Target, reference.Reason))
		}
	}
	return &r
}

func (s *summariser) addUnit(c *cluster, verdict validate.Unit, failed bool) {
	switch {
	case verdict.Errors > 0:
		verdict.Status = validate.Invalid
	case failed:
		verdict.Status, verdict.Reason = validate.Unchecked, "the finding that kept it from being built is ignored"
	case verdict.Reason != "":
		verdict.Status = validate.Unchecked
	}
	units, key := &s.report.Summary.Units, fmt.Sprint(verdict)
	if _, known := s.units[key]; !known {
		s.units[key], *units = len(*units), append(*units, verdict)
	}
	(*units)[s.units[key]].Clusters = append((*units)[s.units[key]].Clusters, c.settings.Entry)
}

func (s *summariser) addGaps(u *unit) {
	if noun := "Kustomization"; u.unread != "" {
		if u.is(releaseKind) {
			noun = "chart"
		} else if u.is(resourceSetKind) {
			noun = resourceSetKind.Kind
		}
		s.gap(noun, u.unread, u.name)
	}
	if u.built == nil {
		return
	}
	for _, remote := range u.built.Remote {
		s.gap("remote base", "it is never fetched", cmp.Or(fetch.Redact(remote.Message), remote.Message))
	}
	for _, dir := range u.built.PassedOver {
		s.gap(kustom.OtherTool(s.published, dir), "it is not built", dir)
	}
}

// addUnreached lists the Kustomizations in files that no build reads.
func (s *summariser) addUnreached() {
	read := map[*tree.File]bool{}
	for _, c := range s.report.clusters {
		for _, u := range c.units {
			for _, file := range cmp.Or(u.built, &kustom.Result{}).Files {
				read[file] = true
			}
		}
	}
	for _, k := range s.survey.kustomizations {
		if !read[k.file] {
			s.gap("Kustomization", "no entry point that was audited reaches it", fmt.Sprintf("%s:%d", k.file.Name, k.At.Line))
		}
	}
}

// quoteLines gives each finding its line, unless the file may hold a Secret.
func (a *audit) quoteLines(results []validate.Result) {
	files := map[string]*tree.File{}
	for _, file := range a.repository.Walk(".") {
		files[file.Name] = file
	}
	for i, r := range results {
		results[i].SourceLines = map[string]string{}
		for _, f := range r.Findings {
			if file := files[f.File]; file != nil && r.Kind != secretKind.Kind && !manifest.MayHoldSecret(file.Text()) {
				results[i].SourceLines[f.Place()] = tree.Place{File: file, At: document.Position{Line: int32(f.Line)}}.Line()
			}
		}
	}
}
