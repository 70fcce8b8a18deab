package validate

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/crd"
	"github.com/kindsmith/kindsmith/kinds/document"
)

// maxCRDListSize is the limit on a document of given CRDs, where kubectl puts a whole cluster's in one List.
const maxCRDListSize = 128 << 20

// declarations are the CRDs that a run was given or came upon. As on a
// cluster, a later one replaces an earlier.
type declarations struct {
	versions map[schema.GroupKind][]*kinds.Kind
	order    []schema.GroupKind
	// places has the file and line of each kind's CRD.
	places map[*kinds.Kind]string
}

func readDeclarations(paths []string, inputs []*input) (*declarations, error) {
	d := &declarations{versions: map[schema.GroupKind][]*kinds.Kind{}, places: map[*kinds.Kind]string{}}
	var findings kinds.Findings
	for _, path := range paths {
		more, err := d.addPath(path)
		if err != nil {
			return nil, err
		}
		findings = append(findings, more...)
	}
	for _, in := range inputs {
		for _, chunk := range in.withCRDs {
			if !in.foreign {
				_ = d.addChunk(in, chunk) // its faults are reported when it is checked itself
			}
		}
		in.withCRDs = nil
	}
	return d, findings.Err()
}

func (d *declarations) addPath(path string) (kinds.Findings, error) {
	files, err := findInputs([]string{path}, &Config{})
	if err != nil || path == stdinName {
		return nil, fmt.Errorf("the CRDs at %s must be a file or a folder: %w", path, cmp.Or(err, fs.ErrInvalid))
	}
	var findings kinds.Findings
	before := len(d.places)
	for _, in := range slices.DeleteFunc(files, func(in *input) bool { return in.foreign }) {
		for chunk, err := range fileChunks(in.name, maxCRDListSize) {
			if err != nil {
				return nil, err
			}
			findings = append(findings, d.addChunk(in, chunk).InFile(in.name)...)
		}
	}
	if len(d.places) == before && len(findings) == 0 {
		return nil, fmt.Errorf("%s holds no %s of %s", path, crd.Kind, crd.APIVersion)
	}
	return findings, nil
}

func (d *declarations) addChunk(in *input, chunk document.Chunk) (findings kinds.Findings) {
	for _, doc := range chunk.Parse() {
		if in.inFolder && isForeign(&doc, chunk.Text) {
			continue
		}
		for _, entry := range kinds.NewCatalog().Open(doc) {
			if entry.Root.Kind == document.Null {
				findings = append(findings, entry.Findings...)
			}
			// A patch to a CRD has the same kind, and no names.
			if entry.APIVersion != crd.APIVersion || entry.Kind != crd.Kind || in.inFolder && entry.Root.Get("spec", "names") == nil {
				continue
			}
			versions, err := crd.Read(&entry.Root)
			if err != nil {
				findings = append(findings, kinds.NewFinding(kinds.CodeInvalidValue, entry.Path, entry.Root.At, "%v", err))
				continue
			}
			name := schema.GroupKind{Group: entry.Root.GetString("spec", "group"), Kind: entry.Root.GetString("spec", "names", "kind")}
			if _, seen := d.versions[name]; !seen {
				d.order = append(d.order, name)
			}
			d.versions[name] = versions
			for _, k := range versions {
				d.places[k] = fmt.Sprintf("%s:%d", in.name, entry.Root.At.Line)
			}
		}
	}
	return findings
}

// catalog returns the declared kinds before the sources'. A declared kind has
// only the versions that its CRD serves.
func (d *declarations) catalog(sources []*kinds.Source) *kinds.Catalog {
	all := []*kinds.Source{{Name: string(Declared)}}
	for _, name := range d.order {
		for _, k := range d.versions[name] {
			all[0].Kinds = append(all[0].Kinds, k)
		}
	}
	for _, source := range sources {
		rest := *source
		rest.Kinds = slices.DeleteFunc(slices.Clone(source.Kinds), func(descriptor kinds.Descriptor) bool {
			_, declared := d.versions[descriptor.Describe().GroupVersionKind().GroupKind()]
			return declared
		})
		all = append(all, &rest)
	}
	return kinds.NewCatalog(all...)
}
