package inventory

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
)

var headings = map[Class]string{BreaksManifests: "Breaking for manifests", BreaksGo: "Breaking for Go callers", Safe: "Safe"}

// line is one change for a reader, or several safe ones of a sort.
type line struct {
	subject, message string
	// names are the kinds or fields that the line merges.
	names []string
	// shared counts the other kinds that have the type.
	shared int
}

// lines returns the changes of one class.
func (r *Report) lines(class Class) []*line {
	var out []*line
	merged := map[[2]string]*line{}
	for _, change := range r.Changes {
		if change.Class != class {
			continue
		}
		l, name := lineOf(change)
		key := [2]string{l.subject, l.message}
		if name == "" || merged[key] == nil {
			merged[key], out = l, append(out, l)
		}
		if name != "" && !slices.Contains(merged[key].names, name) {
			merged[key].names = append(merged[key].names, name)
		}
	}
	return out
}

// lineOf returns a change's line, and its name in that line if others may share it.
func lineOf(change *Change) (_ *line, name string) {
	at := change.Places[0]
	_, version, _ := strings.Cut(at.APIVersion, "/")
	kind := at.Kind + "/" + cmp.Or(version, at.APIVersion)
	l := &line{subject: kind + " " + at.Path, message: change.Message, shared: len(change.Places) - 1}
	dot := strings.LastIndexByte(at.Path, '.')
	switch {
	case slices.Contains([]string{"kind-added", "kind-removed", "version-added"}, change.Code):
		return &line{subject: at.APIVersion, message: change.Message}, at.Kind
	case at.Path == "":
		l.subject = at.APIVersion + " " + at.Kind
	case change.Code == "field-added" || change.Code == "field-removed":
		l.subject = strings.TrimSpace(kind + " " + at.Path[:max(dot, 0)])
		return l, at.Path[dot+1:]
	case change.Code == "spot-added" && change.Class == Safe:
		return &line{subject: kind, message: "fidelity spot in a new field"}, at.Path
	}
	return l, ""
}

func (l *line) text() string {
	text := l.message
	if len(l.names) > 0 {
		text += ": " + strings.Join(l.names, ", ")
	}
	if l.shared > 0 {
		text += fmt.Sprintf(" (and in %d more %s)", l.shared, choose(l.shared == 1, "kind", "kinds"))
	}
	return kinds.Printable(text)
}

func (m ModuleChange) versions() string {
	return cmp.Or(m.From, "none") + " → " + cmp.Or(m.To, "none")
}

// Text returns the report for a terminal. It is empty if nothing changed.
func (r *Report) Text() string {
	var out strings.Builder
	for _, module := range r.Modules {
		fmt.Fprintln(&out, kinds.Printable(module.Path+" "+module.versions()))
	}
	for _, class := range classes {
		for i, l := range r.lines(class) {
			if i == 0 {
				fmt.Fprintf(&out, "\n%s\n", headings[class])
			}
			fmt.Fprintf(&out, "  %s: %s\n", kinds.Printable(l.subject), l.text())
		}
	}
	return strings.TrimPrefix(out.String(), "\n")
}

// Markdown returns the report for a pull request.
func (r *Report) Markdown() string {
	var out strings.Builder
	out.WriteString("## Changes to the kinds\n")
	for i, module := range r.Modules {
		fmt.Fprintf(&out, "%s- %s %s\n", choose(i == 0, "\n", ""), markdownText(module.Path), markdownText(module.versions()))
	}
	if len(r.Changes) == 0 {
		out.WriteString("\nNo kind changed.\n")
	}
	for _, class := range classes {
		for i, l := range r.lines(class) {
			if i == 0 {
				fmt.Fprintf(&out, "\n### %s\n\n", headings[class])
			}
			fmt.Fprintf(&out, "- **%s**: %s\n", markdownText(l.subject), markdownText(l.text()))
		}
	}
	return out.String()
}

var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&$]")

func markdownText(text string) string { return markup.ReplaceAllString(kinds.Printable(text), `\$0`) }
