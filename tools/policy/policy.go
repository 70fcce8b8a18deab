// Package policy is the environment policy: what an object may ask of a
// cluster, whatever produced it. It also holds the rules for what a CRD admits
// and its operator then breaks on.
package policy

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
)

// The classes of refusal, which are the codes of the findings.
const (
	HostNamespace       kinds.Code = "host-namespace"
	Privileged          kinds.Code = "privileged"
	HostPath            kinds.Code = "host-path"
	ContainerCapability kinds.Code = "container-capability"
	Registry            kinds.Code = "registry"
	ResourceMaximum     kinds.Code = "resource-maximum"
	StorageMaximum      kinds.Code = "storage-maximum"
	ReplicaMaximum      kinds.Code = "replica-maximum"
	ExplicitSecret      kinds.Code = "explicit-secret"
	TraitCapability     kinds.Code = "trait-capability"
	UnreadableObject    kinds.Code = "unreadable-object"
	ObjectKind          kinds.Code = "object-kind"
)

// The codes of findings that are of no class.
const (
	// CodeImageTag is an image with no tag and no digest, or with the tag latest.
	CodeImageTag kinds.Code = "image-tag"
	// CodeOperator is what the API server admits and the operator breaks on.
	CodeOperator kinds.Code = "operator"
)

// Refuses reports whether a finding's code is one of a policy's.
func Refuses(code kinds.Code) bool {
	return slices.Contains([]kinds.Code{
		HostNamespace, Privileged, HostPath, ContainerCapability, Registry, ResourceMaximum, StorageMaximum,
		ReplicaMaximum, ExplicitSecret, TraitCapability, UnreadableObject, ObjectKind, CodeImageTag,
	}, code)
}

// Policy is an environment's limits. The zero value denies the five security
// switches and unpinned images, and allows all else.
type Policy struct {
	// AllowedRegistries are hosts, each perhaps with a path, that images, charts and manifests may come from. None allows any.
	AllowedRegistries   []string `json:"allowedRegistries,omitempty"`
	AllowUntaggedImages bool     `json:"allowUntaggedImages,omitempty"`

	Max      Maxima   `json:"max,omitzero"`
	Defaults Defaults `json:"defaults,omitzero"`

	AllowHostNetwork     bool `json:"allowHostNetwork,omitempty"`
	AllowHostPID         bool `json:"allowHostPID,omitempty"`
	AllowHostIPC         bool `json:"allowHostIPC,omitempty"`
	AllowPrivileged      bool `json:"allowPrivileged,omitempty"`
	AllowHostPathVolumes bool `json:"allowHostPathVolumes,omitempty"`

	ContainerCapabilities Choice `json:"containerCapabilities,omitzero"`
	// Traits are trait types. RequiredTraits must each be somewhere in an application.
	Traits         Choice   `json:"traits,omitzero"`
	RequiredTraits []string `json:"requiredTraits,omitempty"`
	// Kinds are Kind.group, or Kind in the core group. The kind * is all of a group.
	Kinds Choice `json:"kinds,omitzero"`

	ForbidExplicitSecrets bool `json:"forbidExplicitSecrets,omitempty"`
	ForbidClusterScoped   bool `json:"forbidClusterScoped,omitempty"`
}

// Choice allows what is in Allowed, or all if that is empty, and never what is in Forbidden.
type Choice struct {
	Allowed   []string `json:"allowed,omitempty"`
	Forbidden []string `json:"forbidden,omitempty"`
}

func (c Choice) admits(matches func(string) bool) bool {
	return !slices.ContainsFunc(c.Forbidden, matches) && (len(c.Allowed) == 0 || slices.ContainsFunc(c.Allowed, matches))
}

// Maxima hold for each workload, container and claim. An empty one is no limit.
type Maxima struct {
	Replicas *int32   `json:"replicas,omitempty"`
	CPU      Quantity `json:"cpu,omitempty"`
	Memory   Quantity `json:"memory,omitempty"`
	Storage  Quantity `json:"storage,omitempty"`
}

