package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/tools/validate"
)

// Audit writes a whole audit in one of the [Formats]. Those for people state
// a finding once, however many objects its line reaches.
func Audit(format string, w io.Writer, style Style, audit *validate.Report) error {
	writer, err := New(format, w, style)
	if err != nil {
		return err
	}
	results := audit.Results
	if format != "json" && format != "junit" {
		results = statedOnce(results)
	}
	if text, ok := writer.(*textWriter); ok {
		return text.audit(audit.Results, results, &audit.Summary)
	}
	for i := range results {
		if err := writer.Add(&results[i]); err != nil {
			return err
		}
	}
	return writer.Finish(audit.Summary)
}

// statedOnce keeps each finding with its first object, and has it name what applies that.
func statedOnce(all []validate.Result) []validate.Result {
	type reach struct {
		objects  int
		clusters []string
		stated   bool
	}
	reaches, clusters := map[kinds.Finding]*reach{}, map[string]bool{}
	// One line may give several items of a list.
	key := func(f kinds.Finding) kinds.Finding { f.Path = ""; return f }
	for _, r := range all {
		for _, name := range r.Clusters {
			clusters[name] = true
		}
		for _, f := range r.Findings {
			at := cmp.Or(reaches[key(f)], &reach{})
			at.objects, at.clusters, reaches[key(f)] = at.objects+1, append(at.clusters, r.Clusters...), at
		}
	}
	results := slices.Clone(all)
	for i, r := range results {
		results[i].Findings = nil
		for _, f := range r.Findings {
			at := reaches[key(f)]
			if at.stated {
				continue
			}
			at.stated = true
			context := "in " + r.Kustomization
			if at.objects > 1 {
				context += ", and " + count(at.objects-1, "more object")
			}
			if slices.Sort(at.clusters); len(clusters) > 1 {
				context += "; " + strings.Join(slices.Compact(at.clusters), ", ")
			}
			f.Message += " (" + context + ")"
			results[i].Findings = append(results[i].Findings, f)
		}
	}
	return results
}

// audit writes what is proven, the errors, the advisories, and what could not be checked.
func (w *textWriter) audit(all, stated []validate.Result, summary *validate.Summary) error {
	w.proven(all, summary)
	stated = append(stated, validate.Result{Findings: summary.Findings})
	counts := map[kinds.Severity]int{}
	for _, severity := range []kinds.Severity{kinds.Error, kinds.Warning} {
		for _, r := range stated {
			for _, f := range r.Findings {
				if f.Severity != severity {
					continue
				}
				if counts[severity]++; counts[severity] == 1 {
					w.line("\n%s", w.paint(bold, map[kinds.Severity]string{kinds.Error: "Errors", kinds.Warning: "Advisories"}[severity]))
				}
				w.finding(r.Object(), f, r.SourceLines[f.Place()])
			}
		}
	}
	w.gaps(all, summary)
	w.verdicts(summary.Units)
	result := w.paint(green, "PASS")
	if summary.Errors > 0 {
		result = w.paint(red, "FAIL")
	}
	w.line("\n%s: %s, %s%s", result, count(counts[kinds.Error], "error"), count(counts[kinds.Warning], "warning"),
		strings.TrimSuffix(fmt.Sprintf(", %d ignored", summary.Ignored), ", 0 ignored"))
	return cmp.Or(w.err, w.out.Flush())
}

func (w *textWriter) proven(all []validate.Result, summary *validate.Summary) {
	valid := slices.DeleteFunc(slices.Clone(summary.Units), func(u validate.Unit) bool { return u.Status != validate.Valid })
	var by []string
	for _, authority := range authorities {
		if n := summary.ByAuthority[authority].Valid; n > 0 && authority != validate.Catalog {
			by = append(by, fmt.Sprintf("%d %s", n, authority))
		}
	}
	found := 0
	for _, r := range all {
		found += len(slices.DeleteFunc(slices.Clone(r.References), func(ref validate.Reference) bool { return ref.Outcome != validate.Found }))
	}
	w.line("%s %d of %s valid; %d of %s valid%s; %s found", w.paint(green, "Proven:"), len(valid), count(len(summary.Units), "Kustomization"),
		summary.Valid-summary.ByAuthority[validate.Catalog].Valid, count(len(all), "object"), strings.TrimSuffix(" ("+strings.Join(by, ", ")+")", " ()"), count(found, "reference"))
}

func (w *textWriter) gaps(all []validate.Result, summary *validate.Summary) {
	var parts []string
	for _, gap := range summary.Gaps {
		parts = append(parts, fmt.Sprintf("%s (%s)", count(len(gap.Items), gap.Noun), gap.Reason))
	}
	if len(parts) == 0 {
		return
	}
	w.line("\n%s %s", w.paint(bold, "Not checked:"), kinds.Printable(strings.Join(parts, "; ")))
	byKind := map[string]int{}
	for _, r := range all {
		if r.Status == validate.Unchecked && r.Kind != "" {
			byKind[r.Kind]++
		}
	}
	var names []string
	for _, kind := range slices.SortedFunc(maps.Keys(byKind), func(a, b string) int { return cmp.Or(byKind[b]-byKind[a], cmp.Compare(a, b)) }) {
		names = append(names, fmt.Sprintf("%s·%d", kind, byKind[kind]))
	}
	w.wrapped("  no schema:", names)
	if !w.Verbose {
		w.line("  %s", w.paint(faint, "--verbose lists them all"))
		return
	}
	for i, gap := range summary.Gaps {
		w.line("  %s", kinds.Printable(parts[i]))
		for _, item := range gap.Items {
			w.line("    %s", w.paint(faint, item))
		}
	}
}

func (w *textWriter) verdicts(units []validate.Unit) {
	w.line("\n%s", w.paint(bold, "Kustomizations"))
	var valid []string
	for _, u := range units {
		name := u.Name
		if slices.ContainsFunc(units, func(other validate.Unit) bool { return other.Name == u.Name && other.Status != u.Status }) {
			name += " in " + strings.Join(u.Clusters, ", ")
		}
		switch u.Status {
		case validate.Invalid:
			w.line("  %s   %s: %s", w.paint(red, "invalid"), kinds.Printable(name), count(u.Errors, "error"))
		case validate.Unchecked:
			w.line("  %s %s", w.paint(yellow, "unchecked"), kinds.Printable(name+": "+u.Reason))
		default:
			valid = append(valid, name)
		}
	}
	slices.Sort(valid)
	w.wrapped("  valid    ", slices.Compact(valid))
}

// wrapped writes names after a label, in lines that fit a terminal.
func (w *textWriter) wrapped(label string, names []string) {
	const width = 100
	line := label
	for i, name := range names {
		if i > 0 && len(line)+len(name) > width {
			w.line("%s", line)
			line = strings.Repeat(" ", len(label))
		}
		line += " " + kinds.Printable(name)
	}
	if len(names) > 0 {
		w.line("%s", line)
	}
}
