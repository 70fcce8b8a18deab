package kinds

import (
	"cmp"
	"reflect"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilvalidation "k8s.io/apimachinery/pkg/util/validation"

	"github.com/kindsmith/kindsmith/kinds/document"
)

var objectMetaSlot = sync.OnceValue(func() *slot { return slotOfGoType(reflect.TypeFor[metav1.ObjectMeta]()) })

// metadata checks an object's own metadata, which is nil if unauthored, and
// returns it as stored.
func (w *walker) metadata(v *document.Node, k *Kind) *document.Node {
	if v == nil {
		v = &document.Node{Key: "metadata"}
	}
	w.enter("metadata", fieldStep, v.Start())
	defer w.leave()
	stored, meta, ok := w.readMetadata(v)
	if !ok {
		return stored
	}
	if name := stored.Get("name"); name != nil && name.Kind == document.Unknown {
		meta.Name = "unknown"
	}
	if meta.Name == "" && meta.GenerateName != "" {
		const longestBase = 58
		meta.Name = meta.GenerateName[:min(len(meta.GenerateName), longestBase)] + "x7k2q"
		stored = new(stored.With(document.NewString(meta.Name).As("name")))
	}
	// The request supplies a missing namespace and clears one that does not belong.
	meta.Namespace = cmp.Or(meta.Namespace, metav1.NamespaceDefault)
	if k.Scope == Cluster {
		meta.Namespace = ""
	}
	// The server sets these itself.
	meta.Generation, meta.ManagedFields = 0, nil
	// It also drops an owner that is repeated whole, which then is no second controller.
	owners := map[string]bool{}
	for i, owner := range meta.OwnerReferences {
		if owners[owner.String()] {
			meta.OwnerReferences[i].Controller = nil
		}
		owners[owner.String()] = true
	}
	w.addFieldErrors(v, apivalidation.ValidateObjectMeta(meta, k.Scope == Namespaced, k.validName(), nil))
	if declared := k.shape().byName["metadata"]; declared != nil && !k.Builtin() {
		w.findings = append(w.findings, w.try(stored, declared)...)
	}
	return stored
}

// readMetadata reads metadata into its Go type, as the server does for every kind.
func (w *walker) readMetadata(v *document.Node) (stored *document.Node, _ *metav1.ObjectMeta, ok bool) {
	if v.Kind == document.Null {
		v = new(document.NewObject().As(v.Key))
	}
	blocking := w.blocking
	stored = w.visit(v, objectMetaSlot())
	if w.blocking != blocking {
		return stored, nil, false
	}
	// Most objects have only these four, which need no decoder.
	meta := &metav1.ObjectMeta{
		Name: stored.GetString("name"), Namespace: stored.GetString("namespace"),
		Labels: textMap(stored.Get("labels")), Annotations: textMap(stored.Get("annotations")),
	}
	rest := stored.Without("name", "namespace", "labels", "annotations")
	return stored, meta, len(rest.Children) == 0 || unmarshal(&rest, meta) == nil
}

func textMap(object *document.Node) map[string]string {
	if object == nil {
		return nil
	}
	out := make(map[string]string, len(object.Children))
	for i := range object.Children {
		out[object.Children[i].Key] = ""
		if member := &object.Children[i]; member.Kind == document.String {
			out[member.Key] = member.Text
		}
	}
	return out
}

func (k *Kind) validName() apivalidation.ValidateNameFunc {
	switch k.NameFormat {
	case "k8s-short-name":
		return apivalidation.NameIsDNSLabel
	case "k8s-path-segment-name":
		return isPathSegment
	default:
		return apivalidation.NameIsDNSSubdomain
	}
}

func isPathSegment(name string, prefix bool) []string {
	if prefix {
		return content.IsPathSegmentPrefix(name)
	}
	return content.IsPathSegmentName(name)
}

// embeddedIdentity checks the apiVersion, kind or metadata of an object inside another.
func (w *walker) embeddedIdentity(v *document.Node, parent *shape) *document.Node {
	declared := parent.byName[v.Key]
	if v.Kind == document.Null && declared != nil && !declared.Nullable {
		return w.member(v, parent, false)
	}
	w.enter(v.Key, fieldStep, v.Start())
	defer w.leave()
	switch {
	case v.Kind == document.Unknown:
		w.metUnknown = true
		return v
	case v.Key == "metadata":
		stored, meta, ok := w.readMetadata(v)
		if ok && w.mode == checking {
			meta.Name = cmp.Or(meta.Name, "unnamed")
			w.addFieldErrors(v, apivalidation.ValidateObjectMeta(meta, meta.Namespace != "", isPathSegment, nil))
		}
		v = stored
	case v.Kind != document.String:
		w.block(CodeWrongType, "must be a string, not %s", v.Kind)
		return v
	case w.mode == reading:
	case v.Key == "kind":
		if len(utilvalidation.IsDNS1035Label(strings.ToLower(v.Text))) > 0 {
			w.fail(CodeInvalidValue, "%s is not the name of a kind", w.show(v))
		}
	default:
		if _, err := schema.ParseGroupVersion(v.Text); err != nil || v.Text == "" {
			w.fail(CodeInvalidValue, "%s is not an API version", w.show(v))
		}
	}
	if declared != nil && w.mode == checking {
		w.findings = append(w.findings, w.try(v, declared)...)
	}
	return v
}
