package policy

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindsmith/kindsmith/inventory"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
	"github.com/kindsmith/kindsmith/tools/internal/reach"
)

// check is the findings about one object.
type check struct {
	*Policy
	root     *document.Node
	findings kinds.Findings
}

func (c *check) refuse(class kinds.Code, path, format string, args ...any) {
	c.findings = append(c.findings, kinds.FindingAt(c.root, path, class, format, args...))
}

func kindOf(apiVersion, kind string) schema.GroupKind {
	return schema.GroupKind{Group: manifest.Group(apiVersion), Kind: kind}
}

// Check returns what the policy refuses of an object. Known are kinds beside
// the pinned ones that the caller has tables for, and may be nil. A value that
// is unknown to the caller passes.
func (p *Policy) Check(root *document.Node, known *kinds.Catalog) kinds.Findings {
	c := &check{Policy: p, root: root}
	apiVersion, name := root.GetString("apiVersion"), root.GetString("kind")
	descriptor := reach.Pinned().Find(apiVersion, name)
	c.checkKind(apiVersion, name, "kind")
	if descriptor == nil && isRead(kindOf(apiVersion, name)) {
		c.refuse(UnreadableObject, "apiVersion", "the policy cannot read a %s of %s; write a version that is served", name, apiVersion)
	}
	if descriptor == nil && root.Get("items") != nil && root.Get("items").Kind == document.List {
		c.refuse(UnreadableObject, "items", "whatever applies this would take it for a list, and apply its items unchecked")
	}
	if descriptor == nil && known != nil {
		descriptor = known.Find(apiVersion, name)
	}
	if descriptor != nil {
		kind := kindOf(apiVersion, name)
		for v := range reach.In(descriptor.Describe(), asRun(kind, root)) {
			c.checkField(v)
		}
		if hold := particular[kind.String()]; hold != nil {
			hold(c)
		}
	}
	return c.findings.Sorted()
}

// limited are the roles for which a kind that cannot be read is refused.
var limited = []inventory.Role{
	inventory.Pod, inventory.Image, inventory.Repository, inventory.Resources, inventory.Claim, inventory.Size,
	inventory.Replicas, inventory.HostPath, inventory.Credential,
}

// isRead reports whether the policy looks into some version of a kind. The old extensions group had the workloads too.
func isRead(kind schema.GroupKind) bool {
	if kind.Group == "extensions" {
		kind.Group = "apps"
	}
	return particular[kind.String()] != nil || slices.ContainsFunc(reach.Pinned().InGroupOf(kind.Group+"/v1"), func(k *kinds.Kind) bool {
		return k.Kind == kind.Kind && reach.Has(k, limited...)
	})
}

// checkKind holds what an object is, or what it has an operator write.
func (c *check) checkKind(apiVersion, name, path string) {
	kind := kindOf(apiVersion, name)
	if !c.Kinds.admits(func(entry string) bool {
		listed := schema.ParseGroupKind(entry)
		return listed.Group == kind.Group && (listed.Kind == "*" || listed.Kind == kind.Kind)
	}) {
		c.refuse(ObjectKind, path, "the policy does not allow the kind %s", kind)
	}
	// What is not pinned may be cluster-scoped whatever namespace it states.
	if descriptor := reach.Pinned().Find(apiVersion, name); c.ForbidClusterScoped && descriptor == nil {
		c.refuse(ObjectKind, path, "the policy forbids cluster-scoped objects, and the scope of %s is not known", kind)
	} else if c.ForbidClusterScoped && descriptor.Describe().Scope == kinds.Cluster {
		c.refuse(ObjectKind, path, "the policy forbids cluster-scoped objects, such as %s", kind)
	}
	if c.ForbidExplicitSecrets && kind == (schema.GroupKind{Kind: "Secret"}) && !c.root.HasUnknown() {
		c.refuse(ExplicitSecret, path, "the policy forbids explicit secrets; refer to a Secret that is made apart")
	}
}

