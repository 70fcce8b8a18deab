package builtin

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// These list groups and kinds.
var (
	// anyFinalizer take a finalizer without a domain.
	anyFinalizer = []string{"admissionregistration.k8s.io", "apiextensions.k8s.io", "apiregistration.k8s.io", "coordination.k8s.io", "node.k8s.io", "policy", "Event"}
	// keepGeneration check an authored generation, which the others overwrite.
	keepGeneration = []string{
		"certificates.k8s.io", "coordination.k8s.io", "events.k8s.io", "node.k8s.io", "rbac.authorization.k8s.io", "storage.k8s.io", "storagemigration.k8s.io",
		"ConfigMap", "ControllerRevision", "Endpoints", "Event", "IPAddress", "LimitRange", "Namespace", "Node", "PersistentVolume", "PersistentVolumeClaim",
		"ResourceClaim", "ResourceClaimTemplate", "ResourceQuota", "Secret", "Service", "ServiceAccount", "ServiceCIDR",
	}
)

func objectMetadata(r *report, object metav1.Object) {
	gvk := object.(runtime.Object).GetObjectKind().GroupVersionKind()
	if len(object.GetFinalizers()) > 0 && !slices.Contains(anyFinalizer, cmp.Or(gvk.Group, gvk.Kind)) {
		for i, name := range object.GetFinalizers() {
			finalizer(r, item("metadata.finalizers", i), name)
		}
	}
	if object.GetGeneration() < 0 && (slices.Contains(keepGeneration, gvk.Group) || slices.Contains(keepGeneration, gvk.Kind)) {
		r.invalid("metadata.generation", "must not be negative")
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

// onlyLabelsAndAnnotations is templateMetadata for the templates that refuse every other field.
func onlyLabelsAndAnnotations(r *report, meta *metav1.ObjectMeta) {
	templateMetadata(r, meta)
	if !reflect.DeepEqual(*meta, metav1.ObjectMeta{Labels: meta.Labels, Annotations: meta.Annotations}) {
		r.forbidden("metadata", "this template takes only labels and annotations")
	}
}

// name returns the name of the object in hand, which the server may have generated.
func (r *report) name() string { return r.node.GetString("metadata", "name") }
