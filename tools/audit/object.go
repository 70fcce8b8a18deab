package audit

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
	"github.com/kindsmith/kindsmith/tools/internal/tree"
	"github.com/kindsmith/kindsmith/tools/validate"
)

// fluxNamespace is also the name of the source that Flux is bootstrapped with.
const fluxNamespace = "flux-system"

const (
	sourceGroup  = "source.toolkit.fluxcd.io"
	gatewayGroup = "gateway.networking.k8s.io"
	secretsGroup = "external-secrets.io"
)

// The kinds that an audit reads.
var (
	kustomizationKind = schema.GroupKind{Group: "kustomize.toolkit.fluxcd.io", Kind: "Kustomization"}
	releaseKind       = schema.GroupKind{Group: "helm.toolkit.fluxcd.io", Kind: "HelmRelease"}
	generatorKind     = schema.GroupKind{Group: "source.extensions.fluxcd.io", Kind: "ArtifactGenerator"}
	instanceKind      = schema.GroupKind{Group: "fluxcd.controlplane.io", Kind: "FluxInstance"}
	resourceSetKind   = schema.GroupKind{Group: "fluxcd.controlplane.io", Kind: "ResourceSet"}
	artifactKind      = schema.GroupKind{Group: sourceGroup, Kind: "ExternalArtifact"}
	crdKind           = schema.GroupKind{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}
	grantKind         = schema.GroupKind{Group: gatewayGroup, Kind: "ReferenceGrant"}
	secretKind        = schema.GroupKind{Kind: "Secret"}
	configMapKind     = schema.GroupKind{Kind: "ConfigMap"}
)

func kindOf(root *document.Node) schema.GroupKind {
	return schema.GroupKind{Group: manifest.Group(root.GetString("apiVersion")), Kind: root.GetString("kind")}
}

// anywhere is the namespace of a name that is looked for in all, or that is cluster-scoped.
const anywhere = "*"

// id names an object.
type id struct {
	// remote names the kubeconfig of another cluster that it is applied to.
	remote string
	schema.GroupKind
	namespace, name string
}

func (i id) String() string { return i.Kind + " " + i.qualified() }

func (i id) qualified() string {
	if i.namespace == "" || i.namespace == anywhere {
		return i.name
	}
	return i.namespace + "/" + i.name
}

// origin is where a value was authored, and what brought it to its place.
type origin struct {
	tree.Place
	cause string
}

// object is something that Flux would apply.
type object struct {
	id
	// root has the values that only the cluster knows as unknown ones, with the text that stands for them.
	root document.Node
	unit *unit
	// defines is the unit of a Kustomization, a HelmRelease or a ResourceSet.
	defines *unit
	locate  func(path string, atKey bool) origin

	// mutex is for the objects that several units find fault with.
	mutex      sync.Mutex
	findings   kinds.Findings
	references []validate.Reference
	result     validate.Result
}

func (u *unit) newObject(root document.Node, locate func(string, bool) origin) *object {
	o := &object{root: root, unit: u, locate: locate}
	o.id = id{u.remote, kindOf(&root), root.GetString("metadata", "namespace"), root.GetString("metadata", "name")}
	return o
}

// target returns the id of something that the object names, by default in its own namespace.
func (o *object) target(kind schema.GroupKind, namespace, name string) id {
	return id{o.remote, kind, cmp.Or(namespace, o.namespace), name}
}

// sourceAt returns the id of the Flux source that a part of the object names.
func (o *object) sourceAt(ref *document.Node) id {
	return o.target(schema.GroupKind{Group: sourceGroup, Kind: ref.GetString("kind")}, ref.GetString("namespace"), ref.GetString("name"))
}

// place gives a finding about the object the file and line where its path was authored.
func (o *object) place(f kinds.Finding) kinds.Finding {
	at := o.locate(f.Path, f.Code == kinds.CodeUnknownField || f.Code == kinds.CodeLetterCase)
	if at.cause != "" {
		f.Message += " (" + at.cause + ")"
	}
	return o.unit.at(at.Place, f)
}

func (o *object) finding(severity kinds.Severity, code kinds.Code, path, format string, args ...any) kinds.Finding {
	return o.place(kinds.Finding{Severity: severity, Code: code, Path: path, Message: fmt.Sprintf(format, args...)})
}

func (o *object) fail(code kinds.Code, path, format string, args ...any) {
	o.add(o.finding(kinds.Error, code, path, format, args...))
}

func (o *object) warn(code kinds.Code, path, format string, args ...any) {
	o.add(o.finding(kinds.Warning, code, path, format, args...))
}

func (o *object) add(f kinds.Finding) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.findings = append(o.findings, f)
}

// mentions reports whether a text or a key of a tree holds a word, in any letter case.
func mentions(root *document.Node, word string) bool {
	if root == nil {
		return false
	}
	if word = strings.ToLower(word); hasWord(strings.ToLower(root.Key), word) || hasWord(strings.ToLower(root.Text), word) {
		return true
	}
	for i := range root.Children {
		if mentions(&root.Children[i], word) {
			return true
		}
	}
	return false
}

// hasWord reports whether a text holds a name that is not part of a longer one.
func hasWord(text, word string) bool {
	if !strings.Contains(text, word) {
		return false
	}
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n:,\"'[]{}/=", r) }) {
		if field == word {
			return true
		}
	}
	return false
}
