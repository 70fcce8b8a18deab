package builtin

import (
	"slices"
	"strings"

	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apiserver/pkg/cel/environment"
	dracel "k8s.io/dynamic-resource-allocation/cel"
)

func deviceRules() []rule {
	return []rule{
		on(deviceClass), on(deviceClaim), on(deviceToleration),
		on(func(r *report, _ *resourcev1.DeviceRequest) { r.exactlyOne("exactly", "firstAvailable") }),
		on(func(r *report, _ *resourcev1.DeviceConstraint) { r.atLeastOne("matchAttribute", "distinctAttribute") }),
		on(func(r *report, request *resourcev1.ExactDeviceRequest) { deviceCount(r, request.AllocationMode) }),
		on(func(r *report, request *resourcev1.DeviceSubRequest) { deviceCount(r, request.AllocationMode) }),
		on(func(r *report, spec *resourcev1.ResourceClaimTemplateSpec) {
			onlyLabelsAndAnnotations(r, &spec.ObjectMeta)
		}),
		on(deviceExpression), on(opaqueConfiguration),
	}
}

// deviceClass leaves generateName to the check of the name that it gives.
func deviceClass(r *report, _ *resourcev1.DeviceClass) { r.skip("metadata.generateName") }

func deviceClaim(r *report, claim *resourcev1.DeviceClaim) {
	var names []string
	for _, request := range claim.Requests {
		names = append(names, request.Name)
		for _, sub := range request.FirstAvailable {
			names = append(names, request.Name+"/"+sub.Name)
		}
	}
	known := func(at string, requests []string) {
		for i, name := range requests {
			if !slices.Contains(names, name) {
				r.invalid(item(at, i), "the claim has no request named %q", name)
			}
		}
	}
	for i, constraint := range claim.Constraints {
		known(item("constraints", i, "requests"), constraint.Requests)
	}
	for i, config := range claim.Config {
		known(item("config", i, "requests"), config.Requests)
	}
}

func deviceCount(r *report, mode resourcev1.DeviceAllocationMode) {
	if mode == resourcev1.DeviceAllocationModeAll {
		r.forbid("when allocationMode is All", "count")
	}
}

func deviceToleration(r *report, t *resourcev1.DeviceToleration) {
	if t.Operator == resourcev1.DeviceTolerationOpExists {
		r.forbid("when the operator is Exists", "value")
	}
}

func deviceExpression(r *report, selector *resourcev1.CELDeviceSelector) {
	compiler := dracel.GetCompiler(dracel.Features{EnableConsumableCapacity: true})
	if result := compiler.CompileCELExpression(selector.Expression, dracel.Options{EnvType: new(environment.NewExpressions)}); result.Error != nil {
		r.invalid("expression", "%s", compileProblem(result.Error))
	} else if result.MaxCost > resourcev1.CELSelectorExpressionMaxCost {
		r.forbidden("expression", "may cost more than the API server allows")
	}
}

func opaqueConfiguration(r *report, config *resourcev1.OpaqueDeviceConfiguration) {
	if raw := config.Parameters.Raw; !strings.HasPrefix(string(raw), "{") || len(raw) > resourcev1.OpaqueParametersMaxLength {
		r.invalid("parameters", "must be an object of at most %d bytes", resourcev1.OpaqueParametersMaxLength)
	}
}
