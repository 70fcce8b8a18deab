package validate

import (
	"bytes"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kindsmith/kindsmith/generated/catalog/tables"
	"github.com/kindsmith/kindsmith/generated/k8s"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
)

// checker gives the verdict on documents. It is safe for concurrent use.
type checker struct {
	catalog  *kinds.Catalog
	declared map[*kinds.Kind]string
	// release is nil for the pinned one.
	release              *version.Version
	failUnchecked, quote bool
}

func newChecker(inputs []*input, options *Options) (*checker, error) {
	declared, err := readDeclarations(options.CRDs, inputs)
	if err != nil {
		return nil, err
	}
	release, err := parseRelease(options.KubernetesVersion)
	return &checker{declared.catalog(options.sources()), declared.places, release, options.FailUnchecked, options.SourceLines}, err
}

// sources are the caller's and then the pinned ones. The built-in kinds come with their Go types, which their rules need.
func (o *Options) sources() []*kinds.Source {
	return slices.Concat(o.Sources, []*kinds.Source{k8s.Source}, tables.Sources)
}

// Catalog returns the kinds that a run with these options starts with: those
// of its CRDs, its sources, and the pinned ones.
func Catalog(options Options) (*kinds.Catalog, error) {
	declared, err := readDeclarations(options.CRDs, nil)
	if err != nil {
		return nil, err
	}
	return declared.catalog(options.sources()), nil
}

func (c *checker) checkBatch(b *batch) {
	b.results = make([]Result, 0, len(b.chunks))
	for i, docs := range document.ParseEach(b.chunks) {
		in, chunk := b.inputs[i], b.chunks[i]
		for _, doc := range docs {
			if in.foreign || in.inFolder && isForeign(&doc, chunk.Text) {
				b.passedOver++
				continue
			}
			first := len(b.results)
			for _, entry := range c.catalog.Open(doc) {
				b.results = append(b.results, c.checkEntry(in.name, &entry))
			}
			if c.quote {
				quoteLines(b.results[first:], chunk)
			}
		}
	}
	b.chunks = nil
}

func (c *checker) checkEntry(file string, entry *kinds.Entry) Result {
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
	case r.Encrypted > 0 && isEncrypted(entry.Kind):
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
	r.Findings = r.Findings.InFile(file).Sorted()
	r.settle()
	return r
}

func (c *checker) authority(k *kinds.Kind) (_ Authority, schema string) {
	if place, ok := c.declared[k]; ok {
		return Declared, place
	}
	pin := strings.TrimSuffix(k.Module+"@"+k.Pin().Version, "@")
	if k.Builtin() {
		return Core, pin
	}
	return Pinned, pin
}

func (c *checker) checkUnknown(r *Result, entry *kinds.Entry) {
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
func (c *checker) leaveUnchecked(r *Result, why kinds.Finding) {
	if r.Findings.HasError() {
		return
	}
	if r.Reason = why.Message; c.failUnchecked {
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
	quoted := map[int]string{}
	for i := range results {
		results[i].SourceLines = quoted
		for _, finding := range results[i].Findings {
			if at := finding.Line - chunk.Line; at >= 0 && at < len(lines) && quoted[finding.Line] == "" {
				quoted[finding.Line] = string(bytes.TrimRight(lines[at], "\r"))
			}
		}
	}
}
