package report

import (
	"bufio"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/tools/policy"
	"github.com/kindsmith/kindsmith/tools/validate"
)

// textWriter writes a line for each finding, and a summary by authority.
type textWriter struct {
	out *bufio.Writer
	Style
	err   error
	wrote bool
	// unchecked counts objects by the reason that they were not checked.
	unchecked map[string]int
	// refusingPins are the pinned modules whose schemas refused an object.
	refusingPins            map[string]bool
	skippedRules, encrypted int
}

func newTextWriter(out *bufio.Writer, style Style) *textWriter {
	return &textWriter{out: out, Style: style, unchecked: map[string]int{}, refusingPins: map[string]bool{}}
}

var authorities = []validate.Authority{validate.Declared, validate.Core, validate.Pinned, validate.Catalog, validate.None}

// The ANSI styles in use.
const (
	bold   = "1"
	faint  = "2"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
)

// paint makes a user's text safe for a terminal, and styles it.
func (w *textWriter) paint(style, text string) string {
	if text = kinds.Printable(text); w.Colour {
		return "\x1b[" + style + "m" + text + "\x1b[0m"
	}
	return text
}

func (w *textWriter) line(format string, args ...any) {
	_, w.err = fmt.Fprintf(w.out, format+"\n", args...)
	w.wrote = true
}

func (w *textWriter) tally(r *validate.Result) {
	w.skippedRules += len(r.SkippedRules)
	w.encrypted += r.Encrypted
	if r.Status == validate.Unchecked {
		w.unchecked[r.Reason]++
	}
	if r.Authority == validate.Pinned && slices.ContainsFunc(r.Findings, func(f kinds.Finding) bool { return f.Severity == kinds.Error && !policy.Refuses(f.Code) }) {
		w.refusingPins[r.Schema] = true
	}
}

func (w *textWriter) Add(r *validate.Result) error {
	w.tally(r)
	if w.Verbose {
		w.line("%s", kinds.Printable(fmt.Sprintf("%s:%d: %s", r.File, r.Line,
			describe(string(r.Status), r.Object(), cmp.Or(r.Reason, strings.TrimSpace(string(r.Authority)+" "+r.Schema))))))
		for _, rule := range r.SkippedRules {
			w.line("  %s", w.paint(faint, describe("skipped, as it needs a stored object", rule.Path, strings.Join(strings.Fields(rule.Rule.Rule), " "))))
		}
	}
	for _, f := range r.Findings {
		w.finding(r.Object(), f, r.SourceLines[f.Place()])
	}
	return w.err
}

func (w *textWriter) finding(object string, f kinds.Finding, source string) {
	colour := red
	if f.Severity == kinds.Warning {
		colour = yellow
	}
	w.line("%s %s %s %s", w.paint(bold, f.Place()+":"), w.paint(colour, string(f.Severity)+":"),
		kinds.Printable(describe(object, f.Path, f.Message)), w.paint(faint, "["+string(f.Code)+"]"))
	if !w.SourceLines || source == "" {
		return
	}
	const before, after = 60, 60
	runes := []rune(strings.ReplaceAll(source, "\t", " "))
	column := min(max(f.Column-1, 0), len(runes))
	left := kinds.Printable(string(runes[max(0, column-before):column]))
	right := kinds.Printable(string(runes[column:min(len(runes), column+after)]))
	gutter := fmt.Sprintf("%5d |", f.Line)
	w.line("%s %s%s", w.paint(faint, gutter), left, right)
	w.line("%s %s%s", w.paint(faint, fmt.Sprintf("%*s", len(gutter), "|")), strings.Repeat(" ", len([]rune(left))), w.paint(colour, "^"))
}

func (w *textWriter) Finish(summary validate.Summary) error {
	for _, f := range summary.Findings {
		w.finding("", f, "")
	}
	if w.wrote {
		w.line("")
	}
	total := summary.Valid + summary.Invalid + summary.Unchecked
	w.line("%s", w.paint(bold, strings.TrimSuffix(count(total, "object")+": "+statuses(summary.Counts), ": ")))
	for _, authority := range authorities {
		if counts, ok := summary.ByAuthority[authority]; ok {
			w.line("  %-9s %s", authority, statuses(counts))
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(w.unchecked)) {
		w.line("%d unchecked: %s", w.unchecked[reason], kinds.Printable(reason))
	}
	for _, note := range []struct {
		n          int
		noun, what string
	}{
		{summary.PassedOver, "document", "passed over: not Kubernetes objects, or files of kustomize or Helm"},
		{w.encrypted, "encrypted value", "set aside"},
		{w.skippedRules, "rule", "skipped for want of a stored object; --verbose lists them"},
		{summary.Ignored, "finding", "ignored"},
	} {
		if note.n > 0 {
			w.line("%s %s", count(note.n, note.noun), note.what)
		}
	}
	if len(w.refusingPins) > 0 {
		w.line("Held to the CRDs of %s.", strings.Join(slices.Sorted(maps.Keys(w.refusingPins)), ", "))
		w.line("If your cluster's differ, give them with --crds, or ignore the finding in %s.", validate.ConfigName)
	}
	return w.out.Flush()
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func statuses(c validate.Counts) string {
	var parts []string
	for i, n := range []int{c.Valid, c.Invalid, c.Unchecked} {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, []validate.Status{validate.Valid, validate.Invalid, validate.Unchecked}[i]))
		}
	}
	return strings.Join(parts, ", ")
}
