package audit

import (
	"bytes"
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/fetch"
	"github.com/kindsmith/kindsmith/tools/internal/kustom"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
	"github.com/kindsmith/kindsmith/tools/internal/tree"
)

// buildEntry builds the entry point, and again with its own Kustomization's fields if it holds one that builds it.
func (c *cluster) buildEntry() {
	entry := &unit{name: c.settings.Entry, dir: c.settings.Entry, source: localSource(c.published)}
	c.units = append(c.units, entry)
	c.progress.add(0, 1)
	c.build(entry)
	c.finish(entry)
	for _, o := range entry.objects {
		dir := path.Join(".", o.root.GetString("spec", "path"))
		ref := o.sourceAt(o.root.Get("spec", "sourceRef"))
		// An artifact may be made of a folder above the entry point.
		isEntry := dir == entry.dir || ref.Kind != "GitRepository" && dir != "." && strings.HasSuffix(entry.dir, "/"+dir)
		isOwn := ref.name == fluxNamespace || dir != "." && len(c.survey.syncs)+len(c.survey.bootstrapped) == 0
		if o.GroupKind != kustomizationKind || ref.GroupKind == artifactKind || !isEntry || !isOwn {
			continue
		}
		c.sources[ref] = localSource(c.published.Sub(strings.TrimSuffix(entry.dir, dir)))
		// The definition stays that of the first build, whose findings the second repeats.
		o.unit = &unit{name: entry.name}
		*entry = unit{definition: o, name: o.qualified(), dir: entry.dir, source: entry.source}
		c.build(entry)
		c.finish(entry)
		if i := slices.IndexFunc(entry.objects, func(again *object) bool { return again.id == o.id }); i >= 0 {
			entry.objects[i].defines = entry
		}
		break
	}
	c.progress.add(1, 0)
	c.adopt(entry)
}

// readyKustomizations are those whose source is at hand, or that are built and have their variables.
func (c *cluster) readyKustomizations() (ready []*unit) {
	for _, u := range c.waiting {
		switch {
		case !u.is(kustomizationKind):
		case u.built == nil:
			u.dir = path.Join(".", path.Join("/", u.spec().GetString("path")))
			if u.source = c.source(u.definition.sourceAt(u.spec().Get("sourceRef"))); u.source != nil {
				ready = append(ready, u)
			}
		case len(c.absentVariables(u)) == 0:
			ready = append(ready, u)
		}
	}
	return ready
}

// stalledKustomizations are built, and wait for variables that nothing yields.
// Those that hold such variables themselves go first.
func (c *cluster) stalledKustomizations() []*unit {
	stalled := slices.DeleteFunc(slices.Clone(c.waiting), func(u *unit) bool { return u.built == nil })
	wanted := map[id]bool{}
	for _, u := range stalled {
		for _, absent := range c.absentVariables(u) {
			wanted[absent] = true
		}
	}
	holders := slices.DeleteFunc(slices.Clone(stalled), func(u *unit) bool {
		return !slices.ContainsFunc(u.built.Objects, func(b *kustom.Object) bool { return wanted[u.newObject(b.Root, nil).id] })
	})
	if len(holders) > 0 {
		return holders
	}
	return stalled
}

// advance takes a Kustomization as far as it can go.
func (c *cluster) advance(u *unit) {
	if u.built == nil {
		c.build(u)
	}
	if !u.settled && len(c.absentVariables(u)) == 0 {
		c.finish(u)
	}
}

// open returns a unit's source, or settles the unit and returns nil. The path is that of the reference to the source.
func (u *unit) open(at string) *content {
	got, err := u.source.open()
	if err != nil {
		u.giveUp(at, err)
		return nil
	}
	if u.artifact = got.name; got.unpinned != "" {
		u.findings = append(u.findings, u.definition.finding(kinds.Warning, CodeUnpinned, at,
			"%s is not pinned, so it was checked at %s, which may not be what the cluster gets", got.name, got.unpinned))
	}
	return got
}

