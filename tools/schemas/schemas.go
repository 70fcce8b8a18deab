// Package schemas writes kinds as JSON Schema, for editors and other
// validators. A schema is never stricter than the API server: what JSON Schema
// cannot say exactly is left out.
package schemas

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/filetree"
	"github.com/kindsmith/kindsmith/tools/app"
)

// Index is the file that picks a document's schema by its apiVersion and kind.
const Index = "all.json"

const draft = "http://json-schema.org/draft-07/schema#"

// fileName returns the path of a kind's schema. kubeconform takes the core group's name to be v1.
func fileName(k *kinds.Kind) string {
	return path.Join(cmp.Or(k.Group, k.Version), strings.ToLower(k.Kind)+"_"+k.Version+".json")
}

// Files returns a schema for every kind of a catalog, and the [Index], by their paths.
// With a registry, which may be nil, it adds those of an application's documents and types.
func Files(catalog *kinds.Catalog, registry *app.Registry) (map[string][]byte, error) {
	all := map[string]*schema{Index: {Schema: draft}}
	for _, descriptor := range catalog.Kinds() {
		k := descriptor.Describe()
		name := fileName(k)
		if strings.ContainsAny(k.Group+k.Version+k.Kind, `/\`) || !filepath.IsLocal(name) || path.Dir(name) == "." {
			return nil, fmt.Errorf("%q is no name that a kind may have", k.String())
		}
		index(all, k, convert(k))
	}
	if registry != nil {
		addApplication(all, registry)
	}
	files := map[string][]byte{}
	for name, s := range all {
		text, err := json.MarshalIndent(s, "", " ")
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		files[name] = append(text, '\n')
	}
	return files, nil
}

// index adds the schema of a kind's documents, and returns it.
func index(all map[string]*schema, k *kinds.Kind, s *schema) *schema {
	isKind := &schema{Properties: identity(k), Required: []string{"apiVersion", "kind"}}
	all[fileName(k)], all[Index].AllOf = s, append(all[Index].AllOf, &schema{If: isKind, Then: &schema{Ref: fileName(k)}})
	return s
}

// Write puts the [Files] of a catalog into a folder, and returns how many there are.
func Write(ctx context.Context, catalog *kinds.Catalog, registry *app.Registry, dir string) (int, error) {
	files, err := Files(catalog, registry)
	if err == nil {
		err = os.MkdirAll(dir, 0o755)
	}
	if err != nil {
		return 0, err
	}
	return len(files), filetree.Write(ctx, dir, "kindsmith-schemas", files)
}
