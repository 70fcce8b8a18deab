package builtin

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// anyFinalizer are the groups and kinds that take a finalizer without a domain.
var anyFinalizer = []string{
	"admissionregistration.k8s.io", "apiextensions.k8s.io", "apiregistration.k8s.io", "coordination.k8s.io",
	"events.k8s.io", "node.k8s.io", "policy", "Event", "IngressClass",
}

func finalizers(r *report, object metav1.Object) {
	gvk := object.(runtime.Object).GetObjectKind().GroupVersionKind()
	if len(object.GetFinalizers()) > 0 && !slices.Contains(anyFinalizer, gvk.Group) && !slices.Contains(anyFinalizer, gvk.Kind) {
		for i, name := range object.GetFinalizers() {
			finalizer(r, item("metadata.finalizers", i), name)
		}
	}
}

func finalizer(r *report, path, name string) {
	standard := []string{string(corev1.FinalizerKubernetes), metav1.FinalizerOrphanDependents, metav1.FinalizerDeleteDependents}
	if !strings.Contains(name, "/") && !slices.Contains(standard, name) {
		r.invalid(path, "%q must have a domain, as in example.com/%[1]s", name)
	}
}

// templateMetadata checks the metadata of a template, of which only the labels and annotations are handed on.
func templateMetadata(r *report, meta *metav1.ObjectMeta) {
	at := field.NewPath("metadata")
	r.add(metavalidation.ValidateLabels(meta.Labels, at.Child("labels"))...)
	r.add(apivalidation.ValidateAnnotations(meta.Annotations, at.Child("annotations"))...)
}

// nameLength returns the length of an object's name, which may be yet to be generated.
func nameLength(meta *metav1.ObjectMeta) int {
	const longestBase, suffix = 58, 5
	if meta.Name == "" {
		return min(len(meta.GenerateName), longestBase) + suffix
	}
	return len(meta.Name)
}
