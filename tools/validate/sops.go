package validate

import (
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
)

// setSOPSAside returns an object without its sops block and with each
// encrypted value unknown, and how many of those there are.
func setSOPSAside(root document.Node) (_ document.Node, encrypted int) {
	if root.Get("sops", "mac") == nil && root.Get("sops", "version") == nil {
		return root, 0
	}
	root = root.Without("sops").Rewrite(func(n *document.Node) {
		if manifest.IsEncrypted(n.Text) {
			n.Kind, n.Text = document.Unknown, ""
			encrypted++
		}
	})
	return root, encrypted
}
