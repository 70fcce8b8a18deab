package builtin

import (
	"context"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	crdvalidation "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kube-aggregator/pkg/apis/apiregistration"
	apiregistrationv1 "k8s.io/kube-aggregator/pkg/apis/apiregistration/v1"
	apiservicevalidation "k8s.io/kube-aggregator/pkg/apis/apiregistration/validation"
)

// Both of these kinds have validators that can be imported, which take the server's internal types.
func extensionRules() []rule { return []rule{on(definition), on(apiService)} }

func definition(r *report, authored *apiextensionsv1.CustomResourceDefinition) {
	crd := authored.DeepCopy()
	crd.Status, crd.Namespace, crd.Generation, crd.ManagedFields = apiextensionsv1.CustomResourceDefinitionStatus{}, "", 1, nil
	crd.Name, crd.OwnerReferences = r.name(), nil
	apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(crd)
	var internal apiextensions.CustomResourceDefinition
	if err := apiextensionsv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(crd, &internal, nil); err != nil {
		r.invalid("spec", "%v", err)
		return
	}
	// The internal type lifts what all versions share out of them.
	asAuthored := strings.NewReplacer(
		"spec.validation", "spec.versions[0].schema", "spec.subresources", "spec.versions[0].subresources",
		"spec.additionalPrinterColumns", "spec.versions[0].additionalPrinterColumns", "spec.selectableFields", "spec.versions[0].selectableFields",
		"spec.conversion.webhookClientConfig", "spec.conversion.webhook.clientConfig",
		"spec.conversion.conversionReviewVersions", "spec.conversion.webhook.conversionReviewVersions", ".JSONPath", ".jsonPath",
	)
	for _, err := range crdvalidation.ValidateCustomResourceDefinition(context.Background(), &internal) {
		// These two only repeat a fault in spec.versions.
		if err.Field != "spec.version" && err.Field != "status.storedVersions" {
			err.Field = asAuthored.Replace(err.Field)
			r.add(err)
		}
	}
}

func apiService(r *report, authored *apiregistrationv1.APIService) {
	service := authored.DeepCopy()
	service.Status, service.Namespace, service.Generation, service.ManagedFields = apiregistrationv1.APIServiceStatus{}, "", 1, nil
	service.Name, service.OwnerReferences = r.name(), nil
	apiregistrationv1.SetObjectDefaults_APIService(service)
	var internal apiregistration.APIService
	if err := apiregistrationv1.Convert_v1_APIService_To_apiregistration_APIService(service, &internal, nil); err != nil {
		r.add(field.InternalError(nil, err))
		return
	}
	r.add(apiservicevalidation.ValidateAPIService(context.Background(), &internal)...)
}
