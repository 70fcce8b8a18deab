package kustom

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/tree"
)

// explain records where a build's failure was authored. kustomize's own error has no line.
func (p *plan) explain(err error, overlay Overlay) {
	if p.Faults = p.suspects; len(p.Faults) > 0 {
		return
	}
	if len(p.Remote) > 0 {
		p.Unread = "it needs a remote base, which is never fetched"
		return
	}
	fault, found := p.blameObject(err.Error())
	if !found {
		fault = Fault{cmp.Or(p.blameField(err.Error()), overlay.Locate("path")), lastCause(err)}
	}
	p.Faults = []Fault{fault}
}

var repeatedID = regexp.MustCompile(`(?:already registered id|ID conflict[^:]*): \[?\{?"?(\w+)\.[^/]*/([^ ']*)\.`)

// blameObject finds an object that is there twice, or whose list has an empty item.
func (p *plan) blameObject(text string) (Fault, bool) {
	id := repeatedID.FindStringSubmatch(text)
	var first *leaf
	for _, l := range p.leaves {
		switch {
		case id != nil && l.kind == id[1] && l.name == id[2] && first != nil:
			return Fault{tree.Place{File: l.file, At: l.root.At}, fmt.Sprintf("the %s %s is in the build twice; it is also at %s:%d", l.kind, l.name, first.file.Name, first.root.At.Line)}, true
		case id != nil && l.kind == id[1] && l.name == id[2]:
			first = l
		case strings.Contains(text, "empty item at"):
			for _, n := range l.root.All() {
				if i := slices.IndexFunc(n.Items(), func(item document.Node) bool { return item.Kind == document.Null }); i >= 0 {
					return Fault{tree.Place{File: l.file, At: n.Children[i].At}, "a list has an empty item, which kustomize refuses"}, true
				}
			}
		}
	}
	return Fault{}, false
}

// blameField finds the patch, or else the field of a kustomization, without which the error goes away or changes.
func (p *plan) blameField(text string) tree.Place {
	tries := 60
	changes := func(f *folder, root document.Node) bool {
		if tries--; tries < 0 {
			return false
		}
		if root.Get("resources") == nil {
			root = root.With(document.NewList().As("resources"))
		}
		_, err := p.run(edits{f.path: root.AppendJSON(nil)})
		return err == nil || err.Error() != text
	}
	// kustomize names the folders on its way to the fault, so try the deepest of those first.
	folders := slices.Clone(p.folders)
	slices.SortStableFunc(folders, func(a, b *folder) int { return b.namedAt(text) - a.namedAt(text) })
	for _, f := range folders {
		for _, member := range f.root().Members() {
			if slices.Contains([]string{"apiVersion", "kind", "resources", "bases", "components"}, member.Key) || !changes(f, f.root().Without(member.Key)) {
				continue
			}
			// The first item that is needed for the error is the one at fault.
			for i := range member.Items() {
				if changes(f, f.root().With(document.NewList(member.Children[:i+1]...).As(member.Key))) {
					continue
				}
				if place, ok := f.placeOfItem(member.Key, i); ok {
					return place
				}
				break
			}
			if authored := f.authored.Get(member.Key); authored != nil {
				return tree.Place{File: f.file, At: authored.KeyAt}
			}
		}
	}
	return tree.Place{}
}

func (f *folder) namedAt(text string) int {
	return strings.LastIndex(text, mountPoint+"/"+strings.TrimSuffix(f.path[:strings.LastIndexByte(f.path, '/')+1], "/")+"'")
}

// placeOfItem returns where an item of a kustomization's list was authored. An overlay's patches follow the file's own.
func (f *folder) placeOfItem(key string, i int) (tree.Place, bool) {
	if authored := f.authored.Items(key); i < len(authored) {
		return f.place(&authored[i]), true
	}
	if fromEnd := len(f.root().Items(key)) - i; key == "patches" && fromEnd <= len(f.patches) {
		return f.patches[len(f.patches)-fromEnd].locate("patch"), true
	}
	return tree.Place{}, false
}

var (
	// wrapping is the chain of folders and steps before the cause.
	wrapping = regexp.MustCompile(`(?s)^.*(?:of path|target for path|from path|resources from) '[^']*': |^(?:accumulating \w+: |accumulateDirectory: |error \w+ \w+: |while decoding JSON: |\\?")+`)
	// content is where kustomize starts to repeat an object, a patch or a literal, which may be a Secret's.
	content = regexp.MustCompile("(?s)(literal sources? |[{`\\n]|\\\\n|\\[patch: |from \\[|map\\[).*")
)

// lastCause returns the innermost part of an error, without the content that it may quote.
func lastCause(err error) string {
	text := err.Error()
	for range 2 {
		text = wrapping.ReplaceAllString(text, "")
	}
	if _, inner, ok := strings.Cut(text, "`: "); ok && strings.HasPrefix(text, "trouble configuring") {
		text = inner
	}
	text = strings.NewReplacer(mountPoint+"/", "", `\"`, `"`, "errors:\n ", "errors:").Replace(text)
	if strings.Contains(text, "literal source") {
		return "kustomize: a generator's literal is not KEY=VALUE"
	}
	if text = strings.TrimRight(content.ReplaceAllString(text, ""), `: \`); strings.Count(text, `"`)%2 == 1 {
		text = strings.TrimSuffix(text, `"`)
	}
	return "kustomize: " + text
}
