package audit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/chart"
	"github.com/kindsmith/kindsmith/tools/internal/fetch"
	"github.com/kindsmith/kindsmith/tools/internal/kustom"
	"github.com/kindsmith/kindsmith/tools/internal/tree"
)

// chartTemplate returns what names a release's chart: its own template or a
// HelmChart, with the object that has it. It is nil for an artifact that is the chart.
func (c *cluster) chartTemplate(u *unit) (*document.Node, *object) {
	if ref := u.spec().Get("chartRef"); ref == nil {
		return u.spec().Get("chart", "spec"), u.definition
	} else if held := c.find(u.definition.sourceAt(ref)); held != nil && held.Kind == "HelmChart" {
		return held.root.Get("spec"), held
	}
	return nil, u.definition
}

// chartSource returns the id of the source that holds a release's chart.
func (c *cluster) chartSource(u *unit) id {
	if template, holder := c.chartTemplate(u); template != nil {
		return holder.sourceAt(template.Get("sourceRef"))
	}
	return u.definition.sourceAt(u.spec().Get("chartRef"))
}

// readyReleases are those whose source has been yielded.
func (c *cluster) readyReleases() (ready []*unit) {
	for _, u := range c.waiting {
		if !u.is(releaseKind) {
			continue
		}
		wanted := c.chartSource(u)
		if wanted.Kind != "HelmRepository" && wanted.Kind != "OCIRepository" {
			u.source = c.source(wanted)
		}
		if u.source != nil || c.find(wanted) != nil {
			ready = append(ready, u)
		}
	}
	if len(ready) > 0 {
		// A chart asks what the cluster serves, and that includes what the repository applies.
		c.served = chart.Served(c.checker.Catalog())
		for kind, objects := range c.byKind {
			c.served = append(c.served, objects[0].root.GetString("apiVersion"), objects[0].root.GetString("apiVersion")+"/"+kind.Kind)
		}
	}
	return ready
}

func chartPath(u *unit) string {
	if u.spec().Get("chartRef") != nil {
		return "spec.chartRef"
	}
	return "spec.chart.spec.chart"
}

// loadChart returns a release's chart, or settles the unit and reports false.
func (c *cluster) loadChart(u *unit) (loaded chart.Chart, ok bool) {
	template, _ := c.chartTemplate(u)
	var err error
	if u.source == nil {
		var archive []byte
		if archive, err = c.fetchChart(u, template); err != nil {
			u.giveUp(chartPath(u), err)
			return loaded, false
		}
		loaded, err = chart.FromArchive(archive)
	} else if got := u.open(chartPath(u)); got == nil {
		return loaded, false
	} else {
		dir := cmp.Or(template.GetString("chart"), ".")
		if folders := got.tree.List("."); template == nil && len(folders) == 1 && got.tree.IsDir(folders[0]) {
			dir = folders[0]
		}
		if loaded, err = chart.Load(c.ctx, chart.In(got.tree), dir, c.fetcher); err != nil && got.partial != "" {
			err = unreadable(got.partial)
		}
	}
	if _, isReason := errors.AsType[unreadable](err); isReason || errors.Is(err, chart.ErrFetch) {
		_, err = fetched(nil, err)
		u.giveUp(chartPath(u), err)
	} else if err != nil {
		u.fail(CodeChart, chartPath(u), "the chart cannot be loaded: %v", err)
	}
	return loaded, err == nil
}

func (c *cluster) fetchChart(u *unit, template *document.Node) ([]byte, error) {
	repository := c.find(c.chartSource(u))
	var a *fetch.Artifact
	var err error
	ref := ociRef(repository)
	pinned := ref.Digest != "" || ref.Range == "" && fetch.IsExact(ref.Tag)
	switch named := cmp.Or(template, repository.root.Get("spec", "ref"), &document.Node{}); {
	case ref.URL == "" || named.HasUnknown():
		return nil, errUnknown
	case template != nil:
		pinned = fetch.IsExact(template.GetString("version"))
		a, err = fetched(c.fetcher.Chart(c.ctx, fetch.Chart{Repository: ref.URL, Name: template.GetString("chart"), Version: template.GetString("version"), Insecure: ref.Insecure}))
	default:
		a, err = fetched(c.fetcher.OCI(c.ctx, ref))
	}
	if errors.Is(err, errNotFetched) && !pinned {
		return nil, errNotFetched + ", and its version is not pinned"
	} else if err != nil {
		return nil, err
	}
	if !pinned {
		u.findings = append(u.findings, u.definition.finding(kinds.Warning, CodeUnpinned, chartPath(u),
			"the chart's version is not pinned, so it was checked at %s, which may not be what the cluster gets", a.Version))
	}
	return a.Data, nil
}

