package api

import (
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Certificate is a cert-manager Certificate, named after its Secret.
// +kindsmith:trait=certificate
type Certificate struct {
	SecretName Name       `json:"secretName"`
	DNSNames   []string   `json:"dnsNames"`
	IssuerRef  *IssuerRef `json:"issuerRef"`
	// +default="2160h"
	Duration string `json:"duration,omitempty"`
	// +default="360h"
	RenewBefore string `json:"renewBefore,omitempty"`
	PrivateKey  *Raw   `json:"privateKey,omitempty"`
}

// IssuerRef names who signs a certificate.
type IssuerRef struct {
	Name string `json:"name"`
	// +default="ClusterIssuer"
	Kind  string `json:"kind,omitempty"`
	Group string `json:"group,omitempty"`
}

// ExternalSecret is an ExternalSecret, whose Secret the pods may be given.
// +kindsmith:trait=external-secret
type ExternalSecret struct {
	SecretName Name          `json:"secretName"`
	Data       []SecretEntry `json:"data,omitempty"`
	DataFrom   []Raw         `json:"dataFrom,omitempty"`
	// RemoteRef gives the Secret one key, which is its own name.
	RemoteRef      *Raw      `json:"remoteRef,omitempty"`
	SecretStoreRef *StoreRef `json:"secretStoreRef"`
	// +default="1h"
	RefreshInterval  string         `json:"refreshInterval,omitempty"`
	Target           map[string]Raw `json:"target,omitempty"`
	TargetSecretName *Name          `json:"targetSecretName,omitempty"`
	EnvFrom          bool           `json:"envFrom,omitempty"`
	MountPath        string         `json:"mountPath,omitempty"`
}

// SecretEntry is one key. Its remoteRef defaults to that property of the key NAMESPACE/SECRETNAME.
type SecretEntry struct {
	SecretKey string         `json:"secretKey"`
	RemoteRef map[string]Raw `json:"remoteRef,omitempty"`
}

// StoreRef names a secret store.
type StoreRef struct {
	Name string `json:"name"`
	// +default="ClusterSecretStore"
	Kind string `json:"kind,omitempty"`
}

// ConfigMap is a ConfigMap, which the pods may mount.
// +kindsmith:trait=configmap
type ConfigMap struct {
	Name       Name              `json:"name"`
	Data       map[string]string `json:"data,omitempty"`
	BinaryData map[string][]byte `json:"binaryData,omitempty"`
	Immutable  *bool             `json:"immutable,omitempty"`
	MountPath  string            `json:"mountPath,omitempty"`
}

// Secret is a Secret. Every entry is written under data: in base64, and not encrypted.
// +kindsmith:trait=secret
type Secret struct {
	Name       Name              `json:"name"`
	StringData map[string]string `json:"stringData,omitempty"`
	Data       map[string][]byte `json:"data,omitempty"`
	Type       string            `json:"type,omitempty"`
	Immutable  *bool             `json:"immutable,omitempty"`
}

// PVC is a PersistentVolumeClaim.
// +kindsmith:trait=pvc
type PVC struct {
	Name Name `json:"name"`
	// Size defaults to the environment policy's.
	Size             *resource.Quantity `json:"size,omitempty"`
	StorageClassName *string            `json:"storageClassName,omitempty"`
	// +default=["ReadWriteOnce"]
	AccessModes               []corev1.PersistentVolumeAccessMode `json:"accessModes,omitempty"`
	VolumeMode                *corev1.PersistentVolumeMode        `json:"volumeMode,omitempty"`
	Selector                  *metav1.LabelSelector               `json:"selector,omitempty"`
	DataSourceRef             *corev1.TypedObjectReference        `json:"dataSourceRef,omitempty"`
	VolumeName                string                              `json:"volumeName,omitempty"`
	VolumeAttributesClassName *string                             `json:"volumeAttributesClassName,omitempty"`
}

// Scaler is a HorizontalPodAutoscaler, and perhaps a PodDisruptionBudget.
// +kindsmith:trait=scaler
type Scaler struct {
	// MinReplicas and MaxReplicas default to the environment policy's.
	MinReplicas *int32 `json:"minReplicas,omitempty"`
	MaxReplicas *int32 `json:"maxReplicas,omitempty"`
	// +default=80
	CPUUtilization    *int32 `json:"cpuUtilization,omitempty"`
	MemoryUtilization *int32 `json:"memoryUtilization,omitempty"`
	EnablePDB         bool   `json:"enablePDB,omitempty"`
	HPAName           *Name  `json:"hpaName,omitempty"`
	PDBName           *Name  `json:"pdbName,omitempty"`
}

// RBAC grants rules to the component's ServiceAccount.
// +kindsmith:trait=rbac
type RBAC struct {
	Rules       []Grant `json:"rules"`
	ClusterWide bool    `json:"clusterWide,omitempty"`
	Name        *Name   `json:"name,omitempty"`
}

// Grant is a [rbacv1.PolicyRule] about resources, by default of the core group.
type Grant struct {
	// +default=[""]
	APIGroups     []string `json:"apiGroups,omitempty"`
	Resources     []string `json:"resources"`
	Verbs         []string `json:"verbs"`
	ResourceNames []string `json:"resourceNames,omitempty"`
}

// Rule returns the grant as a role has it.
func (g Grant) Rule() rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: g.APIGroups, Resources: g.Resources, Verbs: g.Verbs, ResourceNames: g.ResourceNames}
}

