package app

import (
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/generated/app/tables"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/app/api"
)

// capabilities are the profile's renderings, by trait type or by type.scope.
type capabilities map[string]document.Node

func (b *build) readProfiles() {
	var profile *Origin
	definitions := map[string]*kinds.Kind{}
	for _, in := range b.parse(b.Profiles) {
		b.eachDocument(in, func(origin *Origin, root *document.Node) {
			switch kind := root.GetString("kind"); {
			case kind == applicationKind:
			case root.GetString("apiVersion") != api.Version || kind != profileKind && kind != definitionKind:
				b.refuse(origin, kinds.CodeWrongKind, "a profile holds a %s and %ss, of %s", profileKind, definitionKind, api.Version)
			case kind == definitionKind:
				b.readDefinition(origin, root, definitions)
			case profile != nil:
				b.refuse(origin, CodeCapability, "a build takes one %s, and %s:%d has the first", kind, profile.File, profile.At.Line)
			default:
				profile = origin
				b.report(origin, "", root, tables.ClusterProfileKind.CheckNode(root).Findings...)
			}
		})
	}
	if profile == nil && len(b.Profiles) > 0 && !b.problems.hasError() {
		b.refuse(&Origin{File: b.Profiles[0].Name}, kinds.CodeWrongKind, "the file has no %s", profileKind)
	}
	if b.profileFailed = b.problems.hasError(); b.profileFailed || profile == nil {
		return
	}
	b.capabilities = capabilities{}
	for _, capability := range profile.authored.Members("spec", "capabilities") {
		b.readCapability(profile.at(&capability), &capability, definitions)
	}
}

// readDefinition turns a CapabilityDefinition into a table, so that a rendering is checked as all else is.
func (b *build) readDefinition(origin *Origin, root *document.Node, into map[string]*kinds.Kind) {
	verdict := tables.CapabilityDefinitionKind.CheckNode(root)
	var d api.CapabilityDefinition
	if b.report(origin, "", root, verdict.Findings...); verdict.Findings.HasError() || verdict.Decode(&d) != nil {
		return
	}
	name, schema := string(d.Metadata.Name), kinds.Schema{Type: kinds.Object}
	for _, key := range slices.Sorted(maps.Keys(d.Spec.Rendering.Properties)) {
		p := d.Spec.Rendering.Properties[key]
		row := kinds.Schema{Name: key, Type: kinds.Type(p.Type), Required: p.Required, Preserve: true}
		if p.Default != nil {
			row.Default = string(p.Default.Raw)
		}
		schema.Fields = append(schema.Fields, row)
	}
	if into[name] != nil {
		b.refuse(origin, CodeNameCollision, "another %s is named %q", definitionKind, name)
	}
	into[name] = &kinds.Kind{Kind: name, Origin: kinds.FromTags, Schema: schema, Table: new(kinds.Table)}
}

// readCapability checks a rendering whether or not a trait uses it.
func (b *build) readCapability(origin *Origin, capability *document.Node, definitions map[string]*kinds.Kind) {
	traitType, _, _ := strings.Cut(capability.Key, ".")
	rendering := document.NewObject(capability.Members("rendering")...)
	var findings kinds.Findings
	if definition := definitions[traitType]; definition != nil {
		for _, row := range definition.Schema.Fields {
			if value, err := document.FromJSON([]byte(row.Default)); err == nil && rendering.Get(row.Name) == nil {
				rendering = rendering.With(value.As(row.Name))
			}
		}
		findings = definition.CheckNode(&rendering).Findings
	}
	if rule := b.registry.definitions[Target{Trait, traitType}]; rule != nil {
		// The author may still supply a property that is missing.
		findings = append(findings, slices.DeleteFunc(rule.Schema.CheckNode(&rendering).Findings, func(f kinds.Finding) bool {
			return f.Code == kinds.CodeRequired && !strings.ContainsAny(f.Path, ".[") && !slices.Contains(rule.Reserved, f.Path)
		})...)
	} else if definitions[traitType] == nil {
		b.warn(origin, CodeUnknownType, "no trait has the type %q%s", traitType, kinds.Suggest(traitType, b.registry.types(Trait)))
	}
	for _, finding := range findings {
		finding.Path = "spec.capabilities[" + capability.Key + "].rendering." + finding.Path
		b.report(origin, "", nil, finding)
	}
	if b.capabilities[capability.Key] = unplaced(rendering); findings.HasError() {
		b.capabilities[capability.Key] = document.Node{Kind: document.Unknown}
	}
}

// mergeCapability lays a trait's properties over its capability's rendering, and reports whether the rule can run.
func (c *Context) mergeCapability() bool {
	if c.build.profileFailed {
		return false // else each trait would only report what the profile was to supply
	}
	rendering, found := c.build.capabilities[c.Type+"."+c.properties.GetString("scope")]
	if !found {
		rendering, found = c.build.capabilities[c.Type]
	}
	if !found && c.rule.NeedsCapability {
		c.log.refuse(c.origin, CodeCapability, "this trait needs a cluster profile with the capability %q", c.Type)
		return false
	}
	if len(rendering.Children) > 0 && c.properties.Kind == document.Object {
		merged := *c.properties
		for _, member := range rendering.Children {
			if authored := merged.Get(member.Key); authored == nil || authored.Kind == document.Null {
				merged = merged.With(member)
			}
		}
		c.properties = &merged
	}
	return rendering.Kind != document.Unknown
}
