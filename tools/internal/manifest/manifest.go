// Package manifest holds what the tools agree on about a file of Kubernetes objects.
package manifest

import (
	"bytes"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/kindsmith/kindsmith/kinds/document"
	appapi "github.com/kindsmith/kindsmith/tools/app/api"
	layoutapi "github.com/kindsmith/kindsmith/tools/layout/api"
)

// IsEncrypted reports whether a text is a value that SOPS wrote.
func IsEncrypted(text string) bool {
	return strings.HasPrefix(text, "ENC[") && strings.HasSuffix(text, "]")
}

// Group returns the group of an apiVersion.
func Group(apiVersion string) string { return apiVersion[:max(strings.IndexByte(apiVersion, '/'), 0)] }

// IsForeign reports whether a document in a folder is for some tool, and not for a cluster.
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
		apiVersion == appapi.Version || apiVersion == layoutapi.Version ||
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

// Tree returns the tree of a Go value of the tools' own making, which always marshals.
func Tree(value any) document.Node {
	node, err := document.FromValue(value)
	if err != nil {
		panic(fmt.Errorf("marshalling %T: %w", value, err))
	}
	return node
}

// HoldsCredential reports whether a URL has a password or a user. Git over SSH names its user there, which is no credential.
func HoldsCredential(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.User == nil {
		return false
	}
	_, hasPassword := parsed.User.Password()
	return hasPassword || parsed.Scheme != "ssh"
}
