package kinds

import (
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// APIObject is a pointer to the Go type of a kind.
type APIObject interface {
	metav1.Object
	runtime.Object
}

// Typed is a kind's table joined with its upstream Go type.
type Typed[T APIObject] struct {
	*Kind
	// List is a nil pointer to the kind's list type, where upstream has one.
	List runtime.Object
	// Validate runs the rules of a built-in kind that compare its fields. It is
	// given the object, and its document as the server would store it. It also
	// returns the paths that the server only reads in this object.
	Validate func(object runtime.Object, stored *document.Node) (_ field.ErrorList, unchecked []string)
}

// goKind is a [Typed] of any type.
type goKind interface {
	Descriptor
	goType() reflect.Type
	addToScheme(*runtime.Scheme)
	read(root *document.Node) (APIObject, Verdict)
}

func (t *Typed[T]) goType() reflect.Type { return reflect.TypeFor[T]().Elem() }

func newObject(k goKind) APIObject { return reflect.New(k.goType()).Interface().(APIObject) }

func (t *Typed[T]) addToScheme(scheme *runtime.Scheme) {
	version := t.GroupVersionKind().GroupVersion()
	if !scheme.Recognizes(version.WithKind("ListOptions")) {
		metav1.AddToGroupVersion(scheme, version)
	}
	scheme.AddKnownTypeWithName(t.GroupVersionKind(), newObject(t))
	if t.List != nil {
		list := reflect.New(reflect.TypeOf(t.List).Elem()).Interface().(runtime.Object)
		scheme.AddKnownTypeWithName(version.WithKind(t.Kind.Kind+"List"), list)
	}
}

// Create returns an object with its identity and nothing else. A
// cluster-scoped kind ignores the namespace.
func (t *Typed[T]) Create(name, namespace string) T {
	object := newObject(t)
	object.GetObjectKind().SetGroupVersionKind(t.GroupVersionKind())
	object.SetName(name)
	if t.Scope == Namespaced {
		object.SetNamespace(namespace)
	}
	return object.(T)
}

// Decode reads one document, in YAML or JSON. It refuses what the API server
// would, and what the Go type would lose or change. The error is [Findings].
func (t *Typed[T]) Decode(data []byte) (T, error) {
	root, findings := onlyDocument(data, false)
	var object APIObject
	if root != nil {
		var more Findings
		object, more = decode(t, root)
		findings = append(findings, more...)
	}
	return typedResult[T](object, findings)
}

func typedResult[T APIObject](object APIObject, findings Findings) (T, error) {
	if err := findings.Err(); err != nil {
		var none T
		return none, err
	}
	return object.(T), nil
}

// CheckNode is [Kind.CheckNode], with the rules that need the Go type too.
func (t *Typed[T]) CheckNode(root *document.Node) Verdict {
	_, verdict := t.read(root)
	return verdict
}

// Check returns, as [Findings], what the API server would refuse of an object
// built in Go. An empty apiVersion and kind are taken as the kind's own, as
// clients take them.
func (t *Typed[T]) Check(object T) error {
	root, err := t.nodeOf(object)
	if err != nil {
		return Findings{NewFinding(CodeGoWrites, "", document.Position{}, "%v", err)}
	}
	return t.CheckNode(&root).Findings.Err()
}

// Component is [Kind.Component], decoded into the Go type.
func (t *Typed[T]) Component(name, namespace string, properties map[string]any) (T, error) {
	var object APIObject
	_, findings := t.projectValues(name, namespace, properties, func(root *document.Node) (found Findings) {
		object, found = decode(t, root)
		return found
	})
	return typedResult[T](object, findings)
}

// nodeOf returns the document that an object of the kind marshals to.
func (k *Kind) nodeOf(object runtime.Object) (document.Node, error) {
	root, err := document.FromValue(object)
	if err == nil && root.Kind == document.Object && object.GetObjectKind().GroupVersionKind().Empty() {
		root.Children = append(k.typeMeta(), root.Children...)
	}
	return root, err
}

func (k *Kind) typeMeta() []document.Node {
	return []document.Node{document.NewString(k.APIVersion()).As("apiVersion"), document.NewString(k.Kind).As("kind")}
}
