package validate

import (
	"bytes"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kindsmith/kindsmith/generated/catalog/tables"
	"github.com/kindsmith/kindsmith/generated/k8s"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
	"github.com/kindsmith/kindsmith/tools/policy"
)

// Checker gives the verdict on objects that are already parsed. It is safe for concurrent use.
type Checker struct {
	options  *Options
	declared *declarations
	catalog  *kinds.Catalog
	// release is nil for the pinned one, and advisor without a JSON Schema catalog.
	release *version.Version
	advisor *advisor
}

// NewChecker returns a checker of the options' CRDs and sources, and of the pinned kinds.
func NewChecker(options Options) (c *Checker, err error) {
	if options.Policy != nil {
		if err := options.Policy.Validate(); err != nil {
			return nil, err
		}
	}
	c = &Checker{options: &options}
	if c.declared, err = readDeclarations(options.CRDs); err != nil {
		return nil, err
	}
	if c.advisor, err = newAdvisor(options.Catalog); err != nil {
		return nil, err
	}
	c.release, err = parseRelease(options.KubernetesVersion)
	return c.With(), err
}

// Declaration is a parsed CRD, and the name of the place that it came from.
type Declaration struct {
	Root  *document.Node
	Place string
}

// With returns a checker in which these CRDs outrank all others, a later one
// an earlier. One that cannot be read is left out: it is refused when it is checked itself.
func (c Checker) With(crds ...Declaration) *Checker {
	c.declared = c.declared.clone()
	for _, declaration := range crds {
		_ = c.declared.add(declaration)
	}
	// The built-in kinds come with their Go types, which their rules need.
	c.catalog = c.declared.catalog(slices.Concat(c.options.Sources, []*kinds.Source{k8s.Source}, tables.Sources))
	return &c
}

// Catalog returns the kinds that objects are checked against.
func (c *Checker) Catalog() *kinds.Catalog { return c.catalog }

// Check returns the verdict on one object of a file.
func (c *Checker) Check(file string, entry *kinds.Entry) Result {
	r := Result{
		File: file, Line: int(entry.Root.At.Line), APIVersion: entry.APIVersion, Kind: entry.Kind, Authority: None,
		Findings: append(append(kinds.Findings{}, entry.Findings...), entry.Envelope...),
	}
	entry.Root, r.Encrypted = setSOPSAside(entry.Root)
	r.Namespace, r.Name = entry.Root.GetString("metadata", "namespace"), entry.Root.GetString("metadata", "name")
	switch descriptor := c.catalog.Find(entry.APIVersion, entry.Kind); {
	case entry.APIVersion == "" || entry.Kind == "":
		if r.Line == 0 {
			r.Line = r.Findings[0].Line
		}
	case r.Encrypted > 0 && manifest.IsEncrypted(entry.Kind):
		r.APIVersion, r.Kind = "", ""
		c.leaveUnchecked(&r, kinds.FindingAt(&entry.Root, "kind", kinds.CodeUnknownKind, "its kind is encrypted"))
	case descriptor == nil:
		c.checkUnknown(&r, entry)
	default:
		k := descriptor.Describe()
		verdict := descriptor.CheckNode(&entry.Root)
		r.checked, r.SkippedRules = true, verdict.Skipped
		r.Authority, r.Schema = c.authority(k)
		r.Findings = append(append(r.Findings, verdict.Findings...), c.checkLifecycle(entry, k.Lifecycle, k.Builtin() && k.Stage() != "stable")...)
	}
	if r.APIVersion != "" && r.Kind != "" {
		c.checkBeyondTheServer(&r, &entry.Root)
	}
	r.Findings = r.Findings.InFile(file).Sorted()
	r.settle()
	return r
}

// checkBeyondTheServer adds what the operator would break on, as warnings, and what the policy refuses.
func (c *Checker) checkBeyondTheServer(r *Result, root *document.Node) {
	if !r.Findings.HasError() {
		for _, finding := range policy.Operator(root) {
			finding.Severity = kinds.Warning
			r.Findings = append(r.Findings, finding)
		}
	}
	if c.options.Policy != nil {
		r.Findings = append(r.Findings, c.options.Policy.Check(root, c.catalog)...)
	}
}

func (c *Checker) authority(k *kinds.Kind) (_ Authority, schema string) {
	if place, ok := c.declared.places[k]; ok {
		return Declared, place
	}
	pin := k.Pin().String()
	if k.Builtin() {
		return Core, pin
	}
	return Pinned, pin
}

func (c *Checker) checkUnknown(r *Result, entry *kinds.Entry) {
	finding, certain := c.catalog.ExplainUnknown(entry)
	if absent, ok := c.catalog.Absent(entry.APIVersion, entry.Kind); ok && certain && c.release != nil && !c.reached(absent.Lifecycle.RemovedIn) {
		// The run's release still serves what the pinned one has removed.
		lifecycle := c.checkLifecycle(entry, absent.Lifecycle, false)
		if r.Findings = append(r.Findings, lifecycle...); lifecycle.HasError() {
			r.Authority = Core
			return
		}
		finding.Message, certain = "the pinned Kubernetes no longer has a schema for "+entry.APIVersion+" "+entry.Kind, false
	}
	if !certain && c.advisor.advise(r, &entry.Root) {
		return
	}
	if !certain {
		c.leaveUnchecked(r, finding)
		return
	}
	r.Findings, r.Authority = append(r.Findings, finding), Core
	if peers := c.catalog.InGroupOf(entry.APIVersion); len(peers) > 0 {
		r.Authority, r.Schema = c.authority(peers[max(0, slices.IndexFunc(peers, func(k *kinds.Kind) bool { return k.Kind == entry.Kind }))])
	}
}

// leaveUnchecked records why an object has no schema, unless its text is at fault anyway.
func (c *Checker) leaveUnchecked(r *Result, why kinds.Finding) {
	if r.Findings.HasError() {
		return
	}
	if r.Reason = why.Message; c.options.FailUnchecked {
		r.Findings = append(r.Findings, why)
	}
}

// quoteLines gives one document's results the lines that their findings are
// on. It gives none if the document may hold a Secret: its value could be on any line.
func quoteLines(results []Result, chunk document.Chunk) {
	if !slices.ContainsFunc(results, func(r Result) bool { return len(r.Findings) > 0 }) {
		return
	}
	lower := bytes.ToLower(chunk.Text)
	for _, r := range results {
		// Where the kind is missing or misspelt, go by the words that a Secret has.
		mayBeSecret := !r.checked && (bytes.Contains(lower, []byte("secret")) || bytes.Contains(lower, []byte("data")) && r.APIVersion == "v1" || bytes.Contains(lower, []byte("stringdata")))
		if r.Kind == "Secret" || mayBeSecret {
			return
		}
	}
	lines := bytes.Split(chunk.Text, []byte("\n"))
	quoted := map[string]string{}
	for i := range results {
		results[i].SourceLines = quoted
		for _, finding := range results[i].Findings {
			if at := finding.Line - chunk.Line; at >= 0 && at < len(lines) {
				quoted[finding.Place()] = string(bytes.TrimRight(lines[at], "\r"))
			}
		}
	}
}
