package api

// OCI is an artifact of manifests that Flux applies.
// +kindsmith:component=oci
type OCI struct {
	Source OCISource `json:"source"`
	// Version is a tag, a digest or a range of versions.
	Version string `json:"version"`
	// +default="./"
	Path string `json:"path,omitempty"`
	// +default=true
	Prune *bool `json:"prune,omitempty"`
	// +default="60m"
	Interval          string `json:"interval,omitempty"`
	TargetNamespace   Label  `json:"targetNamespace,omitempty"`
	KustomizationName *Name  `json:"kustomizationName,omitempty"`
}

// OCISource is where the artifact is.
type OCISource struct {
	URL string `json:"url"`
	// Name makes the source the application's, and ObjectName names one that the component keeps to itself.
	Name       *Name `json:"name,omitempty"`
	ObjectName *Name `json:"objectName,omitempty"`
}

// Scope says whether a kind's objects live in a namespace.
// +enum
type Scope string

// The values of [Scope].
const (
	Cluster    Scope = "Cluster"
	Namespaced Scope = "Namespaced"
)

// ScopeOverride states the scope of a kind whose CRD the build does not have.
type ScopeOverride struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Scope      Scope  `json:"scope"`
}

// Manifests are objects as they are written, inline or at an address.
// +kindsmith:component=manifests
type Manifests struct {
	// +k8s:unionMember
	Inline string `json:"inline,omitempty"`
	// +k8s:unionMember
	URL            string          `json:"url,omitempty"`
	ScopeOverrides []ScopeOverride `json:"scopeOverrides,omitempty"`
}

// CRDs are [Manifests] that hold only CustomResourceDefinitions.
// +kindsmith:component=crd
type CRDs struct {
	// +k8s:unionMember
	Inline string `json:"inline,omitempty"`
	// +k8s:unionMember
	URL            string          `json:"url,omitempty"`
	ScopeOverrides []ScopeOverride `json:"scopeOverrides,omitempty"`
}

// Passthrough is one object as it is written.
// +kindsmith:component=passthrough
type Passthrough struct {
	Object        *Raw  `json:"object"`
	ClusterScoped *bool `json:"clusterScoped,omitempty"`
}

// SourceKind is a kind of Flux source that can hold a chart.
// +enum
type SourceKind string

// The values of [SourceKind].
const (
	HelmRepository   SourceKind = "HelmRepository"
	OCIRepository    SourceKind = "OCIRepository"
	GitRepository    SourceKind = "GitRepository"
	Bucket           SourceKind = "Bucket"
	HelmChart        SourceKind = "HelmChart"
	ExternalArtifact SourceKind = "ExternalArtifact"
)

// ChartSource is an address, a path from the application's file, or a Flux source that exists.
type ChartSource struct {
	URL  string     `json:"url,omitempty"`
	Path string     `json:"path,omitempty"`
	Kind SourceKind `json:"kind,omitempty"`
	// Name, beside a URL, names the source that is made.
	Name      *Name `json:"name,omitempty"`
	Namespace Label `json:"namespace,omitempty"`
}

// HelmTemplate is a chart that is rendered in the build.
// +kindsmith:component=helmtemplate
type HelmTemplate struct {
	Chart   string `json:"chart,omitempty"`
	Version string `json:"version,omitempty"`
	// +optional
	Source ChartSource    `json:"source,omitzero"`
	Values map[string]Raw `json:"values,omitempty"`
	// SecretValues are in no error, no HelmRelease and no ConfigMap.
	SecretValues    map[string]Raw `json:"secretValues,omitempty"`
	ReleaseName     *Name          `json:"releaseName,omitempty"`
	TargetNamespace Label          `json:"targetNamespace,omitempty"`

	ScopeOverrides          []ScopeOverride `json:"scopeOverrides,omitempty"`
	HookGroupNamePrefix     *Name           `json:"hookGroupNamePrefix,omitempty"`
	LayoutKustomizationName *Name           `json:"layoutKustomizationName,omitempty"`
}

// Delivery says who renders a chart.
// +enum
type Delivery string

// The values of [Delivery].
const (
	Flux     Delivery = "flux"
	Template Delivery = "template"
)

// ValuesMode says where a HelmRelease's values are.
// +enum
type ValuesMode string

// The values of [ValuesMode].
const (
	Inline      ValuesMode = "inline"
	InConfigMap ValuesMode = "configMap"
)

// Helm is a chart that Flux installs, or that the build renders.
// +kindsmith:component=helm
type Helm struct {
	HelmTemplate `json:",inline"`
	// +default="flux"
	Delivery Delivery `json:"delivery,omitempty"`
	// +default="inline"
	ValuesMode ValuesMode `json:"valuesMode,omitempty"`
	ValuesFrom []Raw      `json:"valuesFrom,omitempty"`
	// +default="60m"
	Interval       string `json:"interval,omitempty"`
	Install        *Raw   `json:"install,omitempty"`
	Upgrade        *Raw   `json:"upgrade,omitempty"`
	DriftDetection *Raw   `json:"driftDetection,omitempty"`

	HelmReleaseName     *Name `json:"helmReleaseName,omitempty"`
	ValuesConfigMapName *Name `json:"valuesConfigMapName,omitempty"`
	ValuesSecretName    *Name `json:"valuesSecretName,omitempty"`
}
