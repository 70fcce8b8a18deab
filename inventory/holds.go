package inventory

import (
	_ "embed"
	"maps"
	"strings"
	"sync"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
)

// HoldsFile says of each [Reach] whether the environment policy holds it. It is optional.
const HoldsFile = "holds.yaml"

// held is the decision that the policy holds a field. Any other text is the reason that it does not.
const held = "held"

// Holds are the decisions about the fields that a policy may need to hold.
type Holds struct {
	byKey map[string]string
	file  string
	root  *document.Node
}

//go:embed holds.yaml
var pinnedHolds []byte

// PinnedHolds returns the decisions about the fields of kindsmith's own kinds.
func PinnedHolds() *Holds { return readPinnedHolds() }

var readPinnedHolds = sync.OnceValue(func() *Holds {
	h, _ := ReadHolds(HoldsFile, pinnedHolds) // a test holds the file to be sound
	return h
})

// ReadHolds reads a holds file. The error is [kinds.Findings].
func ReadHolds(file string, data []byte) (*Holds, error) {
	h := &Holds{file: file}
	var findings kinds.Findings
	h.root, findings = kinds.UnmarshalConfig(data, &h.byKey)
	return h, findings.InFile(file).Err()
}

// Has reports whether the policy holds a field. One that nobody has decided about is held.
func (h *Holds) Has(r Reach) bool { return h.byKey[r.Key] == held || h.byKey[r.Key] == "" }

// Check reports each field that has no decision, and each decision whose field is gone.
func (h *Holds) Check(sources ...*kinds.Source) (findings kinds.Findings) {
	if h == nil {
		return nil
	}
	gone, said := maps.Clone(h.byKey), map[string]bool{}
	for _, source := range sources {
		for _, descriptor := range source.Kinds {
			k := descriptor.Describe()
			for _, r := range Reaches(k) {
				if delete(gone, r.Key); h.byKey[r.Key] == "" && !said[r.Key] {
					said[r.Key] = true
					findings = append(findings, kinds.NewFinding(kinds.CodeRequired, r.Key, document.Position{},
						"looks like %s, at %s %s; write %s, or why the policy leaves it", r.Role, k.Kind, strings.ReplaceAll(strings.Join(r.Steps, "."), ".[]", "[]"), held))
				}
			}
		}
	}
	for key := range gone {
		findings = append(findings, kinds.FindingAt(h.root, key, kinds.CodeInvalidValue, "no kind has this field; remove the line"))
	}
	return findings.InFile(h.file).Sorted()
}
