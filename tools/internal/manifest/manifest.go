// Package manifest holds what the tools agree on about a file of Kubernetes objects.
package manifest

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// IsEncrypted reports whether a text is a value that SOPS wrote.
func IsEncrypted(text string) bool {
	return strings.HasPrefix(text, "ENC[") && strings.HasSuffix(text, "]")
}

// Group returns the group of an apiVersion.
func Group(apiVersion string) string { return apiVersion[:max(strings.IndexByte(apiVersion, '/'), 0)] }

// IsForeign reports whether a document in a folder is for some other tool.
// An object that has lost its apiVersion or its kind still has its metadata.
func IsForeign(doc *document.Document, text []byte) bool {
	if doc.Root.Kind == document.Null {
		return text != nil && !bytes.Contains(text, []byte("apiVersion"))
	}
	identityKeys := 0
	for _, member := range doc.Root.Children {
		for _, key := range []string{"apiVersion", "kind", "metadata"} {
			if strings.EqualFold(member.Key, key) {
				identityKeys++
			}
		}
	}
	apiVersion := doc.Root.GetString("apiVersion")
	return identityKeys < 2 || apiVersion == "builtin" || strings.HasPrefix(apiVersion, "kustomize.config.k8s.io/") ||
		doc.Root.GetString("metadata", "annotations", "config.kubernetes.io/local-config") == "true"
}

// DisplayName returns a path relative to the working folder.
func DisplayName(path string) string {
	if cwd, err := os.Getwd(); err == nil && filepath.IsAbs(path) {
		if relative, err := filepath.Rel(cwd, path); err == nil {
			return relative
		}
	}
	return filepath.Clean(path)
}

var secretWords = regexp.MustCompile(`(?im)kind"?:\s*["']?Secret["',]*\s*($|[^\n]*data)|stringData|secretGenerator|^"?data"?:`)

// MayHoldSecret reports whether a line of a file that cannot be trusted to parse could be a Secret's value.
func MayHoldSecret(text []byte) bool { return secretWords.Match(text) }
