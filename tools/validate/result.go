package validate

import (
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
)

// Status is the verdict on one object.
type Status string

// The statuses of a [Result].
const (
	Valid     Status = "valid"
	Invalid   Status = "invalid"
	Unchecked Status = "unchecked"
)

// Authority says what backs a verdict.
type Authority string

// The authorities, in the order tried.
const (
	// Declared is a CRD in the input or given beside it.
	Declared Authority = "declared"
	// Core is Kubernetes itself.
	Core Authority = "core"
	// Pinned is upstream's CRD at the pinned version, which a cluster may not run.
	Pinned Authority = "pinned"
	// Catalog is a JSON Schema that the user gave. It may be stricter than the cluster, so its findings are warnings.
	Catalog Authority = "catalog"
	// None is no schema at all.
	None Authority = "none"
)

// The codes of the findings that only a run has. The rest are in package kinds.
const (
	CodeDeprecated   kinds.Code = "deprecated"
	CodeNotEnabled   kinds.Code = "not-enabled"
	CodeUnusedIgnore kinds.Code = "unused-ignore"
)

// Result is the verdict on one object, or on a document that could not be read as one.
type Result struct {
	// File is relative to the working folder; standard input is "-".
	File       string    `json:"file"`
	Line       int       `json:"line"`
	APIVersion string    `json:"apiVersion"`
	Kind       string    `json:"kind"`
	Namespace  string    `json:"namespace,omitempty"`
	Name       string    `json:"name"`
	Status     Status    `json:"status"`
	Authority  Authority `json:"authority"`
	// Schema names what the object was held to: a module and its version, or a CRD's file and line.
	Schema string `json:"schema,omitempty"`
	// Reason says why the object is unchecked.
	Reason   string         `json:"reason,omitempty"`
	Findings kinds.Findings `json:"findings"`
	// SkippedRules are the rules that the object reached and that need a stored object.
	SkippedRules []kinds.FieldRule `json:"skippedRules,omitempty"`
	// Encrypted counts the SOPS values that were set aside.
	Encrypted int `json:"encrypted,omitempty"`
	// Audited is set by an audit.
	Audited
	// SourceLines has the text of each line with a finding, by the finding's
	// place, unless it may hold a Secret's value.
	SourceLines map[string]string `json:"-"`

	// checked is set once a schema has been applied.
	checked bool
}

// Object names the object for a reader, as in Deployment shop/web.
func (r *Result) Object() string {
	return strings.TrimSpace(r.Kind + " " + strings.TrimPrefix(r.Namespace+"/"+r.Name, "/"))
}

// settle derives the status from the findings.
func (r *Result) settle() {
	switch {
	case slices.ContainsFunc(r.Findings, func(f kinds.Finding) bool {
		// Having no schema may fail a run, and does not make the object invalid.
		return f.Severity == kinds.Error && f.Message != r.Reason
	}):
		r.Status = Invalid
	case r.checked:
		r.Status = Valid
	default:
		r.Status = Unchecked
	}
}

// Counts are results by status.
type Counts struct {
	Valid     int `json:"valid"`
	Invalid   int `json:"invalid"`
	Unchecked int `json:"unchecked"`
}

// Summary is the totals of a run.
type Summary struct {
	Counts
	// PassedOver counts the documents in folders that are no Kubernetes
	// objects, or belong to kustomize or to a Helm chart's templates.
	PassedOver int `json:"passedOver,omitempty"`
	// Ignored counts the findings that the configuration removed.
	Ignored int `json:"ignored,omitempty"`
	// Findings are about the run and not about any object.
	Findings kinds.Findings `json:"findings,omitempty"`
	// Units and Gaps are set by an audit.
	Units []Unit `json:"kustomizations,omitempty"`
	Gaps  []Gap  `json:"notChecked,omitempty"`

	Errors      int                  `json:"-"`
	Warnings    int                  `json:"-"`
	ByAuthority map[Authority]Counts `json:"-"`
}

func (c *Counts) add(status Status) {
	switch status {
	case Valid:
		c.Valid++
	case Invalid:
		c.Invalid++
	default:
		c.Unchecked++
	}
}

// Add counts a result.
func (s *Summary) Add(r *Result) {
	if s.ByAuthority == nil {
		s.ByAuthority = map[Authority]Counts{}
	}
	counts := s.ByAuthority[r.Authority]
	counts.add(r.Status)
	s.ByAuthority[r.Authority] = counts
	s.add(r.Status)
	for _, finding := range r.Findings {
		if finding.Severity == kinds.Error {
			s.Errors++
		} else {
			s.Warnings++
		}
	}
}
