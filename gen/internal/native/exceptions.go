package native

import "github.com/kindsmith/kindsmith/kinds"

// exception overrules what upstream's tags say of a field.
type exception struct {
	fact   fact
	reason string
}

func optional(row *kinds.Schema)  { row.Required = false }
func unchecked(row *kinds.Schema) { row.Unchecked = true }

const (
	neverValidated = "the server stores it without validating it"
	mayBeEmpty     = "the server accepts an empty value"
)

// exceptions holds the fields where the API server demands less than the tags say.
var exceptions = map[string]exception{
	"autoscaling.MetricIdentifier.selector":        {unchecked, neverValidated},
	"batch.PodFailurePolicy.rules":                 {optional, mayBeEmpty},
	"core.Event.involvedObject":                    {optional, mayBeEmpty},
	"core.HTTPHeader.value":                        {optional, mayBeEmpty},
	"core.Lifecycle.stopSignal":                    {unchecked, "it has no tag for its gate ContainerStopSignals, which is off"},
	"core.LimitRangeSpec.limits":                   {optional, mayBeEmpty},
	"core.NodeSpec.configSource":                   {unchecked, "the server drops it"},
	"core.ScaleIOPersistentVolumeSource.secretRef": {optional, neverValidated},
	"core.ScaleIOVolumeSource.secretRef":           {optional, neverValidated},
	"core.Sysctl.value":                            {optional, mayBeEmpty},
	"discovery.ForZone.name":                       {optional, mayBeEmpty},
	"meta.GroupResource.group":                     {optional, "the core group's name is empty"},
	"storage.CSINodeSpec.drivers":                  {optional, mayBeEmpty},
	"storage.TokenRequest.audience":                {optional, mayBeEmpty},
}

// kindException corrects what the tags say of a kind, or of a whole version.
type kindException struct {
	// name is an apiVersion, alone or with a kind.
	name      string
	notStored bool
	removedIn string
	reason    string
}

var kindExceptions = []kindException{
	{name: "v1 ComponentStatus", notStored: true, reason: "the server computes it on each read"},
	{name: "node.k8s.io/v1alpha1", removedIn: "1.24", reason: "it has no lifecycle tags, and that release stopped serving it"},
	{name: "rbac.authorization.k8s.io/v1alpha1", removedIn: "1.23", reason: "it has no lifecycle tags, and that release stopped serving it"},
	{name: "internal.apiserver.k8s.io/v1alpha1", reason: "it has no lifecycle tags, and is still served"},
	{name: "scheduling.k8s.io/v1alpha3", reason: "it has no lifecycle tags, and is still served"},
}

// nameFormats holds the kinds whose names are not DNS subdomains. Some of
// them have a narrower rule in kinds/builtin, which needs their other fields.
var nameFormats = map[string]string{
	"Namespace":        "k8s-short-name",
	"Service":          "k8s-short-name",
	"StatefulSet.apps": "k8s-short-name",

	"APIService.apiregistration.k8s.io":             "k8s-path-segment-name",
	"CertificateSigningRequest.certificates.k8s.io": "k8s-path-segment-name",
	"ClusterRole.rbac.authorization.k8s.io":         "k8s-path-segment-name",
	"ClusterRoleBinding.rbac.authorization.k8s.io":  "k8s-path-segment-name",
	"ClusterTrustBundle.certificates.k8s.io":        "k8s-path-segment-name",
	"Event":                                         "k8s-path-segment-name",
	"IPAddress.networking.k8s.io":                   "k8s-path-segment-name",
	"LeaseCandidate.coordination.k8s.io":            "k8s-path-segment-name",
	"PodDisruptionBudget.policy":                    "k8s-path-segment-name",
	"Role.rbac.authorization.k8s.io":                "k8s-path-segment-name",
	"RoleBinding.rbac.authorization.k8s.io":         "k8s-path-segment-name",
}

// The feature gates that fields name, by their defaults in the pinned release.
// No module that can be imported holds those.
var (
	gatesOn = []string{
		"CRDObservedGenerationTracking", "CRDValidationRatcheting", "CSIServiceAccountTokenSecrets", "CSIStorageCapacity",
		"ClusterTrustBundleProjection", "ContainerRestartRules", "CustomResourceFieldSelectors",
		"DRAAdminAccess", "DRAConsumableCapacity", "DRADeviceBindingConditions", "DRADeviceTaints", "DRAExtendedResource",
		"DRAPartitionableDevices", "DRAPrioritizedList", "DRAResourceClaimDeviceStatus", "DynamicResourceAllocation",
		"EnvFiles", "HPAConfigurableTolerance", "HostnameOverride", "InPlacePodLevelResourcesVerticalScaling",
		"InPlacePodVerticalScaling", "KubeletInUserNamespace", "MaxUnavailableStatefulSet", "MutableCSINodeAllocatableCount",
		"NodeDeclaredFeatures", "PodCertificateProjection", "PodLevelResources", "ResourceHealthStatus",
		"ResourceHealthStatusMessage", "SELinuxChangePolicy", "SELinuxMountReadWriteOncePod", "SupplementalGroupsPolicy",
		"VolumeAttributesClass", "VolumeLimitScaling",
	}
	gatesOff = []string{
		"AtomicWriteVolumeUserFields", "CSIVolumeHealth", "CompositePodGroup", "ContainerStopSignals", "CoordinatedLeaderElection",
		"CrossNamespaceVolumeDataSource", "DRADerivedAttributes", "DRADeviceCompatibilityGroups", "DRAListTypeAttributes",
		"DRANodeAllocatableResources", "DRAOptionalNodeOperations", "DRAPartitionableDevicesType", "DRAWorkloadResourceClaims",
		"EmptyDirVolumeMode", "EvictionRequestAPI", "GRPCContainerProbeTLS", "GenericWorkload", "H2CContainerProbe",
		"ImageVolumeWithDigest", "InPlacePodVerticalScalingSchedulerPreemption", "PodGroupPreemptionPolicy",
		"TopologyAwareWorkloadScheduling", "VolumeBindMountOptions", "WorkloadWithJob",
	}
)
