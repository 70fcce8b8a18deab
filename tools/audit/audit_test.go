package audit_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kindsmith/kindsmith/tools/audit"
	"github.com/kindsmith/kindsmith/tools/validate"
)

func writeFiles(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		name = filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(name), 0o755) != nil || os.WriteFile(name, []byte(text), 0o644) != nil {
			t.Fatalf("cannot write %s", name)
		}
	}
	return dir
}

func run(t testing.TB, dir string, options audit.Options) *audit.Report {
	t.Helper()
	if options.CacheDir == "" {
		options.CacheDir = t.TempDir()
	}
	report, err := audit.Dir(t.Context(), dir, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// expect compares every finding, as "severity code name path".
func expect(t *testing.T, report *audit.Report, want ...string) {
	t.Helper()
	var got, whole []string
	for _, r := range report.Results {
		for _, f := range r.Findings {
			got, whole = append(got, strings.TrimSpace(fmt.Sprint(f.Severity, " ", f.Code, " ", r.Name, " ", f.Path))), append(whole, f.Error())
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s\n%s", diff, strings.Join(whole, "\n"))
	}
}

func kustomization(name, path, more string) string {
	return fmt.Sprintf(`---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: %s, namespace: flux-system}
spec: {interval: 1h, prune: true, path: %s, sourceRef: {kind: GitRepository, name: flux-system}, %s}
`, name, path, more)
}

func TestAnArtifactMadeOfAFolderIsFoundOrSet(t *testing.T) {
	files := map[string]string{
		"k8s/clusters/a/apps.yaml":    strings.Replace(kustomization("apps", "./apps", ""), "GitRepository", "OCIRepository", 1),
		"k8s/apps/flux/values.yaml":   "instance: {sync: {path: clusters/a}}",
		"k8s/apps/kustomization.yaml": "resources: [a.yaml]",
		"k8s/apps/a.yaml":             "{apiVersion: v1, kind: Namespace, metadata: {name: a}, surplus: 1}",
		"other/apps/b.yaml":           "{apiVersion: v1, kind: Namespace, metadata: {name: b}, surplus: 1}",
	}
	dir := writeFiles(t, files)
	expect(t, run(t, dir, audit.Options{}), "error unknown-field a surplus")
	var options audit.Options
	options.Clusters = []validate.Cluster{{Entry: "k8s/clusters/a", Sources: map[string]string{"flux-system": "other"}}}
	expect(t, run(t, dir, options), "error unknown-field b surplus")
}

func TestAResourceSetIsUnreadAndMaySupplyWhatItsTemplatesName(t *testing.T) {
	report := run(t, writeFiles(t, map[string]string{
		"clusters/a/all.yaml": kustomization("apps", "./apps", "dependsOn: [{name: infra}]") + `---
apiVersion: fluxcd.controlplane.io/v1
kind: ResourceSet
metadata: {name: infra, namespace: flux-system}
spec:
  resources: [{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: << inputs.tenant >>}}]`,
		"apps/a.yaml": "# nothing yet",
	}), audit.Options{})
	expect(t, report)
	if !slices.ContainsFunc(report.Summary.Gaps, func(gap validate.Gap) bool { return gap.Noun == "ResourceSet" }) || report.Results[0].References[0].Outcome != validate.Unknowable {
		t.Errorf("got %+v", report.Report)
	}
}

func TestAKustomizationThatBuildsItselfUnderNewNamesEnds(t *testing.T) {
	report := run(t, writeFiles(t, map[string]string{
		"clusters/a/all.yaml": kustomization("a", "./again", `postBuild: {substitute: {NAME: a}}`),
		"again/all.yaml":      kustomization(`"${NAME}a"`, "./again", `postBuild: {substitute: {NAME: "${NAME}a"}}`),
	}), audit.Options{Entries: []string{"clusters/a"}})
	expect(t, report, "error cycle "+strings.Repeat("a", 21)+" spec.path")
}
