// Package api is the model of a cluster: the Go types of the Cluster document.
// The generator derives its schema from these types and their tags.
package api

import appapi "github.com/kindsmith/kindsmith/tools/app/api"

// Version is the apiVersion of the document.
const Version = "kindsmith/v1alpha1"

// Cluster is the document that is laid out. Its paths start at its own folder.
// +kindsmith:document=Cluster
type Cluster struct {
	appapi.Header `json:",inline"`
	Spec          ClusterSpec `json:"spec"`
}

// ClusterSpec is a tree of nodes, and how to deliver it.
type ClusterSpec struct {
	Root Node `json:"root"`
	// +default={}
	Rules *Rules `json:"rules,omitempty"`
	// Namespace is that of the engine's objects: by default flux-system, or argocd.
	Namespace appapi.Label `json:"namespace,omitempty"`
	// SourceRef, Interval and Prune hold wherever a bundle or a layout states none.
	SourceRef *SourceRef `json:"sourceRef,omitempty"`
	// +default="60m"
	Interval  string     `json:"interval,omitempty"`
	Prune     bool       `json:"prune,omitempty"`
	Bootstrap *Bootstrap `json:"bootstrap,omitempty"`
	// ArgoCD, if set, delivers the tree in place of Flux.
	ArgoCD *ArgoCD `json:"argocd,omitempty"`
	// Profiles, Policy and FluxNamespace are those of the applications' build.
	Profiles      []string     `json:"profiles,omitempty"`
	Policy        string       `json:"policy,omitempty"`
	FluxNamespace appapi.Label `json:"fluxNamespace,omitempty"`
}

// Grouping says whether each of a sort of thing has a directory.
// +enum
type Grouping string

// The values of [Grouping].
const (
	ByName Grouping = "byName"
	Flat   Grouping = "flat"
)

// Placement says where Flux's Kustomizations are, and which directories have one.
// +enum
type Placement string

// The values of [Placement].
const (
	Separate  Placement = "separate"
	PerBundle Placement = "perBundle"
	PerLayout Placement = "perLayout"
)

// FileNaming says what an object's file is named after.
// +enum
type FileNaming string

// The values of [FileNaming].
const (
	NamespaceKindName FileNaming = "namespaceKindName"
	KindName          FileNaming = "kindName"
)

// Rules turn the model into directories.
type Rules struct {
	// ClusterName is the top directory, and may be "." or a path.
	ClusterName string `json:"clusterName,omitempty"`
	// +default="byName"
	NodeGrouping Grouping `json:"nodeGrouping,omitempty"`
	// +default="flat"
	BundleGrouping Grouping `json:"bundleGrouping,omitempty"`
	// +default="flat"
	ApplicationGrouping Grouping `json:"applicationGrouping,omitempty"`
	// +default="namespaceKindName"
	FileNaming FileNaming `json:"fileNaming,omitempty"`
	// +default="separate"
	Placement         Placement `json:"placement,omitempty"`
	FlattenSingleTier bool      `json:"flattenSingleTier,omitempty"`
}

// Settings are those of one Kustomization.
type Settings struct {
	Interval      string            `json:"interval,omitempty"`
	Timeout       string            `json:"timeout,omitempty"`
	RetryInterval string            `json:"retryInterval,omitempty"`
	Wait          *bool             `json:"wait,omitempty"`
	Prune         *bool             `json:"prune,omitempty"`
	Force         *bool             `json:"force,omitempty"`
	Suspend       *bool             `json:"suspend,omitempty"`
	Labels        map[string]string `json:"labels,omitempty"`
	Annotations   map[string]string `json:"annotations,omitempty"`
}

// Unit names, orders and sets the Kustomization of a directory.
type Unit struct {
	Settings          `json:",inline"`
	KustomizationName appapi.Name `json:"kustomizationName,omitempty"`
	// DependsOn names others of its own sort: bundles by name, nodes by their path from the root, layouts by name.
	DependsOn []string `json:"dependsOn,omitempty"`
	// NamedDependsOn names Kustomizations, which need not be in the tree.
	NamedDependsOn []appapi.Name `json:"namedDependsOn,omitempty"`
}

// Node is a group of bundles. Only the root may have no name.
type Node struct {
	Unit     `json:",inline"`
	Name     string  `json:"name,omitempty"`
	Bundle   *Bundle `json:"bundle,omitempty"`
	Children []Node  `json:"children,omitempty"`
}

