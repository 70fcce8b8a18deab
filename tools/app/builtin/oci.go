package builtin

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/app/api"
)

const (
	ociScheme      = "oci://"
	sourceInterval = "60m"
)

type sourceRef struct {
	Kind      api.SourceKind `json:"kind"`
	Name      string         `json:"name"`
	Namespace api.Label      `json:"namespace,omitempty"`
}

func lowerOCI(c *app.Context, p *api.OCI) {
	if !checkAddress(c, "source.url", p.Source.URL, "oci") {
		return
	}
	source := app.Element{Type: "ocirepository", Properties: fields{"url": p.Source.URL, "ref": ociRef(p.Version), "interval": p.Interval}}
	kustomization := app.Element{Type: "fluxcd-kustomization"}
	kustomization.Object.Name = c.ResolveName(RoleOCIKustomization, text(p.KustomizationName), c.Name, "")
	if p.Source.Name != nil && p.Source.ObjectName != nil {
		c.Refuse("source.objectName", "names a source that the component keeps, and source.name one that it shares; write one")
	}
	if p.Source.Name != nil || p.Source.ObjectName == nil && c.Peers(ociIdentity) > 1 {
		source.Name = c.ResolveSharedName(RoleSource, text(p.Source.Name), c.Application, "-source-"+app.Digest(ociIdentity(c.Written())))
		source.Shared, kustomization.After = true, []string{source.Name}
	} else {
		source.Object.Name = c.ResolveName(RoleOCISource, text(p.Source.ObjectName), c.Name, "")
	}
	if source.Shared {
		// Components may spell one interval differently, and the source must be the same from each.
		source.Properties = fields{"url": p.Source.URL, "ref": ociRef(p.Version), "interval": sameInterval(p.Interval)}
	}
	spec := fields{"interval": p.Interval, "path": p.Path, "prune": p.Prune, "sourceRef": sourceRef{Kind: api.OCIRepository, Name: cmp.Or(source.Name, source.Object.Name)}}
	set(spec, "targetNamespace", p.TargetNamespace)
	kustomization.Properties = spec
	c.Emit(source)
	c.Emit(kustomization)
}

// ociIdentity is the same for components that can share a source. One that names its source shares only by that name.
func ociIdentity(p *document.Node) string {
	interval := sameInterval(cmp.Or(p.GetString("interval"), sourceInterval))
	return strings.Join([]string{"oci", p.GetString("source", "url"), p.GetString("version"), interval, p.GetString("source", "name"), p.GetString("source", "objectName")}, "\n")
}

// sameInterval spells a whole number of minutes one way.
func sameInterval(interval string) string {
	if d, err := time.ParseDuration(interval); err == nil && d > 0 && d%time.Minute == 0 {
		return fmt.Sprintf("%dm", d/time.Minute)
	}
	return interval
}

// ociRef tells a digest, a range and a tag apart by the characters that a tag cannot have.
func ociRef(version string) fields {
	switch {
	case strings.Contains(version, ":"):
		return fields{"digest": version}
	case strings.ContainsAny(version, "<>=~^*|, ") || strings.HasSuffix(version, ".x"):
		return fields{"semver": version}
	}
	return fields{"tag": strings.ReplaceAll(version, "+", "_")}
}

// checkAddress refuses a URL of another scheme, or one with a credential. It never repeats the URL.
func checkAddress(c *app.Context, path, address string, schemes ...string) bool {
	parsed, err := url.Parse(address)
	for _, scheme := range schemes {
		if err != nil || parsed.Scheme != scheme || parsed.Host == "" {
			continue
		}
		if parsed.User != nil {
			c.Refuse(path, "must not have a user or a password")
		}
		return parsed.User == nil
	}
	c.Refuse(path, "must be a URL that starts with %s://", strings.Join(schemes, ":// or "))
	return false
}
