package builtin

import (
	"encoding/json"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	certificatesv1 "k8s.io/api/certificates/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// asStable returns an alpha or beta object in the type of its stable version,
// where that has the same fields, so that the rules are written once.
func asStable(object runtime.Object, stored *document.Node) any {
	gvk := object.GetObjectKind().GroupVersionKind()
	if gvk.Version == "v1" {
		return object
	}
	var stable any
	switch gvk.Kind {
	case "MutatingAdmissionPolicy":
		stable = new(admissionv1.MutatingAdmissionPolicy)
	case "MutatingAdmissionPolicyBinding":
		stable = new(admissionv1.MutatingAdmissionPolicyBinding)
	case "ClusterTrustBundle":
		stable = new(certificatesv1.ClusterTrustBundle)
	case "DeviceClass":
		stable = new(resourcev1.DeviceClass)
	case "ResourceClaim":
		stable = new(resourcev1.ResourceClaim)
	case "ResourceClaimTemplate":
		stable = new(resourcev1.ResourceClaimTemplate)
	}
	// A claim's requests had another shape in its first beta.
	if stable == nil || gvk.Version == "v1beta1" && gvk.Group == resourcev1.GroupName && gvk.Kind != "DeviceClass" {
		return object
	}
	_ = json.Unmarshal(stored.AppendJSON(nil), stable) // the same fields were read once already
	return stable
}
