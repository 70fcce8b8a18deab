package validate

import (
	"bytes"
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
	items := func(parent *document.Node, key string) []document.Node {
		if list := parent.Get(key); list != nil {
			return list.Children
		}
		return nil
	}
	for _, doc := range chunk.Parse() {
		for _, patch := range slices.Concat(items(&doc.Root, "patches"), items(&doc.Root, "patchesStrategicMerge")) {
			names = append(names, patch.Text, patch.GetString("path"))
		}
		for _, generator := range slices.Concat(items(&doc.Root, "configMapGenerator"), items(&doc.Root, "secretGenerator")) {
			for _, file := range items(&generator, "files") {
				names = append(names, file.Text[strings.Index(file.Text, "=")+1:])
			}
		}
	}
	for i, name := range names {
		names[i] = filepath.Join(dir, name)
	}
	return names
}

// isForeign reports whether a document in a folder is for some other tool.
// An object that has lost its apiVersion or its kind still has its metadata.
func isForeign(doc *document.Document, text []byte) bool {
	if doc.Root.Kind == document.Null {
		return text != nil && !bytes.Contains(text, []byte("apiVersion"))
	}
	identityKeys := 0
	for _, member := range doc.Root.Children {
		for _, key := range []string{"apiVersion", "kind", "metadata"} {
			if strings.EqualFold(member.Key, key) {
				identityKeys++
			}
		}
	}
	apiVersion := doc.Root.GetString("apiVersion")
	return identityKeys < 2 || apiVersion == "builtin" || strings.HasPrefix(apiVersion, "kustomize.config.k8s.io/") ||
		doc.Root.GetString("metadata", "annotations", "config.kubernetes.io/local-config") == "true"
}