// NetworkPolicy isolates the component's pods in each direction whose key is there.
// +kindsmith:trait=networkpolicy
type NetworkPolicy struct {
	Name    *Name                                   `json:"name,omitempty"`
	Ingress []networkingv1.NetworkPolicyIngressRule `json:"ingress,omitzero"`
	Egress  []networkingv1.NetworkPolicyEgressRule  `json:"egress,omitzero"`
}

// CiliumNetworkPolicy is one rule of Cilium's, by default for the component's pods.
// +kindsmith:trait=cilium-networkpolicy
type CiliumNetworkPolicy struct {
	Name             Name  `json:"name"`
	EndpointSelector *Raw  `json:"endpointSelector,omitempty"`
	Ingress          []Raw `json:"ingress,omitempty"`
	Egress           []Raw `json:"egress,omitempty"`
}

// VolSync backs a claim up with restic.
// +kindsmith:trait=volsync
type VolSync struct {
	SourcePVC Name   `json:"sourcePVC"`
	Schedule  string `json:"schedule"`
	Name      *Name  `json:"name,omitempty"`
	// Repository is the Secret of restic's settings, by default COMPONENT-volsync-secret.
	Repository *Name `json:"repository,omitempty"`
	// +default="Snapshot"
	CopyMethod string `json:"copyMethod,omitempty"`
	// +default=14
	PruneIntervalDays *Count `json:"pruneIntervalDays,omitempty"`
	// +default={}
	Retain                  *Retention `json:"retain,omitempty"`
	StorageClassName        string     `json:"storageClassName,omitempty"`
	VolumeSnapshotClassName string     `json:"volumeSnapshotClassName,omitempty"`
}

// Retention is how many backups are kept.
type Retention struct {
	Hourly *Count `json:"hourly,omitempty"`
	// +default=7
	Daily *Count `json:"daily,omitempty"`
	// +default=4
	Weekly *Count `json:"weekly,omitempty"`
	// +default=3
	Monthly *Count `json:"monthly,omitempty"`
	Yearly  *Count `json:"yearly,omitempty"`
}

// Level is one of the Pod Security Standards.
// +enum
type Level string

// The values of [Level].
const (
	Restricted Level = "restricted"
	Baseline   Level = "baseline"
	Privileged Level = "privileged"
)

// SecurityContext sets that of the component's pods and containers.
// +kindsmith:trait=security-context
type SecurityContext struct {
	PSALevel                 Level  `json:"psaLevel"`
	RunAsUser                *int64 `json:"runAsUser,omitempty"`
	RunAsGroup               *int64 `json:"runAsGroup,omitempty"`
	RunAsNonRoot             *bool  `json:"runAsNonRoot,omitempty"`
	FSGroup                  *int64 `json:"fsGroup,omitempty"`
	ReadOnlyRootFilesystem   *bool  `json:"readOnlyRootFilesystem,omitempty"`
	AllowPrivilegeEscalation *bool  `json:"allowPrivilegeEscalation,omitempty"`
}

// PruneProtection asks delivery to keep the component's objects when they leave the application.
// +kindsmith:trait=prune-protection
type PruneProtection struct{}

// ForceReplace asks delivery to replace an object whose immutable field changed.
// +kindsmith:trait=force-replace
type ForceReplace struct{}
