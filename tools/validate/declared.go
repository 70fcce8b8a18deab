package validate

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/crd"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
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

func readDeclarations(paths []string) (*declarations, error) {
	d := &declarations{versions: map[schema.GroupKind][]*kinds.Kind{}, places: map[*kinds.Kind]string{}}
	var findings kinds.Findings
	for _, path := range paths {
		more, err := d.addPath(path)
		if err != nil {
			return nil, err
		}
		findings = append(findings, more...)
	}
	return d, findings.Err()
}

func (d *declarations) clone() *declarations {
	return &declarations{maps.Clone(d.versions), slices.Clone(d.order), maps.Clone(d.places)}
}

// declaredIn returns the CRDs among the inputs.
func declaredIn(inputs []*input) (crds []Declaration) {
	for _, in := range inputs {
		for _, chunk := range in.withCRDs {
			if !in.foreign {
				found, _ := in.crds(chunk) // its faults are reported when it is checked itself
				crds = append(crds, found...)
			}
		}
		in.withCRDs = nil
	}
	return crds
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
			crds, faults := in.crds(chunk)
			for _, declaration := range crds {
				if err := d.add(declaration); err != nil {
					faults = append(faults, kinds.NewFinding(kinds.CodeInvalidValue, "", declaration.Root.At, "%v", err))
				}
			}
			findings = append(findings, faults.InFile(in.name)...)
		}
	}
	if len(d.places) == before && len(findings) == 0 {
		return nil, fmt.Errorf("%s holds no %s of %s", path, crd.Kind, crd.APIVersion)
	}
	return findings, nil
}

func (in *input) crds(chunk document.Chunk) (crds []Declaration, findings kinds.Findings) {
	for _, doc := range chunk.Parse() {
		if in.inFolder && manifest.IsForeign(&doc, chunk.Text) {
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
			crds = append(crds, Declaration{&entry.Root, fmt.Sprintf("%s:%d", in.name, entry.Root.At.Line)})
		}
	}
	return crds, findings
}

func (d *declarations) add(declaration Declaration) error {
	root := declaration.Root
	versions, err := crd.Read(root)
	if err != nil {
		return err
	}
	name := schema.GroupKind{Group: root.GetString("spec", "group"), Kind: root.GetString("spec", "names", "kind")}
	if _, seen := d.versions[name]; !seen {
		d.order = append(d.order, name)
	}
	d.versions[name] = versions
	for _, k := range versions {
		d.places[k] = declaration.Place
	}
	return nil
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
