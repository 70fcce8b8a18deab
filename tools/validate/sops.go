package validate

import (
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// setSOPSAside returns an object without its sops block and with each
// encrypted value unknown, and how many of those there are.
func setSOPSAside(root document.Node) (_ document.Node, encrypted int) {
	if root.Get("sops", "mac") == nil && root.Get("sops", "version") == nil {
		return root, 0
	}
	var hide func(document.Node) document.Node
	hide = func(n document.Node) document.Node {
		if n.Kind == document.String && isEncrypted(n.Text) {
			n.Kind, n.Text = document.Unknown, ""
			encrypted++
		}
		n.Children = slices.Clone(n.Children)
		for i, child := range n.Children {
			n.Children[i] = hide(child)
		}
		return n
	}
	root = hide(root.Without("sops"))
	return root, encrypted
}

func isEncrypted(text string) bool {
	return strings.HasPrefix(text, "ENC[") && strings.HasSuffix(text, "]")
}