// Defaults fill what a hand-written component or trait leaves out. Nothing else is changed.
type Defaults struct {
	Replicas      *int32   `json:"replicas,omitempty"`
	MinReplicas   *int32   `json:"minReplicas,omitempty"`
	MaxReplicas   *int32   `json:"maxReplicas,omitempty"`
	CPURequest    Quantity `json:"cpuRequest,omitempty"`
	CPULimit      Quantity `json:"cpuLimit,omitempty"`
	MemoryRequest Quantity `json:"memoryRequest,omitempty"`
	MemoryLimit   Quantity `json:"memoryLimit,omitempty"`
	Storage       Quantity `json:"storage,omitempty"`
}

// Quantity is Kubernetes' own, such as 500m or 2Gi. In a file it may be a number too.
type Quantity string

// UnmarshalJSON keeps the text, which [Policy.Validate] then checks.
func (q *Quantity) UnmarshalJSON(text []byte) error {
	*q = Quantity(strings.Trim(string(text), `"`))
	return nil
}

// Value returns nil for an empty quantity, and for one that is none.
func (q Quantity) Value() *resource.Quantity {
	value, err := kinds.ParseQuantity(string(q))
	if err != nil {
		return nil
	}
	return &value
}

// Read reads a policy file strictly. Faults in it are [kinds.Findings].
func Read(file string) (*Policy, error) {
	data, err := document.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return Parse(file, data)
}

// Parse is [Read] for a file's text.
func Parse(file string, data []byte) (*Policy, error) {
	p := &Policy{}
	// An empty file is more likely a failed export than a wish to allow every registry.
	if len(slices.Collect(document.All(data))) == 0 {
		return nil, kinds.Findings{kinds.NewFinding(kinds.CodeNotAnObject, "", document.Position{}, "the file is empty; write {} for the default policy")}.InFile(file)
	}
	root, findings := kinds.UnmarshalConfig(data, p)
	if !findings.HasError() {
		findings = p.faults(root)
	}
	if err := findings.InFile(file).Err(); err != nil {
		return nil, err
	}
	return p, nil
}

// Validate returns, as [kinds.Findings], what is wrong with a policy that was built in Go.
func (p *Policy) Validate() error { return p.faults(&document.Node{}).Err() }

func (p *Policy) faults(root *document.Node) (findings kinds.Findings) {
	fail := func(path, format string, args ...any) {
		findings = append(findings, kinds.FindingAt(root, path, kinds.CodeInvalidValue, format, args...))
	}
	for path, q := range map[string]Quantity{
		"max.cpu": p.Max.CPU, "max.memory": p.Max.Memory, "max.storage": p.Max.Storage, "defaults.storage": p.Defaults.Storage,
		"defaults.cpuRequest": p.Defaults.CPURequest, "defaults.cpuLimit": p.Defaults.CPULimit,
		"defaults.memoryRequest": p.Defaults.MemoryRequest, "defaults.memoryLimit": p.Defaults.MemoryLimit,
	} {
		if q != "" && q.Value() == nil {
			fail(path, "%q is not a quantity, such as 100m or 2Gi", q)
		}
	}
	for path, list := range map[string][]string{"kinds.allowed": p.Kinds.Allowed, "kinds.forbidden": p.Kinds.Forbidden} {
		for i, entry := range list {
			if kind, _, _ := strings.Cut(entry, "."); kind == "" || strings.Contains(entry, "/") || kind != "*" && kind == strings.ToLower(kind) {
				fail(fmt.Sprintf("%s[%d]", path, i), "%q must be Kind.group, as in Deployment.apps, Secret or *.cilium.io", entry)
			}
		}
	}
	for i, entry := range p.AllowedRegistries {
		if entry == "" || strings.Contains(entry, "://") || strings.Contains(entry, "*") {
			fail(fmt.Sprintf("allowedRegistries[%d]", i), "%q must be a host, perhaps with a path, as in ghcr.io/example", entry)
		}
	}
	return findings
}

// CheckHost refuses, with a [kinds.Finding], a host that a fetch may not send a request to.
func (p *Policy) CheckHost(host string) error {
	if p.allowsHost(host) {
		return nil
	}
	return kinds.NewFinding(Registry, "", document.Position{}, "%s is no allowed registry: %s", host, strings.Join(p.AllowedRegistries, ", "))
}

// AllowsTrait reports whether applications may use a trait type.
func (p *Policy) AllowsTrait(traitType string) bool {
	return p.Traits.admits(func(entry string) bool { return entry == traitType })
}
