package audit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/tools/audit"
)

func TestFleetPolicyHoldsEachFieldOfEachKind(t *testing.T) {
	const account, target = "spec.serviceAccount", "spec.targets[0].serviceAccount"
	// The same spec is given to a GitRepo, a HelmOp and a Bundle, each named after its kind.
	for name, c := range map[string]struct {
		policies []string
		spec     string
		want     []string
	}{
		"no policy":                 {nil, "", nil},
		"requireServiceAccount":     {[]string{"", "requireServiceAccount: true"}, "", []string{"gitrepo " + account, "helmop " + account, "bundle " + account}},
		"an account meets it":       {[]string{"requireServiceAccount: true"}, "serviceAccount: a", nil},
		"allowedServiceAccounts":    {[]string{"allowedServiceAccounts: [a]"}, "serviceAccount: b", []string{"gitrepo " + account, "helmop " + account, "bundle " + account}},
		"no account is not listed":  {[]string{"allowedServiceAccounts: [a]"}, "", nil},
		"lists are united":          {[]string{"allowedServiceAccounts: [a]", "allowedServiceAccounts: [b]"}, "serviceAccount: b", nil},
		"an account for a target":   {[]string{"allowedServiceAccounts: [a]"}, "targets: [{serviceAccount: b}, {serviceAccount: a}]", []string{"bundle " + target, "warning helmop " + target}},
		"gitRepo default account":   {[]string{"requireServiceAccount: true, gitRepo: {defaultServiceAccount: a}"}, "", []string{"helmop " + account, "bundle " + account}},
		"helmOp default account":    {[]string{"requireServiceAccount: true, helmOp: {defaultServiceAccount: a}"}, "", []string{"gitrepo " + account, "bundle " + account}},
		"the first default by name": {[]string{"gitRepo: {defaultServiceAccount: a}, allowedServiceAccounts: [a]", "gitRepo: {defaultServiceAccount: b}"}, "", []string{"gitrepo " + account}},
		"defaultClientSecretName":   {[]string{"gitRepo: {defaultClientSecretName: b, allowedClientSecretNames: [a]}"}, "", []string{"gitrepo spec.clientSecretName"}},
		"a default fills no value":  {[]string{"gitRepo: {defaultClientSecretName: b, allowedClientSecretNames: [a]}"}, "clientSecretName: a", nil},
		"allowedClientSecretNames":  {[]string{"gitRepo: {allowedClientSecretNames: [a]}"}, "clientSecretName: b", []string{"gitrepo spec.clientSecretName"}},
		"allowedRepoPatterns":       {[]string{"gitRepo: {allowedRepoPatterns: [a|b]}"}, "repo: ab", []string{"gitrepo spec.repo"}},
		"a pattern that matches":    {[]string{"gitRepo: {allowedRepoPatterns: [c, a.*]}"}, "repo: ab", nil},
		"defaultHelmSecretName":     {[]string{"helmOp: {defaultHelmSecretName: b, allowedHelmSecretNames: [a]}"}, "", []string{"helmop spec.helmSecretName"}},
		"allowedHelmSecretNames":    {[]string{"helmOp: {allowedHelmSecretNames: [a]}"}, "helmSecretName: b", []string{"helmop spec.helmSecretName"}},
		"allowedHelmRepoPatterns":   {[]string{"helmOp: {allowedHelmRepoPatterns: [a], allowedChartPatterns: [c]}"}, "helm: {repo: ba, chart: c}", []string{"helmop spec.helm.repo"}},
		"allowedChartPatterns":      {[]string{"helmOp: {allowedHelmRepoPatterns: [a], allowedChartPatterns: [c]}"}, "helm: {repo: a}", []string{"helmop spec.helm.chart"}},
		"a pattern that is none":    {[]string{"gitRepo: {allowedRepoPatterns: [a, (]}"}, "repo: a", []string{"p9 gitRepo.allowedRepoPatterns[1]"}},
	} {
		t.Run(name, func(t *testing.T) {
			text := "{apiVersion: fleet.cattle.io/v1alpha1, kind: Policy, metadata: {name: a, namespace: other}, allowedServiceAccounts: [none]}\n"
			for i, policy := range c.policies {
				text += fmt.Sprintf("---\n{apiVersion: fleet.cattle.io/v1alpha1, kind: Policy, metadata: {name: p%d, namespace: tenant}, %s}\n", 9-i, policy)
			}
			for _, kind := range []string{"GitRepo", "HelmOp", "Bundle"} {
				text += fmt.Sprintf("---\n{apiVersion: fleet.cattle.io/v1alpha1, kind: %s, metadata: {name: %s, namespace: tenant}, spec: {%s}}\n", kind, strings.ToLower(kind), c.spec)
			}
			var want []string
			for _, finding := range c.want {
				rest, advises := strings.CutPrefix(finding, "warning ")
				want = append(want, map[bool]string{true: "warning", false: "error"}[advises]+" fleet-policy "+rest)
			}
			expect(t, run(t, writeFiles(t, map[string]string{"all.yaml": text}), audit.Options{}), want...)
		})
	}
}

func TestAFleetPolicyIsReadStrictly(t *testing.T) {
	dir := writeFiles(t, map[string]string{"policy.yaml": "{apiVersion: fleet.cattle.io/v1alpha1, kind: Policy, metadata: {name: a}, requireServiceAccount: 1, gitRepo: {allowedRepos: []}}"})
	expect(t, run(t, dir, audit.Options{}), "error wrong-type a requireServiceAccount", "error unknown-field a gitRepo.allowedRepos")
}