// Bundle is what one Kustomization applies. With children it is an umbrella, which is ready when they are.
type Bundle struct {
	Unit         `json:",inline"`
	Name         appapi.Name   `json:"name"`
	DirName      string        `json:"dirName,omitempty"`
	SourceRef    *SourceRef    `json:"sourceRef,omitempty"`
	HealthChecks []HealthCheck `json:"healthChecks,omitempty"`
	// PostBuild, Decryption and Patches are as in a Kustomization.
	PostBuild    *appapi.Raw   `json:"postBuild,omitempty"`
	Decryption   *appapi.Raw   `json:"decryption,omitempty"`
	Patches      []Patch       `json:"patches,omitempty"`
	Applications []Application `json:"applications,omitempty"`
	Children     []Bundle      `json:"children,omitempty"`
}

// HealthCheck is an object that must be ready.
type HealthCheck struct {
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	Namespace  string `json:"namespace,omitempty"`
}

// Patch is a strategic merge or a JSON patch.
type Patch struct {
	Patch  string  `json:"patch"`
	Target *Target `json:"target,omitempty"`
}

// Target selects the objects of a patch, as kustomize does.
type Target struct {
	Group              string `json:"group,omitempty"`
	Version            string `json:"version,omitempty"`
	Kind               string `json:"kind,omitempty"`
	Name               string `json:"name,omitempty"`
	Namespace          string `json:"namespace,omitempty"`
	LabelSelector      string `json:"labelSelector,omitempty"`
	AnnotationSelector string `json:"annotationSelector,omitempty"`
}

// Application is a file for build, or a layout of its own.
type Application struct {
	Layout `json:",inline"`
	// Build is a file of applications. Their ordered groups become children of the bundle.
	Build           string `json:"build,omitempty"`
	PruneProtection bool   `json:"pruneProtection,omitempty"`
	ForceReplace    bool   `json:"forceReplace,omitempty"`
}

// Layout is objects and files. One with more than objects always has a directory.
type Layout struct {
	Unit `json:",inline"`
	Name string `json:"name,omitempty"`
	// Manifests are files of objects, and Objects are written here.
	Manifests  []string     `json:"manifests,omitempty"`
	Objects    []appapi.Raw `json:"objects,omitempty"`
	FileNaming FileNaming   `json:"fileNaming,omitempty"`
	ExtraFiles []ExtraFile  `json:"extraFiles,omitempty"`
	ConfigMaps []ConfigMap  `json:"configMaps,omitempty"`
	Layouts    []Layout     `json:"layouts,omitempty"`
}

// ExtraFile is written into a layout's directory, and is no resource.
type ExtraFile struct {
	Name string `json:"name"`
	// From is a file to copy, in place of Content.
	From    string `json:"from,omitempty"`
	Content string `json:"content,omitempty"`
}

// ConfigMap is one that kustomize generates from a layout's extra files.
type ConfigMap struct {
	Name      appapi.Name  `json:"name"`
	Namespace appapi.Label `json:"namespace"`
	Files     []string     `json:"files"`
}

// RepositoryKind is a kind of source that holds the tree.
// +enum
type RepositoryKind string

// The values of [RepositoryKind].
const (
	Git RepositoryKind = "GitRepository"
	OCI RepositoryKind = "OCIRepository"
)

// Repository is where the tree is published.
type Repository struct {
	// +default="GitRepository"
	Kind RepositoryKind `json:"kind,omitempty"`
	URL  string         `json:"url,omitempty"`
	// Ref is a branch, by default main, or an artifact's tag, by default latest.
	Ref        string `json:"ref,omitempty"`
	SecretName string `json:"secretName,omitempty"`
}

// SourceRef names a source. With a URL the tree has that source too.
type SourceRef struct {
	Repository `json:",inline"`
	Name       appapi.Name  `json:"name"`
	Namespace  appapi.Label `json:"namespace,omitempty"`
}

// Mode is a way to install Flux.
// +enum
type Mode string

// The values of [Mode].
const (
	Operator Mode = "flux-operator"
	Toolkit  Mode = "gotk"
)

// Bootstrap installs Flux, and points it at the top of the tree.
type Bootstrap struct {
	Repository `json:",inline"`
	// +default="flux-operator"
	Mode Mode `json:"mode,omitempty"`
	// Install is the file of the operator's or of Flux's own manifests. With InstallModule, a Go module as PATH@VERSION, it is a file in that.
	Install       string `json:"install,omitempty"`
	InstallModule string `json:"installModule,omitempty"`
	// FluxVersion and Registry are the FluxInstance's distribution.
	FluxVersion string `json:"fluxVersion,omitempty"`
	Registry    string `json:"registry,omitempty"`
}

// ArgoCD is what each Application has.
type ArgoCD struct {
	RepoURL string `json:"repoURL"`
	// +default="HEAD"
	TargetRevision string `json:"targetRevision,omitempty"`
	// +default="default"
	Project string `json:"project,omitempty"`
	// +default="https://kubernetes.default.svc"
	Server string `json:"server,omitempty"`
}
