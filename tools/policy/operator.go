package policy

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
)

// Operator returns what the API server admits of an object and its operator
// then breaks on, ignores or exposes. These are errors; a caller whose errors
// are the server's makes warnings of them.
func Operator(root *document.Node) kinds.Findings {
	c := check{root: root}
	switch kind := root.GetString("kind"); manifest.Group(root.GetString("apiVersion")) {
	case monitoringGroup:
		if m := monitoredBy(root); m.main != "" && kind != "PrometheusAgent" && !root.HasUnknown() {
			m.check(&c, kind)
		}
	case "cilium.io":
		if kind == "CiliumNetworkPolicy" {
			c.checkCiliumRules()
		}
	case "postgresql.cnpg.io":
		c.checkDatabaseNames(kind)
	case "source.toolkit.fluxcd.io", "fluxcd.controlplane.io":
		c.checkNoPassword("url")
	case "notification.toolkit.fluxcd.io":
		c.checkNoPassword("address")
		c.checkNoPassword("proxy")
	}
	return c.findings.Sorted()
}

func (c *check) breaks(path, format string, args ...any) {
	c.refuse(CodeOperator, path, format, args...)
}

func (c *check) checkNoPassword(key string) {
	if manifest.HoldsCredential(c.root.GetString("spec", key)) {
		c.breaks("spec."+key, "a user or a password here is written into the object in plain text; put it in a Secret")
	}
}

// checkCiliumRules refuses what the agent would reject, and so leave unenforced.
func (c *check) checkCiliumRules() {
	rules := map[string]*document.Node{}
	if rule := c.root.Get("spec"); rule != nil {
		rules["spec"] = rule
	}
	for i := range c.root.Items("specs") {
		rules[fmt.Sprintf("specs[%d]", i)] = &c.root.Items("specs")[i]
	}
	if len(rules) == 0 {
		c.breaks("", "Cilium rejects a policy with no rule; write spec or specs")
	}
	for path, rule := range rules {
		if rule.Get("nodeSelector") != nil {
			c.breaks(path+".nodeSelector", "Cilium rejects this in a namespaced policy; use a CiliumClusterwideNetworkPolicy")
		} else if rule.Get("endpointSelector") == nil {
			c.breaks(path+".endpointSelector", "Cilium rejects a rule without one; {} selects every pod of the namespace")
		}
		if !slices.ContainsFunc([]string{"ingress", "ingressDeny", "egress", "egressDeny"}, func(key string) bool { return isSet(rule.Get(key)) }) {
			c.breaks(path, "Cilium rejects a rule with no entry in ingress, ingressDeny, egress or egressDeny")
		}
	}
}

// checkDatabaseNames holds the names that CloudNativePG makes Services of.
func (c *check) checkDatabaseNames(kind string) {
	const longestCluster = 50
	hold := func(path, whose string, longest int) {
		name := c.root.GetString(strings.Split(path, ".")...)
		if name != "" && (len(name) > longest || len(validation.IsDNS1035Label(name)) > 0) {
			c.breaks(path, "%q is no name of a %s: that starts with a letter, has no dot, and has at most %d characters", name, whose, longest)
		}
	}
	switch kind {
	case "Cluster":
		hold("metadata.name", kind, longestCluster)
	case "Pooler":
		hold("metadata.name", kind, validation.DNS1035LabelMaxLength)
		if name := c.root.GetString("metadata", "name"); name != "" && name == c.root.GetString("spec", "cluster", "name") {
			c.breaks("metadata.name", "a Pooler must not have the name of its Cluster")
		}
	}
	hold("spec.cluster.name", "Cluster", longestCluster)
}
