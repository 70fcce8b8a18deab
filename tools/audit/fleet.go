package audit

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
)

const fleetGroup = "fleet.cattle.io"

// fleetPolicy is a Policy's own fields.
type fleetPolicy struct {
	RequireServiceAccount  bool     `json:"requireServiceAccount,omitempty"`
	AllowedServiceAccounts []string `json:"allowedServiceAccounts,omitempty"`
	GitRepo                struct {
		DefaultServiceAccount    string   `json:"defaultServiceAccount,omitempty"`
		DefaultClientSecretName  string   `json:"defaultClientSecretName,omitempty"`
		AllowedClientSecretNames []string `json:"allowedClientSecretNames,omitempty"`
		AllowedRepoPatterns      []string `json:"allowedRepoPatterns,omitempty"`
	} `json:"gitRepo,omitzero"`
	HelmOp struct {
		DefaultServiceAccount   string   `json:"defaultServiceAccount,omitempty"`
		DefaultHelmSecretName   string   `json:"defaultHelmSecretName,omitempty"`
		AllowedHelmSecretNames  []string `json:"allowedHelmSecretNames,omitempty"`
		AllowedHelmRepoPatterns []string `json:"allowedHelmRepoPatterns,omitempty"`
		AllowedChartPatterns    []string `json:"allowedChartPatterns,omitempty"`
	} `json:"helmOp,omitzero"`
}

// fleetRule holds one field of a kind to the fields of a Policy at two paths.
type fleetRule struct {
	kind, field       string
	fallback, allowed string
	// advises is set where it is the Bundle made from the object that is refused.
	advises bool
}

const (
	accountField    = "spec.serviceAccount"
	allowedAccounts = "allowedServiceAccounts"
)

var fleetRules = []fleetRule{
	{kind: "GitRepo", field: accountField, fallback: "gitRepo.defaultServiceAccount", allowed: allowedAccounts},
	{kind: "GitRepo", field: "spec.clientSecretName", fallback: "gitRepo.defaultClientSecretName", allowed: "gitRepo.allowedClientSecretNames"},
	{kind: "GitRepo", field: "spec.repo", allowed: "gitRepo.allowedRepoPatterns"},
	{kind: "HelmOp", field: accountField, fallback: "helmOp.defaultServiceAccount", allowed: allowedAccounts},
	{kind: "HelmOp", field: "spec.helmSecretName", fallback: "helmOp.defaultHelmSecretName", allowed: "helmOp.allowedHelmSecretNames"},
	{kind: "HelmOp", field: "spec.helm.repo", allowed: "helmOp.allowedHelmRepoPatterns"},
	{kind: "HelmOp", field: "spec.helm.chart", allowed: "helmOp.allowedChartPatterns"},
	{kind: "HelmOp", field: "spec.targets[].serviceAccount", allowed: allowedAccounts, advises: true},
	{kind: "Bundle", field: accountField, allowed: allowedAccounts},
	{kind: "Bundle", field: "spec.targets[].serviceAccount", allowed: allowedAccounts},
}

func (r fleetRule) isPattern() bool { return strings.HasSuffix(r.allowed, "Patterns") }

func anchored(pattern string) (*regexp.Regexp, error) { return regexp.Compile("^(?:" + pattern + ")$") }

// tenantPolicies are a namespace's, sorted by name.
type tenantPolicies []*object

// checkFleet holds GitRepos, HelmOps and Bundles to the Policies of their namespace.
func (c *cluster) checkFleet() {
	tenants := map[[2]string]tenantPolicies{}
	for _, policy := range slices.SortedStableFunc(slices.Values(c.byKind[schema.GroupKind{Group: fleetGroup, Kind: "Policy"}]), func(a, b *object) int { return cmp.Compare(a.name, b.name) }) {
		checkFleetPolicy(policy)
		tenant := [2]string{policy.remote, policy.namespace}
		tenants[tenant] = append(tenants[tenant], policy)
	}
	for _, rule := range fleetRules {
		for _, o := range c.byKind[schema.GroupKind{Group: fleetGroup, Kind: rule.kind}] {
			policies := tenants[[2]string{o.remote, o.namespace}]
			steps := strings.Split(rule.field, ".")
			if strings.Contains(rule.field, "[]") {
				each(&o.root, "", steps, func(at string, value *document.Node) { policies.check(rule, o, at, value) })
			} else {
				policies.check(rule, o, rule.field, cmp.Or(o.root.Get(steps...), &document.Node{}))
			}
		}
	}
}

func checkFleetPolicy(policy *object) {
	_, findings := kinds.UnmarshalConfig(new(policy.root.Without("apiVersion", "kind", "metadata")).AppendJSON(nil), &fleetPolicy{})
	for _, f := range findings {
		// A CRD that was given may have said the same.
		if !slices.ContainsFunc(policy.result.Findings, func(known kinds.Finding) bool { return known.Path == f.Path }) {
			policy.add(policy.place(f))
		}
	}
	for _, rule := range fleetRules {
		for i, pattern := range policy.root.Items(strings.Split(rule.allowed, ".")...) {
			if _, err := anchored(pattern.Text); rule.isPattern() && err != nil && pattern.Kind == document.String {
				policy.fail(CodeFleetPolicy, fmt.Sprintf("%s[%d]", rule.allowed, i), "the pattern does not compile: %v", err)
			}
		}
	}
}

// check applies the first default to an empty value, and holds the result to all the lists together.
func (policies tenantPolicies) check(rule fleetRule, o *object, at string, value *document.Node) {
	var allowed []document.Node
	var names, requiring []string
	note := ""
	for _, policy := range policies {
		if fallback := policy.root.Get(strings.Split(rule.fallback, ".")...); value.Text == "" && fallback != nil && fallback.Text != "" {
			value, note = fallback, fmt.Sprintf(", the default of the Policy %s,", policy.name)
		}
		if list := policy.root.Items(strings.Split(rule.allowed, ".")...); len(list) > 0 {
			allowed, names = append(allowed, list...), append(names, policy.name)
		}
		if policy.root.IsTrue("requireServiceAccount") {
			requiring = append(requiring, policy.name)
		}
	}
	admits := func(entry document.Node) bool {
		if !rule.isPattern() || entry.Kind == document.Unknown {
			return entry.Text == value.Text || entry.Kind == document.Unknown
		}
		pattern, err := anchored(entry.Text)
		return err == nil && pattern.MatchString(value.Text)
	}
	report := o.fail
	if rule.advises {
		report, note = o.warn, ", in the Bundle that Fleet makes of it,"
	}
	switch {
	case value.Kind == document.Unknown:
	case value.Text == "" && rule.field == accountField && len(requiring) > 0:
		report(CodeFleetPolicy, at, "must name a service account: the Policy %s sets requireServiceAccount", strings.Join(requiring, " and "))
	case len(allowed) == 0 || value.Text == "" && !rule.isPattern() || slices.ContainsFunc(allowed, admits):
	case rule.isPattern():
		report(CodeFleetPolicy, at, "%q matches none of the %s of the Policy %s", userinfo.ReplaceAllString(value.Text, "://"), rule.allowed, strings.Join(names, " and "))
	default:
		report(CodeFleetPolicy, at, "%q%s is not among the %s of the Policy %s", value.Text, note, rule.allowed, strings.Join(names, " and "))
	}
}

var userinfo = regexp.MustCompile(`://[^/@]*:[^/@]*@`)
