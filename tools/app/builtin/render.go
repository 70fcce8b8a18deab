package builtin

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/app/api"
	"github.com/kindsmith/kindsmith/tools/internal/chart"
	"github.com/kindsmith/kindsmith/tools/internal/fetch"
)

// CodeRender is a chart that does not render.
const CodeRender kinds.Code = "render"

func renderChart(c *app.Context, p *api.HelmTemplate) {
	release := chart.Release{Name: releaseName(c, p), Namespace: cmp.Or(string(p.TargetNamespace), c.Namespace), Served: chart.Served(c.Catalog())}
	if checkSecretValues(c); c.Failed() {
		return
	}
	loaded, ok := loadChart(c, p)
	if !ok {
		return
	}
	values := merged(document.NewObject(c.Written().Members("values")...), c.Written().Members("secretValues"))
	release.Values, _ = values.Value().(map[string]any)
	manifests, err := loaded.Render(c.Context(), release)
	if findings, ok := errors.AsType[kinds.Findings](err); ok {
		for _, finding := range findings {
			c.RefuseAs(finding.Code, strings.TrimSuffix("values."+finding.Path, "."), "%s", finding.Message)
		}
		return
	} else if err != nil {
		if len(p.SecretValues) > 0 {
			err = errors.New("the cause is withheld, as it may quote secretValues; build without them to see it")
		}
		c.RefuseAs(CodeRender, "", "the chart does not render: %v", err)
		return
	}
	source := newCarrier(c, p.ScopeOverrides, app.Carried{Namespace: release.Namespace, Rendered: true})
	source.withhold = len(p.SecretValues) > 0
	carryInPhases(source, p, manifests)
	if name := resolveOptional(c, RoleLayout, p.LayoutKustomizationName, c.Application, "-"+c.Name); name != "" {
		checkKustomizationName(c, "layoutKustomizationName", name)
		c.NameLayout(name)
	}
}

// merged lays members over an object, and those of an object over its namesake's.
func merged(base document.Node, over []document.Node) document.Node {
	for _, member := range over {
		if under := base.Get(member.Key); under != nil && under.Kind == document.Object && member.Kind == document.Object {
			member = merged(*under, member.Children)
		}
		base = base.With(member)
	}
	return base
}

func loadChart(c *app.Context, p *api.HelmTemplate) (loaded chart.Chart, ok bool) {
	var err error
	switch s := p.Source; {
	case s.Name != nil || s.Namespace != "" || (s.URL == "") == (s.Path == ""):
		c.Refuse("source", "a chart that the build renders needs a url or a path, and no source of the cluster's")
		return loaded, false
	case s.Path != "":
		forbid(c, "a local chart is what source.path holds", "chart", "version")
		if loaded, err = chart.Load(c.Context(), chart.OnDisk(filepath.Dir(c.Origin().File)), s.Path, c.Fetcher()); err != nil {
			refuseFetch(c, "source.path", err)
		}
		return loaded, err == nil
	case !checkAddress(c, "source.url", s.URL, "https", "http", "oci"):
		return loaded, false
	}
	wanted := fetch.Chart{Repository: p.Source.URL, Name: p.Chart, Version: p.Version}
	address := wanted.Repository
	if strings.HasPrefix(address, ociScheme) {
		address = chartAddress(p)
		wanted.Name = path.Base(address)
		wanted.Repository = strings.TrimSuffix(address, "/"+wanted.Name)
	} else if p.Chart == "" {
		c.RefuseAs(kinds.CodeRequired, "chart", "a repository holds many charts; name one")
		return loaded, false
	}
	if !mayFetch(c, "source.url", address) {
		return loaded, false
	}
	artifact, err := c.Fetcher().Chart(c.Context(), wanted)
	if err == nil {
		loaded, err = chart.FromArchive(artifact.Data)
	}
	if err != nil {
		refuseFetch(c, "source.url", err)
	}
	return loaded, err == nil
}

const mainPhase = "main"

// phases are in the order of application. A hook of any other event, such as a test, is no part of a release.
var phases = []string{"crds", "pre-install", "pre-upgrade", mainPhase, "post-install", "post-upgrade"}

func phaseOf(m chart.Manifest) int {
	switch {
	case m.IsCRD:
		return 0
	case len(m.Events) == 0:
		return slices.Index(phases, mainPhase)
	}
	return slices.IndexFunc(phases, func(phase string) bool { return slices.Contains(m.Events, phase) })
}

// carryInPhases gives a chart that has hooks one group for each phase and weight.
func carryInPhases(source *carrier, p *api.HelmTemplate, manifests []chart.Manifest) {
	c := source.c
	manifests = slices.DeleteFunc(manifests, func(m chart.Manifest) bool { return phaseOf(m) < 0 })
	compare := func(a, b chart.Manifest) int { return cmp.Or(phaseOf(a)-phaseOf(b), cmp.Compare(a.Weight, b.Weight)) }
	slices.SortStableFunc(manifests, compare)
	hasHooks := slices.ContainsFunc(manifests, func(m chart.Manifest) bool { return len(m.Events) > 0 })
	prefix, groups := resolveOptional(c, RoleHookGroup, p.HookGroupNamePrefix, c.Application, "-"+c.Name), 0
	for i, m := range manifests {
		if hasHooks && (i == 0 || compare(manifests[i-1], m) != 0) {
			suffix := fmt.Sprintf("-%02d-%s", groups, phases[phaseOf(m)])
			groups++
			if source.HookGroup = prefix + suffix; prefix == "" {
				source.HookGroup = app.Shorten(c.Application+"-"+c.Name, suffix, validation.DNS1123SubdomainMaxLength)
			} else {
				source.HookGroupNamed = true
				checkKustomizationName(c, "hookGroupNamePrefix", source.HookGroup)
			}
		}
		source.read([]byte(m.Text), "source", m.Template, nil)
	}
}

// resolveOptional returns the author's or the hook's name, and "" for the default, which is made later.
func resolveOptional(c *app.Context, role app.Role, authored *api.Name, base, suffix string) string {
	if name := c.ResolveName(role, text(authored), base, suffix); authored != nil || name != app.Shorten(base, suffix, validation.DNS1123SubdomainMaxLength) {
		return name
	}
	return ""
}

func checkKustomizationName(c *app.Context, property, name string) {
	if len(name) > validation.LabelValueMaxLength {
		c.RefuseAs(kinds.CodeBounds, property, "the name %q has %d characters, and a Kustomization's may have %d", name, len(name), validation.LabelValueMaxLength)
	}
}
