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

var (
	// remote matches all that kustomize would download or clone in place of a resource.
	remote = regexp.MustCompile(`(?i)^(git::|[a-z]+://|https?:|github\.com[/:]|[a-z][a-z0-9-]*@)`)
	// address matches what it would download in place of a file, which may follow a key.
	address = regexp.MustCompile(`(?i)^([^=]*=)?https?:`)
)

func isRemote(text string) bool { return remote.MatchString(text) }

// fileKeys are the keys, in a kustomization or a plugin's configuration, whose values kustomize loads.
var fileKeys = []string{"path", "paths", "files", "envs", "env", "targetfilepath", "configurations", "crds"}

// refuseAddresses keeps the build from running if kustomize would download a file that is named in a value.
func (p *plan) refuseAddresses(file *tree.File, root *document.Node) {
	for _, n := range root.All() {
		isAddress := func(value document.Node) bool { return address.MatchString(value.Text) }
		if slices.Contains(fileKeys, strings.ToLower(n.Key)) && (isAddress(*n) || slices.ContainsFunc(n.Items(), isAddress)) {
			p.refuseAddress(file)
		}
	}
}

func (p *plan) refuseAddress(file *tree.File) {
	p.Unread = cmp.Or(p.Unread, fmt.Sprintf("%s needs a remote file, which is never fetched", file.Name))
}