// releaseIdentity is the name and the namespace that helm-controller gives a release.
func releaseIdentity(u *unit) (name, namespace string) {
	target := u.spec().GetString("targetNamespace")
	name = cmp.Or(u.spec().GetString("releaseName"), strings.TrimPrefix(target+"-"+u.definition.name, "-"))
	return chart.ReleaseName(name), cmp.Or(target, u.definition.namespace)
}

func (c *cluster) render(u *unit) {
	loaded, ok := c.loadChart(u)
	if !ok {
		return
	}
	u.settled, u.artifact = true, "chart "+loaded.Name()+" "+loaded.Metadata.Version
	release := chart.Release{KubernetesVersion: c.KubernetesVersion, Served: c.served, Values: c.values(u, loaded)}
	release.Name, release.Namespace = releaseIdentity(u)
	manifests, err := loaded.Render(c.ctx, release)
	if err == nil && u.spec().Get("postRenderers") != nil {
		manifests, err = c.postRender(u, manifests)
	}
	if err != nil {
		u.failRender(err)
		manifests = loaded.CRDs()
	}
	for _, m := range manifests {
		if slices.Equal(m.Events, []string{"test"}) && !u.spec().IsTrue("test", "enable") || m.IsCRD && u.spec().GetString("install", "crds") == "Skip" {
			continue
		}
		for doc := range document.All([]byte(m.Text)) {
			for _, entry := range kinds.NewCatalog().Open(doc) {
				root := withCommonMetadata(restoreUnknown(entry.Root), u.spec().Get("commonMetadata"))
				o := u.newObject(root, u.chartLocator(&root, m.Template))
				o.namespace = cmp.Or(o.namespace, release.Namespace)
				for _, finding := range entry.Findings {
					o.add(o.place(finding))
				}
				u.objects = append(u.objects, o)
			}
		}
	}
}

// failRender blames the values, unless some that the cluster has were not given.
func (u *unit) failRender(err error) {
	findings, inValues := errors.AsType[kinds.Findings](err)
	switch {
	case u.failed:
	case u.lacksValues != "":
		u.leaveUnread("it does not render without values that only the cluster has")
	case inValues:
		for _, f := range findings {
			u.fail(CodeChart, strings.TrimSuffix("spec.values."+f.Path, "."), "%s, by the schema of the %s", f.Message, u.artifact)
		}
	default:
		u.fail(CodeChart, "spec.values", "the %s does not render: %s", u.artifact, strings.Join(strings.Fields(err.Error()), " "))
	}
}

// chartLocator places a rendered value at the one value of the release that has its key and is equal, or else at the release.
func (u *unit) chartLocator(root *document.Node, template string) func(string, bool) origin {
	return func(path string, atKey bool) origin {
		var matches []string
		if value, rest := kinds.Locate(root, path); rest == "" && path != "" && u.spec().Get("values") != nil {
			for at, given := range u.spec().Get("values").All() {
				if given.Key == value.Key && document.Equal(given, value) {
					matches = append(matches, "spec.values."+at)
				}
			}
		}
		if len(matches) != 1 {
			matches = []string{""}
		}
		return origin{u.definition.locate(matches[0], atKey).Place, "rendered from " + template}
	}
}

// postRender runs a release's kustomize renderers on what is no hook and no file of crds/.
func (c *cluster) postRender(u *unit, manifests []chart.Manifest) ([]chart.Manifest, error) {
	for i, renderer := range u.spec().Items("postRenderers") {
		var kept []chart.Manifest
		files := map[string]*tree.File{}
		for n, m := range manifests {
			if m.IsCRD || len(m.Events) > 0 {
				kept = append(kept, m)
			} else {
				files[fmt.Sprintf("%06d.yaml", n)] = tree.Foreign(m.Template, []byte(m.Text))
			}
		}
		at := fmt.Sprintf("postRenderers[%d].kustomize.", i)
		built := kustom.Build(c.ctx, tree.New(files), ".", kustom.Overlay{Spec: renderer.Get("kustomize"), Locate: func(path string) tree.Place { return u.locateSpec(at + path) }})
		if len(built.Faults) > 0 {
			if u.lacksValues == "" {
				u.failBuild(built)
			}
			return nil, errors.New(built.Faults[0].Message)
		}
		for _, o := range built.Objects {
			m := chart.Manifest{Template: "a post-renderer", Text: string(o.JSON)}
			if place, _ := o.Locate("", false); place.File != nil && place.File.Foreign {
				m.Template = place.File.Name
			}
			kept = append(kept, m)
		}
		manifests = kept
	}
	return manifests, nil
}