// giveUp settles a unit whose source or chart is not at hand.
func (u *unit) giveUp(at string, err error) {
	if reason, ok := errors.AsType[unreadable](err); ok {
		u.leaveUnread(string(reason))
	} else if refusal, ok := errors.AsType[kinds.Finding](err); ok {
		u.fail(refusal.Code, at, "%v", err)
	} else if errors.Is(err, fetch.ErrNotFound) {
		u.fail(CodeReference, at, "%v", err)
	} else {
		u.findings = append(u.findings, u.definition.finding(kinds.Warning, CodeFetch, at, "%v", err))
		u.leaveUnread("it could not be fetched")
	}
}

func (c *cluster) build(u *unit) {
	if u.spec().Get("path") != nil && u.spec().Get("path").Kind == document.Unknown {
		u.leaveUnread("its path is a value that only the cluster knows")
		return
	}
	got := u.open("spec.sourceRef")
	if got == nil {
		return
	}
	switch {
	case got.tree.IsDir(u.dir):
		u.built = kustom.Build(c.ctx, got.tree, u.dir, kustom.Overlay{Spec: u.spec(), Plain: c.plain, Locate: u.locateSpec})
	case got.partial == "":
		why := got.tree.Absence(u.dir)
		if got.tree.File(u.dir) != nil {
			why = "is a file, not a folder"
		}
		u.fail(CodeBuild, "spec.path", "%q %s%s", u.spec().GetString("path"), why, got.within())
		return
	}
	switch {
	case u.built == nil || len(u.built.Faults) > 0 && got.partial != "":
		u.leaveUnread(got.partial)
	case len(u.built.Faults) > 0:
		u.failBuild(u.built)
	case u.built.Unread != "":
		u.leaveUnread(u.built.Unread)
	}
}

func (u *unit) failBuild(built *kustom.Result) {
	u.settled, u.failed = true, true
	for _, fault := range built.Faults {
		u.findings = append(u.findings, u.at(fault.Place, kinds.Finding{Severity: kinds.Error, Code: CodeBuild, Message: fault.Message}))
	}
}

func (u *unit) locateSpec(at string) tree.Place {
	if u.definition == nil {
		return tree.Place{}
	}
	return u.definition.locate("spec."+at, false).Place
}

// finish does what Flux does between the build and the apply.
func (c *cluster) finish(u *unit) {
	if u.settled {
		return
	}
	u.settled = true
	vars := c.variables(u)
	for _, built := range u.built.Objects {
		root, faults := vars.substitute(built)
		if root.Kind != document.Object {
			// Flux applies nothing of a build with such a fault, and the rest is worth checking all the same.
			root = hide(built.Root, func(text string) bool { return strings.Contains(text, "${") })
		}
		if bytes.Contains(built.JSON, []byte("ENC[")) {
			root = hide(root, manifest.IsEncrypted)
		}
		o := u.newObject(withCommonMetadata(root, u.spec().Get("commonMetadata")), vars.locator(built))
		for _, fault := range faults {
			o.add(u.at(o.locate(fault.Path, false).Place, fault))
		}
		if root.Get("sops", "mac") != nil && u.definition != nil && u.spec().Get("decryption") == nil {
			o.warn(CodeEncrypted, "sops", "it is encrypted, and the Kustomization %s has no decryption", u.name)
		}
		u.objects = append(u.objects, o)
	}
}

// hide makes unknown values of the texts that pass a test.
func hide(root document.Node, isUnknown func(string) bool) document.Node {
	sops := root.Get("sops")
	root = root.Rewrite(func(n *document.Node) {
		if n.Kind == document.String && isUnknown(n.Text) {
			n.Kind = document.Unknown
		}
	})
	if sops != nil {
		return root.With(*sops)
	}
	return root
}

func withCommonMetadata(root document.Node, common *document.Node) document.Node {
	for _, group := range common.Members() {
		metadata := *cmp.Or(root.Get("metadata"), new(document.NewObject().As("metadata")))
		merged := document.NewObject(metadata.Members(group.Key)...).As(group.Key)
		for _, member := range group.Members() {
			merged = merged.With(member)
		}
		root = root.With(metadata.With(merged))
	}
	return root
}
