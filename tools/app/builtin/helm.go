package builtin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/app/api"
	"github.com/kindsmith/kindsmith/tools/internal/chart"
	"github.com/kindsmith/kindsmith/tools/internal/fetch"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
	"github.com/kindsmith/kindsmith/tools/policy"
)

const valuesKey = "values.json"

func lowerHelm(c *app.Context, p *api.Helm) {
	if p.Delivery == api.Template {
		forbid(c, "is for delivery: flux; a rendered chart has no HelmRelease",
			"valuesFrom", "interval", "install", "upgrade", "driftDetection", "helmReleaseName", "valuesConfigMapName", "valuesSecretName")
		if p.ValuesMode == api.InConfigMap {
			c.Refuse("valuesMode", "a rendered chart reads no ConfigMap")
		}
		renderChart(c, &p.HelmTemplate)
		return
	}
	forbid(c, "is for delivery: template; here Flux renders the chart in the cluster", "scopeOverrides", "hookGroupNamePrefix", "layoutKustomizationName")
	spec := fields{"interval": p.Interval, "releaseName": releaseName(c, &p.HelmTemplate)}
	set(spec, "targetNamespace", p.TargetNamespace)
	set(spec, "install", p.Install)
	set(spec, "upgrade", p.Upgrade)
	set(spec, "driftDetection", p.DriftDetection)
	source, after := chartSource(c, &p.HelmTemplate)
	if checkSecretValues(c); c.Failed() {
		return
	}
	switch source.Kind {
	case api.OCIRepository, api.HelmChart, api.ExternalArtifact:
		spec["chartRef"] = source
	default:
		template := fields{"chart": p.Chart, "sourceRef": source}
		set(template, "version", p.Version)
		spec["chart"] = fields{"spec": template}
	}
	addValues(c, p, spec)
	name := c.ResolveName(RoleRelease, text(p.HelmReleaseName), c.Name, "")
	c.Emit(app.Element{Type: "helmrelease", Properties: spec, Object: app.Metadata{Name: name}, After: after})
}

func releaseName(c *app.Context, p *api.HelmTemplate) string {
	name := cmp.Or(text(p.ReleaseName), chart.ReleaseName(c.Name))
	if err := chart.CheckReleaseName(name); err != nil {
		c.Refuse("releaseName", "Helm refuses the release name %q, so write another: %v", name, err)
	}
	return name
}

// chartSource returns the source that exists, or emits the one of a URL.
func chartSource(c *app.Context, p *api.HelmTemplate) (ref sourceRef, after []string) {
	s := p.Source
	ref = sourceRef{Kind: s.Kind, Name: text(s.Name), Namespace: s.Namespace}
	if s.URL != "" && s.Kind == "" {
		ref.Kind = kindOfAddress(s.URL)
	}
	isWholeChart := slices.Contains([]api.SourceKind{api.OCIRepository, api.HelmChart, api.ExternalArtifact}, ref.Kind)
	switch {
	case s.Path != "":
		c.Refuse("source.path", "Flux cannot read a local chart; write delivery: template")
	case s.URL == "" && (s.Kind == "" || s.Name == nil):
		c.RefuseAs(kinds.CodeRequired, "source", "needs a url, or the kind and the name of a source")
	case !isWholeChart && p.Chart == "":
		c.RefuseAs(kinds.CodeRequired, "chart", "a %s holds many charts; name one", ref.Kind)
	case s.URL == "" && isWholeChart:
		forbid(c, "the "+string(s.Kind)+" decides this", "chart", "version")
	case s.URL == "":
	case s.Namespace != "":
		c.Refuse("source.namespace", "is for a source that exists, not for a url")
	case ref.Kind != api.HelmRepository && ref.Kind != api.OCIRepository:
		c.Refuse("source.kind", "a url makes a HelmRepository or an OCIRepository; write a %s as a component, and name it here", ref.Kind)
	case checkAddress(c, "source.url", s.URL, "https", "http", "oci"):
		ref.Name = emitChartSource(c, p, ref)
		after = []string{ref.Name}
	}
	return ref, after
}

