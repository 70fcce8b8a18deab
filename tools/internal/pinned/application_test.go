package pinned

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/inventory"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/app/api"
	"github.com/kindsmith/kindsmith/tools/app/builtin"
	"github.com/kindsmith/kindsmith/tools/internal/reach"
	"github.com/kindsmith/kindsmith/tools/internal/sample"
	"github.com/kindsmith/kindsmith/tools/policy"
)

// asComponent writes an object as its kind's component, by the documented projection.
func asComponent(k *kinds.Kind, object sample.Object) []app.Input {
	properties := sample.Object{}
	if spec, _ := object["spec"].(sample.Object); !k.Projection.OwnFields {
		maps.Copy(properties, spec)
	} else {
		maps.Copy(properties, object)
		maps.DeleteFunc(properties, func(key string, _ any) bool {
			return slices.Contains([]string{"apiVersion", "kind", "metadata", "status"}, key)
		})
	}
	for _, rename := range k.Projection.Renames {
		if value, ok := properties[rename.Field]; ok {
			properties[rename.Property] = value
			delete(properties, rename.Field)
		}
	}
	metadata := object["metadata"].(sample.Object)
	properties["objectName"], properties["labels"], properties["annotations"] = metadata["name"], metadata["labels"], metadata["annotations"]
	text, _ := json.Marshal(properties)
	return []app.Input{{Name: "app.json", Data: fmt.Appendf(nil, `{"apiVersion": %q, "kind": "Application", "metadata": {"name": "a"},
		"spec": {"components": [{"name": "one", "type": %q, "properties": %s}]}}`, api.Version, k.Projection.Name, text)}}
}

func TestEveryComponentOfTheInventoryBuildsToWhatWasWritten(t *testing.T) {
	registry, known := builtin.Registry(), map[string][]sample.Object{}
	names, _ := filepath.Glob(repository + "/testdata/*/*.yaml")
	for _, name := range names {
		data, _ := os.ReadFile(name)
		for doc := range document.All(data) {
			if object, ok := doc.Root.Value().(sample.Object); ok && doc.Root.GetString("metadata", "name") != "" {
				key := doc.Root.GetString("apiVersion") + " " + doc.Root.GetString("kind")
				known[key] = append(known[key], object)
			}
		}
	}
	options := app.Options{Policy: &policy.Policy{AllowUntaggedImages: true, AllowHostPathVolumes: true, AllowHostNetwork: true, AllowPrivileged: true}}
	for _, descriptor := range reach.Pinned().Kinds() {
		k := descriptor.Describe()
		if status, _ := inventory.Pinned().Of(k); status != inventory.Component || !k.Preferred {
			continue
		}
		maker := sample.New(k, 1)
		candidates, best, fewest := slices.Concat(known[k.APIVersion()+" "+k.Kind], []sample.Object{maker.Minimal()}), sample.Object(nil), 1<<30
		var last error
		// Required fields alone may break a rule, so climb from there by seeded edits.
		for try := 0; try < 3000 && fewest > 0; try++ {
			var object sample.Object
			if try < len(candidates) {
				object = candidates[try]
			} else {
				object, _ = maker.Edit(best)
			}
			if _, ok := object["metadata"].(sample.Object); !ok {
				continue
			}
			result, err := registry.Build(t.Context(), asComponent(k, object), options)
			if problems, _ := err.(app.Problems); len(problems) <= fewest { //nolint:errorlint // Build returns it bare
				best, fewest, last = object, len(problems), err
			}
			if err == nil {
				checkEmitted(t, k, object, &result.Bundles[0].Objects()[0].Root)
			}
		}
		if last != nil {
			t.Errorf("%s never builds:\n%v", k.Projection.Name, last)
		}
	}
}

func checkEmitted(t *testing.T, k *kinds.Kind, authored sample.Object, emitted *document.Node) {
	t.Helper()
	want := maps.Clone(authored)
	delete(want, "metadata")
	delete(want, "status")
	if spec, _ := want["spec"].(sample.Object); len(spec) == 0 {
		delete(want, "spec")
	}
	tree, _ := document.FromValue(want)
	if loss := firstLoss(tree.Value(), emitted.Value(), ""); loss != "" {
		t.Errorf("%s loses %s", k.Projection.Name, loss)
	}
}

func TestExportedSchemasCoverApplications(t *testing.T) {
	index := compileIndex(t, kinds.NewCatalog(), builtin.Registry())
	for _, name := range []string{"profile", "platform", "shop", "cluster"} {
		data, err := os.ReadFile(repository + "/testdata/applications/" + name + ".yaml")
		if err != nil {
			t.Fatal(err)
		}
		if err := index.check(data); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		for right, wrong := range map[string]string{"port: 8080": "prot: 8080", "type: worker": "type: wroker", "enablePDB: true": "enablePDB: 1", "tier: apps": "tier: late", "limits: [": "limit: [", "dependsOn: [base]": "after: [base]"} {
			if text := string(data); strings.Contains(text, right) && index.check([]byte(strings.Replace(text, right, wrong, 1))) == nil {
				t.Errorf("%s passes", wrong)
			}
		}
	}
}
