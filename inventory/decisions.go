package inventory

import (
	_ "embed"
	"maps"
	"slices"
	"sync"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
)

// DecisionsFile says which kinds are components. It is hand-written, and optional.
const DecisionsFile = "decisions.yaml"

// Status is the decision about a kind.
type Status string

// The statuses of a [Row].
const (
	// Component is a kind that applications may hold.
	Component Status = "component"
	// Held is a kind that people author, and that is kept out of applications.
	Held Status = "held"
	// NotAuthorable is a kind that only controllers write.
	NotAuthorable Status = "not authorable"
	// Missing is a kind that nobody has decided about.
	Missing Status = "missing"
)

// decision has exactly one field set: a type name or a reason.
type decision struct {
	Component     string `json:"component,omitempty"`
	Held          string `json:"held,omitempty"`
	NotAuthorable string `json:"notAuthorable,omitempty"`
}

// Decisions say which kinds are components. One holds for every version of a kind.
type Decisions struct {
	// byKind is keyed by Kind.group, or by Kind in the core group.
	byKind map[string]decision
	file   string
	root   *document.Node
}

//go:embed decisions.yaml
var pinned []byte

// Pinned returns the decisions about kindsmith's own kinds.
func Pinned() *Decisions { return readPinned() }

var readPinned = sync.OnceValue(func() *Decisions {
	d, _ := ReadDecisions(DecisionsFile, pinned) // a test holds the file to be sound
	return d
})

// ReadDecisions reads a decisions file. The error is [kinds.Findings].
func ReadDecisions(file string, data []byte) (*Decisions, error) {
	d := &Decisions{file: file}
	var findings kinds.Findings
	d.root, findings = kinds.UnmarshalConfig(data, &d.byKind)
	for name, about := range d.byKind {
		if set := slices.DeleteFunc([]string{about.Component, about.Held, about.NotAuthorable}, func(s string) bool { return s == "" }); len(set) != 1 {
			findings = append(findings, d.fault(name, "needs exactly one of component: TYPE, held: REASON and notAuthorable: REASON"))
		}
	}
	return d, findings.InFile(file).Err()
}

func (d *Decisions) fault(name, format string, args ...any) kinds.Finding {
	finding := kinds.FindingAt(d.root, name, kinds.CodeInvalidValue, format, args...)
	finding.File = d.file
	return finding
}

func decisionKey(k *kinds.Kind) string { return k.GroupVersionKind().GroupKind().String() }

// Of returns the decision about a kind, and its reason. Nil decisions give no status.
func (d *Decisions) Of(k *kinds.Kind) (_ Status, reason string) {
	if d == nil {
		return "", ""
	}
	switch about := d.byKind[decisionKey(k)]; {
	case about.Component != "":
		return Component, ""
	case about.Held != "":
		return Held, about.Held
	case about.NotAuthorable != "":
		return NotAuthorable, about.NotAuthorable
	default:
		return Missing, ""
	}
}

// Check reports each kind that has no decision, each decision whose kind is
// gone, and each type name that is not the component's.
func (d *Decisions) Check(sources ...*kinds.Source) kinds.Findings {
	if d == nil {
		return nil
	}
	var findings kinds.Findings
	gone := maps.Clone(d.byKind)
	for _, source := range sources {
		for _, descriptor := range source.Kinds {
			k := descriptor.Describe()
			name := decisionKey(k)
			delete(gone, name)
			switch about, decided := d.byKind[name]; {
			case !k.Preferred:
			case !decided:
				finding := d.fault(name, "is missing; decide with {component: %s}, {held: REASON} or {notAuthorable: REASON}", k.Projection.Name)
				finding.Line, finding.Column = 0, 0
				findings = append(findings, finding)
			case about.Component != "" && about.Component != k.Projection.Name:
				findings = append(findings, d.fault(name, "its component is %q; write that, or change its prefix in kindgen.yaml", k.Projection.Name))
			}
		}
	}
	for name := range gone {
		findings = append(findings, d.fault(name, "no source has this kind; remove the line"))
	}
	return findings.Sorted()
}
