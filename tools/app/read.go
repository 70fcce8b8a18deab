package app

import (
	"cmp"
	"slices"

	"github.com/kindsmith/kindsmith/generated/app/tables"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/app/api"
	"github.com/kindsmith/kindsmith/tools/internal/parallel"
)

const (
	applicationKind = "Application"
	profileKind     = "ClusterProfile"
	definitionKind  = "CapabilityDefinition"
)

// file is an input with its documents.
type file struct {
	Input
	documents []document.Document
}

func (b *build) parse(inputs []Input) []*file {
	files := make([]*file, len(inputs))
	for i, in := range inputs {
		files[i] = &file{Input: in}
	}
	parallel.Each(b.ctx, files, func(f *file) { f.documents = slices.Collect(document.All(f.Data)) })
	return files
}

// eachDocument calls read for each document of a file that could be parsed.
func (b *build) eachDocument(in *file, read func(*Origin, *document.Node)) {
	for _, doc := range in.documents {
		origin := Origin{File: in.Name}.at(&doc.Root)
		if b.report(origin, "", nil, kinds.FindingsOf(doc.Faults)...); doc.Root.Kind != document.Null {
			read(origin, &doc.Root)
		}
	}
}

func (b *build) readInputs(inputs []Input) {
	for _, in := range b.parse(inputs) {
		isProfile := slices.ContainsFunc(b.Profiles, func(profile Input) bool { return profile.Name == in.Name })
		b.eachDocument(in, func(origin *Origin, root *document.Node) {
			switch kind := root.GetString("kind"); {
			case root.GetString("apiVersion") != api.Version || kind != profileKind && kind != definitionKind:
				b.readDocument(origin, root)
			case !isProfile:
				b.warn(origin, CodeCapability, "a %s counts only in a file that is given as the profile", kind)
			}
		})
		if len(in.documents) == 0 {
			b.refuse(&Origin{File: in.Name}, kinds.CodeNotAnObject, "the file has no document")
		}
	}
	if len(b.applications) == 0 && len(inputs) > 0 && !b.problems.hasError() {
		b.refuse(&Origin{File: inputs[0].Name}, kinds.CodeWrongKind, "there is no Application to build")
	}
}

// readDocument reads an Application, or lowers a document of another kind.
func (b *build) readDocument(origin *Origin, root *document.Node) {
	apiVersion, kind := root.GetString("apiVersion"), root.GetString("kind")
	rule := b.registry.document(apiVersion, kind)
	refuse := func(path, format string, args ...any) {
		b.report(origin, "", root, kinds.FindingAt(root, path, kinds.CodeWrongKind, format, args...))
	}
	switch {
	case root.Kind != document.Object:
		b.refuse(origin, kinds.CodeNotAnObject, "a document must be an object, not %s", root.Kind)
	case apiVersion == api.Version && kind == applicationKind:
		b.readApplication(*origin, root)
	case rule != nil && (rule.APIVersion == "" || len(origin.Rules) == 0):
		origin.Application = cmp.Or(origin.Application, root.GetString("metadata", "name"))
		c := &Context{build: b, log: &b.log, step: step{origin: origin, properties: root}, rule: rule}
		c.Name, c.Application = root.GetString("metadata", "name"), root.GetString("metadata", "name")
		c.Namespace = b.namespaceOf(root)
		c.run()
	case apiVersion != api.Version && (kind == applicationKind || len(origin.Rules) > 0):
		refuse("apiVersion", "must be %s, not %q", api.Version, apiVersion)
	default:
		refuse("kind", "no rule builds the kind %q of %q%s", kind, apiVersion, kinds.Suggest(kind, append(b.registry.types(Document), applicationKind)))
	}
}

func (b *build) namespaceOf(root *document.Node) string {
	return cmp.Or(b.Namespace, root.GetString("metadata", "namespace"), "default")
}

// readApplication keeps all elements that can be read, so that one run has their findings too.
func (b *build) readApplication(origin Origin, root *document.Node) {
	origin.Application = root.GetString("metadata", "name")
	findings := slices.Concat(tables.ApplicationKind.CheckNode(root).Findings, nullItems(&tables.ApplicationKind, root))
	b.report(&origin, "", root, findings...)
	a := &application{build: b, origin: &origin, name: origin.Application, namespace: b.namespaceOf(root), parts: map[string]*Part{}}
	if len(root.Items("spec", "components")) == 0 && !findings.HasError() {
		b.report(&origin, "", root, kinds.FindingAt(root, "spec.components", kinds.CodeRequired, "an application needs a component"))
	}
	for i, components := 0, root.Items("spec", "components"); i < len(components); i++ {
		if s, ok := readStep(origin, &components[i]); ok && s.Name != "" {
			s.origin.Component = s.Name
			a.readComponent(s, &components[i])
		}
	}
	named := map[string]*Origin{}
	for i, policies := 0, root.Items("spec", "policies"); i < len(policies); i++ {
		if s, ok := readStep(origin, &policies[i]); ok {
			if s.origin.Policy = s.Name; named[s.Name] != nil {
				b.refuse(s.origin, CodeNameCollision, "the name is that of %s too", named[s.Name])
			}
			named[s.Name], a.policies = s.origin, append(a.policies, s)
		}
	}
	b.applications = append(b.applications, a)
}

func readStep(parent Origin, element *document.Node) (step, bool) {
	s := step{origin: parent.at(element), properties: element.Get("properties"), authored: true}
	s.Name, s.Type = element.GetString("name"), element.GetString("type")
	if s.properties == nil || s.properties.Kind == document.Null {
		s.properties = new(document.NewObject())
	}
	return s, s.Type != ""
}

func (a *application) readComponent(s step, element *document.Node) {
	u := &unit{application: a, step: s}
	u.part = &Part{Name: s.Name, Component: s.Name, unit: u, origin: s.origin}
	u.own = []*Part{u.part}
	for i, traits := 0, element.Items("traits"); i < len(traits); i++ {
		if trait, ok := readStep(*s.origin, &traits[i]); ok {
			trait.Name, trait.origin.Trait, trait.part = s.Name, trait.Type, u.part
			u.traits = append(u.traits, trait)
		}
	}
	if tier := element.Get("annotations", a.Domain+"/tier"); tier != nil {
		if u.part.tier, u.part.placedBy = api.Tier(tier.Text), s.origin; !slices.Contains(tiers, u.part.tier) {
			u.refuse(s.origin.at(tier), kinds.CodeEnum, "the annotation %s must be infra, services or apps, not %q", tier.Key, tier.Text)
			u.part.tier = ""
		}
	}
	a.units = append(a.units, u)
}

// nullItems refuses each null in a list that the schema describes. The API
// server reads one as an empty item, which in a list of rules allows all.
func nullItems(k *kinds.Kind, root *document.Node) (findings kinds.Findings) {
	if !hasNullItem(root) {
		return nil
	}
	for path, list := range root.All() {
		at := slices.IndexFunc(list.Children, isNull)
		if list.Kind != document.List || at < 0 {
			continue
		}
		if field, err := k.Lookup(path); err == nil && field.Type.Type == kinds.List {
			findings = append(findings, kinds.NewFinding(kinds.CodeWrongType, path, list.Children[at].At, "item %d is null; remove it, or write {} for an empty one", at))
		}
	}
	return findings
}

func isNull(n document.Node) bool { return n.Kind == document.Null }

func hasNullItem(n *document.Node) bool {
	for i := range n.Children {
		if n.Kind == document.List && isNull(n.Children[i]) || hasNullItem(&n.Children[i]) {
			return true
		}
	}
	return false
}
