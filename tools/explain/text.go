package explain

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/kindsmith/kindsmith/kinds"
)

// WriteText writes the explanation for a terminal.
func (e *Explanation) WriteText(w io.Writer) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	row := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = kinds.Printable(cell)
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	row("Kind:", strings.TrimSuffix(fmt.Sprintf("%s %s (%s)", e.APIVersion, e.Kind, e.Scope), " ()"))
	if e.Schema != "" {
		row("Schema:", e.Schema)
	}
	if e.Path != "" {
		row("Field:", e.Path)
		row("Type:", e.Type)
		row("Required:", map[bool]string{true: "yes", false: "no"}[e.Required])
	}
	for _, fact := range e.facts() {
		row(strings.ToUpper(fact.label[:1])+fact.label[1:]+":", fact.text)
	}
	for i, field := range e.Fields {
		if i == 0 {
			fmt.Fprint(table, "\nFields:\n")
		}
		row("  "+field.Name, field.Type, field.summary())
	}
	err := table.Flush()
	for line := range strings.Lines(text.String()) {
		if err == nil {
			_, err = fmt.Fprintln(w, strings.TrimRight(line, " \n"))
		}
	}
	return err
}

type fact struct{ label, text string }

func (f *Field) facts() []fact {
	facts := append([]fact{{"default", string(f.Default)}}, f.Demands.facts("")...)
	if f.Each != nil {
		facts = append(facts, f.Each.facts("item ")...)
	}
	for _, spot := range f.Spots {
		facts = append(facts, fact{"fidelity", string(spot.Class) + ": " + spot.Detail})
	}
	facts = append(facts, fact{"notes", strings.Join(f.Notes, ", ")})
	return slices.DeleteFunc(facts, func(f fact) bool { return f.text == "" })
}

// summary is a field's short facts on one line, and the labels of its long ones.
func (f *Field) summary() string {
	const longest = 50
	var parts []string
	if f.Required {
		parts = append(parts, "required")
	}
	for _, fact := range f.facts() {
		switch {
		case fact.label == "notes":
			parts = append(parts, fact.text)
		case len(fact.text) > longest || fact.label == "fidelity" || fact.label == "rule":
			parts = append(parts, fact.label+" …")
		default:
			parts = append(parts, fact.label+" "+fact.text)
		}
	}
	return strings.Join(slices.Compact(parts), "; ")
}

func (d *Demands) facts(prefix string) []fact {
	var enum []string
	for _, value := range d.Enum {
		enum = append(enum, compact(value))
	}
	facts := []fact{
		{"format", d.Format}, {"key format", d.KeyFormat}, {"enum", strings.Join(enum, ", ")}, {"pattern", d.Pattern},
		{"bounds", bounds(d.Minimum, d.Maximum, d.ExclusiveMinimum, d.ExclusiveMaximum)}, {"multiple of", string(d.MultipleOf)},
		{"length", bounds(d.MinLength, d.MaxLength, false, false)}, {"items", bounds(d.MinItems, d.MaxItems, false, false)},
		{"properties", bounds(d.MinProperties, d.MaxProperties, false, false)}, {"requires", strings.Join(d.Requires, ", ")},
		{"all of", branches(d.AllOf)}, {"any of", branches(d.AnyOf)}, {"one of", branches(d.OneOf)},
	}
	if d.Not != nil {
		facts = append(facts, fact{"not", branches([]kinds.Schema{*d.Not})})
	}
	for _, rule := range d.Rules {
		text := strings.Join(strings.Fields(rule.Rule), " ")
		if rule.Message != "" {
			text += " (" + rule.Message + ")"
		}
		if rule.NeedsStored {
			text += "; on an update only"
		}
		facts = append(facts, fact{"rule", text})
	}
	for i := range facts {
		facts[i].label = prefix + facts[i].label
	}
	return facts
}

func bounds(least, most json.Number, aboveLeast, belowMost bool) string {
	var parts []string
	if least != "" {
		parts = append(parts, map[bool]string{true: "above ", false: "at least "}[aboveLeast]+string(least))
	}
	if most != "" {
		parts = append(parts, map[bool]string{true: "below ", false: "at most "}[belowMost]+string(most))
	}
	return strings.Join(parts, ", ")
}

// branches spells alternatives. Most only demand some fields.
func branches(all []kinds.Schema) string {
	var parts []string
	for _, branch := range all {
		if branch.Limits != nil && compact(branch) == compact(kinds.Schema{Limits: &kinds.Limits{Requires: branch.Limits.Requires}}) {
			parts = append(parts, strings.Join(branch.Limits.Requires, " with "))
		} else {
			parts = append(parts, compact(branch))
		}
	}
	return strings.Join(parts, " | ")
}

func compact(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // a table is plain data
	return strings.TrimSpace(text.String())
}