func (c *check) checkField(v reach.Value) {
	if v.Kind == document.Unknown {
		return
	}
	switch v.Role {
	case inventory.Image, inventory.Repository:
		c.checkImage(v)
	case inventory.Resources:
		for _, side := range []string{"requests", "limits"} {
			c.atMost(ResourceMaximum, v.Get(side, "cpu"), v.Path+"."+side+".cpu", c.Max.CPU)
			c.atMost(ResourceMaximum, v.Get(side, "memory"), v.Path+"."+side+".memory", c.Max.Memory)
		}
	case inventory.Claim:
		c.atMost(StorageMaximum, v.Get("resources", "requests", "storage"), v.Path+".resources.requests.storage", c.Max.Storage)
	case inventory.Size:
		if v.Kind == document.Object {
			v.Node, v.Path = v.Get("storage"), v.Path+".storage"
		}
		c.atMost(StorageMaximum, v.Node, v.Path, c.Max.Storage)
	case inventory.Replicas:
		if c.Max.Replicas != nil {
			c.atMost(ReplicaMaximum, v.Node, v.Path, Quantity(fmt.Sprint(*c.Max.Replicas)))
		}
	case inventory.HostNamespace:
		if !v.IsZero() && !map[string]bool{"hostNetwork": c.AllowHostNetwork, "hostPID": c.AllowHostPID, "hostIPC": c.AllowHostIPC}[v.Key] {
			c.refuse(HostNamespace, v.Path, "the policy does not allow %s", v.Key)
		}
	case inventory.Privilege:
		if !v.IsZero() && !c.AllowPrivileged {
			c.refuse(Privileged, v.Path, "the policy does not allow privileged containers")
		}
	case inventory.HostPath:
		if !c.AllowHostPathVolumes {
			c.refuse(HostPath, v.Path, "the policy does not allow volumes from a node's file system")
		}
	case inventory.Capabilities:
		for i, added := range v.Items("add") {
			if added.Kind != document.Unknown {
				c.checkCapability(added.Text, fmt.Sprintf("%s.add[%d]", v.Path, i), "")
			}
		}
	case inventory.Credential:
		if c.ForbidExplicitSecrets && !v.IsZero() {
			c.refuse(ExplicitSecret, v.Path, "the policy forbids explicit secrets; refer to a key of a Secret instead")
		}
	}
}

func (c *check) checkImage(v reach.Value) {
	if v.Text == "" {
		return
	}
	parsed := parseImage(v.Text)
	if !c.allowsImage(parsed) {
		c.refuse(Registry, v.Path, "%q is from no allowed registry: %s", v.Text, strings.Join(c.AllowedRegistries, ", "))
	}
	if v.Role == inventory.Image && !parsed.isPinned() && !c.AllowUntaggedImages {
		c.refuse(CodeImageTag, v.Path, "%q needs a digest, or a tag other than latest", v.Text)
	}
}

func (c *check) atMost(class kinds.Code, value *document.Node, path string, most Quantity) {
	if most == "" || value == nil || value.Kind == document.Null || value.Kind == document.Unknown {
		return
	}
	switch amount := quantityOf(value).Value(); {
	case amount == nil || most.Value() == nil:
		c.refuse(UnreadableObject, path, "the policy has a maximum here, and cannot read the value")
	case amount.Cmp(*most.Value()) > 0:
		c.refuse(class, path, "%s is above the policy's maximum of %s", quantityOf(value), most)
	}
}

func quantityOf(value *document.Node) Quantity {
	if value == nil {
		return ""
	}
	if value.Kind == document.String {
		return Quantity(value.Text)
	}
	return Quantity(value.JSON())
}

func (c *check) checkCapability(added, path, why string) {
	normal := func(name string) string { return strings.TrimPrefix(strings.ToUpper(name), "CAP_") }
	// ALL adds every capability, and so every forbidden one.
	isForbidden := func(entry string) bool {
		return normal(entry) == normal(added) || normal(entry) == "ALL" || normal(added) == "ALL"
	}
	isAllowed := func(entry string) bool { return normal(entry) == normal(added) || normal(entry) == "ALL" }
	if rules := c.ContainerCapabilities; slices.ContainsFunc(rules.Forbidden, isForbidden) || !(Choice{Allowed: rules.Allowed}).admits(isAllowed) {
		c.refuse(ContainerCapability, path, "the policy does not allow the capability %s%s", added, why)
	}
}
