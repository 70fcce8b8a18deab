package api

import (
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Port is a TCP port.
// +k8s:minimum=1
// +k8s:maximum=65535
type Port int32

// Count is a number of things.
// +k8s:minimum=0
type Count int32

// Workload is the container and the pod of the five workload types.
type Workload struct {
	Image           string                      `json:"image"`
	Command         []string                    `json:"command,omitempty"`
	Args            []string                    `json:"args,omitempty"`
	WorkingDir      string                      `json:"workingDir,omitempty"`
	Env             []corev1.EnvVar             `json:"env,omitempty"`
	EnvFrom         []corev1.EnvFromSource      `json:"envFrom,omitempty"`
	Resources       corev1.ResourceRequirements `json:"resources,omitzero"`
	Lifecycle       *corev1.Lifecycle           `json:"lifecycle,omitempty"`
	SecurityContext *corev1.SecurityContext     `json:"securityContext,omitempty"`
	Probes          Probes                      `json:"probes,omitzero"`

	ImagePullPolicy          corev1.PullPolicy               `json:"imagePullPolicy,omitempty"`
	TerminationMessagePath   string                          `json:"terminationMessagePath,omitempty"`
	TerminationMessagePolicy corev1.TerminationMessagePolicy `json:"terminationMessagePolicy,omitempty"`
	Stdin                    bool                            `json:"stdin,omitempty"`
	StdinOnce                bool                            `json:"stdinOnce,omitempty"`
	TTY                      bool                            `json:"tty,omitempty"`
	ResizePolicy             []corev1.ContainerResizePolicy  `json:"resizePolicy,omitempty"`

	InitContainers []corev1.Container `json:"initContainers,omitempty"`
	Volumes        []Volume           `json:"volumes,omitempty"`
	Affinity       *Affinity          `json:"affinity,omitempty"`
	// ServiceAccountName names an account that exists, and then none is made.
	ServiceAccountName       *Name `json:"serviceAccountName,omitempty"`
	ServiceAccountObjectName *Name `json:"serviceAccountObjectName,omitempty"`

	AutomountServiceAccountToken  *bool                             `json:"automountServiceAccountToken,omitempty"`
	PodSecurityContext            *corev1.PodSecurityContext        `json:"podSecurityContext,omitempty"`
	ImagePullSecrets              []corev1.LocalObjectReference     `json:"imagePullSecrets,omitempty"`
	NodeSelector                  map[string]string                 `json:"nodeSelector,omitempty"`
	Tolerations                   []corev1.Toleration               `json:"tolerations,omitempty"`
	TopologySpreadConstraints     []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`
	PriorityClassName             string                            `json:"priorityClassName,omitempty"`
	RuntimeClassName              *string                           `json:"runtimeClassName,omitempty"`
	TerminationGracePeriodSeconds *int64                            `json:"terminationGracePeriodSeconds,omitempty"`
	HostNetwork                   bool                              `json:"hostNetwork,omitempty"`
	HostPID                       bool                              `json:"hostPID,omitempty"`
	HostIPC                       bool                              `json:"hostIPC,omitempty"`
	HostAliases                   []corev1.HostAlias                `json:"hostAliases,omitempty"`
	DNSPolicy                     corev1.DNSPolicy                  `json:"dnsPolicy,omitempty"`
	DNSConfig                     *corev1.PodDNSConfig              `json:"dnsConfig,omitempty"`
}

// Probes are the main container's.
type Probes struct {
	Liveness  *corev1.Probe `json:"liveness,omitempty"`
	Readiness *corev1.Probe `json:"readiness,omitempty"`
	Startup   *corev1.Probe `json:"startup,omitempty"`
}

// VolumeType is a sort of volume.
// +enum
type VolumeType string

// The values of [VolumeType].
const (
	HostPathVolume  VolumeType = "hostPath"
	EmptyDirVolume  VolumeType = "emptyDir"
	ConfigMapVolume VolumeType = "configMap"
	SecretVolume    VolumeType = "secret"
	ClaimVolume     VolumeType = "pvc"
)

// Volume is mounted in the main container. Its type decides which of the other keys it takes.
type Volume struct {
	Name      Label  `json:"name"`
	MountPath string `json:"mountPath"`
	SubPath   string `json:"subPath,omitempty"`
	ReadOnly  bool   `json:"readOnly,omitempty"`
	// +default="emptyDir"
	Type VolumeType `json:"type,omitempty"`

	Path            string             `json:"path,omitempty"`
	SizeLimit       *resource.Quantity `json:"sizeLimit,omitempty"`
	ConfigMapName   string             `json:"configMapName,omitempty"`
	SecretName      string             `json:"secretName,omitempty"`
	ClaimName       string             `json:"claimName,omitempty"`
	ClaimObjectName *Name              `json:"claimObjectName,omitempty"`
	Claim           `json:",inline"`
}

// Claim asks for storage.
type Claim struct {
	Size         *resource.Quantity                  `json:"size,omitempty"`
	StorageClass *string                             `json:"storageClass,omitempty"`
	AccessModes  []corev1.PersistentVolumeAccessMode `json:"accessModes,omitempty"`
}

// Strength says whether the scheduler must honour a wish.
// +enum
type Strength string

// The values of [Strength].
const (
	Preferred Strength = "preferred"
	Required  Strength = "required"
)

// Spread keeps a component's pods apart, and on some nodes.
type Spread struct {
	EnablePodAntiAffinity *bool `json:"enablePodAntiAffinity,omitempty"`
	// +default="preferred"
	PodAntiAffinityType Strength          `json:"podAntiAffinityType,omitempty"`
	TopologyKey         string            `json:"topologyKey,omitempty"`
	NodeSelector        map[string]string `json:"nodeSelector,omitempty"`
}

// Affinity is a [Spread], Kubernetes' own fields, or both.
type Affinity struct {
	Spread          `json:",inline"`
	corev1.Affinity `json:",inline"`
}

// Worker is a Deployment and its ServiceAccount.
// +kindsmith:component=worker
type Worker struct {
	Workload `json:",inline"`
	// Replicas defaults to the environment policy's, or else to 1.
	Replicas *Count             `json:"replicas,omitempty"`
	Sidecars []corev1.Container `json:"sidecars,omitempty"`
	// +default=true
	TopologySpread       *bool                     `json:"topologySpread,omitempty"`
	Strategy             appsv1.DeploymentStrategy `json:"strategy,omitzero"`
	MinReadySeconds      int32                     `json:"minReadySeconds,omitempty"`
	RevisionHistoryLimit *int32                    `json:"revisionHistoryLimit,omitempty"`
	DeploymentObjectName *Name                     `json:"deploymentObjectName,omitempty"`
}

// Webservice is a [Worker] with a Service.
// +kindsmith:component=webservice
type Webservice struct {
	Worker `json:",inline"`
	// +default=80
	Port              *Port  `json:"port,omitempty"`
	ServiceObjectName *Label `json:"serviceObjectName,omitempty"`
}

// CronJob is a CronJob and its ServiceAccount.
// +kindsmith:component=cronjob
type CronJob struct {
	Workload `json:",inline"`
	Schedule string `json:"schedule"`
	// +default="OnFailure"
	RestartPolicy corev1.RestartPolicy `json:"restartPolicy,omitempty"`
	// +default=3
	SuccessfulJobsHistoryLimit *int32 `json:"successfulJobsHistoryLimit,omitempty"`
	// +default=1
	FailedJobsHistoryLimit  *int32                    `json:"failedJobsHistoryLimit,omitempty"`
	ConcurrencyPolicy       batchv1.ConcurrencyPolicy `json:"concurrencyPolicy,omitempty"`
	Suspend                 *bool                     `json:"suspend,omitempty"`
	TimeZone                *string                   `json:"timeZone,omitempty"`
	StartingDeadlineSeconds *int64                    `json:"startingDeadlineSeconds,omitempty"`
	BackoffLimit            *int32                    `json:"backoffLimit,omitempty"`
	Completions             *int32                    `json:"completions,omitempty"`
	Parallelism             *int32                    `json:"parallelism,omitempty"`
	ActiveDeadlineSeconds   *int64                    `json:"activeDeadlineSeconds,omitempty"`
	TTLSecondsAfterFinished *int32                    `json:"ttlSecondsAfterFinished,omitempty"`
}

// DaemonSet is a DaemonSet, its ServiceAccount and, with a port, a Service.
// +kindsmith:component=daemonset
type DaemonSet struct {
	Workload       `json:",inline"`
	Port           *Port                          `json:"port,omitempty"`
	Sidecars       []corev1.Container             `json:"sidecars,omitempty"`
	UpdateStrategy appsv1.DaemonSetUpdateStrategy `json:"updateStrategy,omitzero"`
}

// StatefulSet is a StatefulSet, its headless Service and its ServiceAccount.
// +kindsmith:component=statefulset
type StatefulSet struct {
	Workload `json:",inline"`
	Port     *Port `json:"port,omitempty"`
	// Replicas defaults to the environment policy's, or else to 1.
	Replicas             *Count                           `json:"replicas,omitempty"`
	ServiceName          *Label                           `json:"serviceName,omitempty"`
	Sidecars             []corev1.Container               `json:"sidecars,omitempty"`
	VolumeClaimTemplates []ClaimTemplate                  `json:"volumeClaimTemplates,omitempty"`
	PodManagementPolicy  appsv1.PodManagementPolicyType   `json:"podManagementPolicy,omitempty"`
	UpdateStrategy       appsv1.StatefulSetUpdateStrategy `json:"updateStrategy,omitzero"`
}

// ClaimTemplate gives each pod of a StatefulSet a volume of its own.
type ClaimTemplate struct {
	Name      Label  `json:"name"`
	MountPath string `json:"mountPath"`
	Claim     `json:",inline"`
}