func kindOfAddress(address string) api.SourceKind {
	if strings.HasPrefix(address, ociScheme) {
		return api.OCIRepository
	}
	return api.HelmRepository
}

// chartAddress is that of one chart in a registry. The URL may end in the chart's name already.
func chartAddress(p *api.HelmTemplate) string {
	address := strings.TrimSuffix(p.Source.URL, "/")
	if p.Chart == "" || p.Source.Kind != api.HelmRepository && strings.HasSuffix(address, "/"+p.Chart) {
		return address
	}
	return address + "/" + p.Chart
}

func emitChartSource(c *app.Context, p *api.HelmTemplate, ref sourceRef) (name string) {
	spec := fields{"url": p.Source.URL, "interval": sourceInterval}
	if ref.Kind == api.OCIRepository {
		spec["url"], spec["ref"] = chartAddress(p), ociRef(cmp.Or(p.Version, "*"))
		spec["layerSelector"] = fields{"mediaType": fetch.ChartLayer, "operation": "copy"}
	} else if strings.HasPrefix(p.Source.URL, ociScheme) {
		spec["type"] = "oci"
	}
	name = c.ResolveSharedName(RoleSource, ref.Name, c.Application, "-source-"+app.Digest(new(manifest.Tree(spec)).JSON()))
	c.Emit(app.Element{Name: name, Type: strings.ToLower(string(ref.Kind)), Properties: spec, Shared: true})
	return name
}

// addValues names a ConfigMap or a Secret after its content, so that an edit changes the HelmRelease too.
func addValues(c *app.Context, p *api.Helm, spec fields) {
	var from []any
	hold := func(kind string, role app.Role, authored *api.Name, infix, property string) {
		content := new(c.Written(property).Sorted()).JSON()
		name := c.ResolveName(role, text(authored), c.Name, infix+app.Digest(content))
		properties := fields{"data": fields{valuesKey: content}}
		if kind == "Secret" {
			properties["data"] = fields{valuesKey: []byte(content)}
		}
		emit(c, strings.ToLower(kind), name, properties)
		from = append(from, fields{"kind": kind, "name": name, "valuesKey": valuesKey})
	}
	if len(p.Values) > 0 && p.ValuesMode == api.InConfigMap {
		hold("ConfigMap", RoleValuesConfigMap, p.ValuesConfigMapName, "-values-", "values")
	} else if forbid(c, "needs values, and valuesMode: configMap", "valuesConfigMapName"); len(p.Values) > 0 {
		spec["values"] = c.Written("values").Value()
	}
	if len(p.SecretValues) > 0 {
		hold("Secret", RoleValuesSecret, p.ValuesSecretName, "-secret-values-", "secretValues")
	} else {
		forbid(c, "needs secretValues", "valuesSecretName")
	}
	for _, entry := range p.ValuesFrom {
		from = append(from, entry)
	}
	setList(spec, "valuesFrom", from)
}

// checkSecretValues names paths, and never a value.
func checkSecretValues(c *app.Context) {
	secrets := c.Written("secretValues")
	if secrets == nil || secrets.IsZero() {
		return
	}
	if c.Policy().ForbidExplicitSecrets {
		c.RefuseAs(policy.ExplicitSecret, "secretValues", "the policy forbids explicit secrets; name a Secret that is made elsewhere")
	}
	var visit func(path string, secret, plain *document.Node)
	visit = func(path string, secret, plain *document.Node) {
		refuse := func(why string) { c.Report(kinds.NewFinding(kinds.CodeForbidden, path, secret.KeyAt, "%s", why)) }
		switch {
		case secret.Key == "global" && path != "secretValues.global":
			refuse("Helm may print a key named global below the top level; use the top-level global")
		case plain != nil && (plain.Kind != document.Object || secret.Kind != document.Object):
			refuse("is set in values too; keep one")
		case secret.Kind == document.Object:
			for i := range secret.Children {
				key := secret.Children[i].Key
				visit(path+"."+key, &secret.Children[i], plain.Get(key))
			}
		}
	}
	plain := document.NewObject(c.Written().Members("values")...)
	visit("secretValues", secrets, &plain)
}
