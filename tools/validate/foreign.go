package validate

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// isKustomization reports whether kustomize reads the file as a folder's own.
func isKustomization(name string) bool {
	return slices.Contains([]string{"kustomization.yaml", "kustomization.yml"}, filepath.Base(name))
}

// kustomizeFragments returns the files that a kustomization names as patches
// or as a generator's data. They may look like objects, and are never applied as written.
func kustomizeFragments(dir string, chunk document.Chunk) []string {
	var names []string
	for _, doc := range chunk.Parse() {
		for _, patch := range slices.Concat(doc.Root.Items("patches"), doc.Root.Items("patchesStrategicMerge")) {
			names = append(names, patch.Text, patch.GetString("path"))
		}
		for _, generator := range slices.Concat(doc.Root.Items("configMapGenerator"), doc.Root.Items("secretGenerator")) {
			for _, file := range generator.Items("files") {
				names = append(names, file.Text[strings.Index(file.Text, "=")+1:])
			}
		}
	}
	for i, name := range names {
		names[i] = filepath.Join(dir, name)
	}
	return names
}
