package chart

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"helm.sh/helm/v4/pkg/chart/common"
	values "helm.sh/helm/v4/pkg/chart/common/util"
	helm "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"

	"github.com/kindsmith/kindsmith/generated/k8s/tables"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
)

// Release is what a chart is rendered for.
type Release struct {
	Name, Namespace string
	Values          map[string]any
	// KubernetesVersion defaults to the pinned one.
	KubernetesVersion string
	// Served are the API versions, and version/Kind pairs, that the cluster is said to have.
	Served []string
}

// Manifest is rendered text, in Helm's order of installation.
type Manifest struct {
	// Template is the file in the chart.
	Template, Text string
	// IsCRD is set for a file of crds/.
	IsCRD bool
	// Events and Weight are a hook's.
	Events []string
	Weight int
}

// Served lists a catalog's kinds for [Release]. A cluster has no built-in version that is off by default.
func Served(catalog *kinds.Catalog) (served []string) {
	for _, descriptor := range catalog.Kinds() {
		if k := descriptor.Describe(); !k.Builtin() || k.Stage() == "stable" {
			served = append(served, k.APIVersion(), k.APIVersion()+"/"+k.Kind)
		}
	}
	return served
}

// Render returns the chart's CRDs, its objects and its hooks. The error is
// [kinds.Findings], with paths in the values, if those break the chart's schema.
func (c Chart) Render(ctx context.Context, release Release) (_ []Manifest, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the chart makes Helm panic: %v", cause)
		}
	}()
	files, err := c.renderFiles(ctx, release)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasSuffix(name, "NOTES.txt") })
	hooks, objects, err := releaseutil.SortManifests(files, nil, releaseutil.InstallOrder)
	if err != nil {
		return nil, err
	}
	// Helm ends each manifest with a line break of its own, which a block that keeps its breaks then has.
	out := c.CRDs()
	for _, object := range objects {
		out = append(out, Manifest{Template: object.Name, Text: object.Content + "\n"})
	}
	for _, hook := range hooks {
		m := Manifest{Template: hook.Path, Text: hook.Manifest + "\n", Weight: hook.Weight}
		for _, event := range hook.Events {
			m.Events = append(m.Events, string(event))
		}
		out = append(out, m)
	}
	return out, nil
}

// CRDs returns the files of crds/, which are no templates.
func (c Chart) CRDs() (out []Manifest) {
	for _, crd := range c.CRDObjects() {
		out = append(out, Manifest{Template: crd.Filename, Text: string(crd.File.Data), IsCRD: true})
	}
	return out
}

func (c Chart) renderFiles(ctx context.Context, release Release) (map[string]string, error) {
	pinned := "v1" + strings.TrimPrefix(tables.PodKind.Pin().Version, "v0")
	version, err := common.ParseKubeVersion(cmp.Or(release.KubernetesVersion, pinned))
	if err != nil {
		return nil, err
	}
	if c.Metadata.Type == "library" {
		return nil, fmt.Errorf("%s is a library chart, which cannot be installed", c.Name())
	}
	// The cluster's version is known only if it is given.
	if wanted := c.Metadata.KubeVersion; wanted != "" && release.KubernetesVersion != "" && !chartutil.IsCompatibleRange(wanted, version.String()) {
		return nil, fmt.Errorf("the chart needs Kubernetes %s", wanted)
	}
	if release.Values == nil {
		release.Values = map[string]any{}
	}
	if err := chartutil.ProcessDependencies(c.Chart, release.Values); err != nil {
		return nil, err
	}
	capabilities := &common.Capabilities{KubeVersion: *version, APIVersions: release.Served, HelmVersion: common.DefaultCapabilities.HelmVersion}
	options := common.ReleaseOptions{Name: release.Name, Namespace: release.Namespace, Revision: 1, IsInstall: true}
	// Helm's own check of the values would download what a schema refers to.
	top, err := values.ToRenderValuesWithSchemaValidation(c.Chart, release.Values, options, capabilities, true)
	if err != nil {
		return nil, err
	}
	merged, err := document.FromValue(top["Values"])
	if err != nil {
		return nil, err
	}
	if err := checkValues(c.Chart, &merged, "").Err(); err != nil {
		return nil, err
	}
	return engine.Engine{}.RenderWithContext(ctx, c.Chart, top)
}

// checkValues holds values to the schemas of a chart and its dependencies, leaving out one that refers to another file.
func checkValues(c *helm.Chart, root *document.Node, prefix string) (findings kinds.Findings) {
	const name = "file:///values.schema.json"
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	if text, err := jsonschema.UnmarshalJSON(bytes.NewReader(c.Schema)); err == nil && compiler.AddResource(name, text) == nil {
		if schema, err := compiler.Compile(name); err == nil {
			findings = manifest.CheckJSONSchema(schema, root)
		}
	}
	for i := range findings {
		findings[i].Path = strings.Trim(prefix+"."+findings[i].Path, ".")
	}
	for _, dependency := range c.Dependencies() {
		if own := root.Get(dependency.Name()); own != nil {
			findings = slices.Concat(findings, checkValues(dependency, own, prefix+"."+dependency.Name()))
		}
	}
	return findings
}

// ReleaseName shortens a name past Helm's limit as helm-controller does.
func ReleaseName(name string) string {
	const longest, hashed = 53, 12
	if len(name) <= longest {
		return name
	}
	return fmt.Sprintf("%s-%x", name[:longest-hashed-1], sha256.Sum256([]byte(name)))[:longest]
}

// CheckReleaseName returns what Helm has against a name.
func CheckReleaseName(name string) error { return chartutil.ValidateReleaseName(name) }
