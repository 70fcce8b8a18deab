package pinned

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/kindsmith/kindsmith/generated/catalog"
)

const module = "github.com/kindsmith/kindsmith/"

func goCommand(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %s: %v", strings.Join(args, " "), err)
	}
	return string(out)
}

var dependencies struct {
	sync.Once
	of map[string][]string
}

// deps returns all that a package of this module, or one that it uses, imports.
func deps(t *testing.T, pkg string) []string {
	t.Helper()
	dependencies.Do(func() {
		dependencies.of = map[string][]string{}
		for line := range strings.Lines(goCommand(t, repository, "list", "-deps", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...")) {
			paths := strings.Fields(line)
			dependencies.of[paths[0]] = paths
		}
	})
	if dependencies.of[pkg] == nil {
		t.Fatalf("no package %s", pkg)
	}
	return dependencies.of[pkg]
}

func under(path string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") })
}

func TestFoldersImportOnlyWhatTheyMay(t *testing.T) {
	// The first folder that holds a package decides.
	rules := []struct{ folder, may, mayNot string }{
		{"kinds/builtin", "kinds", ""},
		{"kinds", "kinds", "kinds/builtin"},
		{"inventory", "kinds inventory", "kinds/builtin"},
		{"gen", "kinds inventory gen", "kinds/builtin"},
		{"tools/kindgen", "kinds inventory gen tools/kindgen", "kinds/builtin"},
		{"generated", "kinds generated", ""},
		{"tools/internal/bench/call", "kinds inventory gen generated tools", ""},
		{"tools", "kinds inventory generated tools", ""},
	}
	for _, pkg := range strings.Fields(goCommand(t, repository, "list", "./...")) {
		i := slices.IndexFunc(rules, func(r struct{ folder, may, mayNot string }) bool { return under(pkg, module+r.folder) })
		if i < 0 {
			t.Fatalf("%s is in no known folder", pkg)
		}
		for _, dep := range deps(t, pkg) {
			if own, ok := strings.CutPrefix(dep, module); ok && (!under(own, strings.Fields(rules[i].may)...) || own == rules[i].mayNot) {
				t.Errorf("%s imports %s", pkg, own)
			}
		}
	}
}

// upstreamPackages returns the packages that declare the Go types of a source's kinds.
func upstreamPackages(source string) []string {
	var packages []string
	for _, s := range catalog.Sources {
		for _, descriptor := range s.Kinds {
			if goType := descriptor.Describe().GoType; s.Name == source || source == "" {
				packages = append(packages, goType[:strings.LastIndex(goType, ".")])
			}
		}
	}
	slices.Sort(packages)
	return slices.Compact(packages)
}

// checkImporter checks what a program compiles when it imports one generated package.
func checkImporter(t *testing.T, source string, compiled []string) {
	t.Helper()
	// Kubernetes' CEL library itself imports two API groups.
	allowed := deps(t, "k8s.io/apiserver/pkg/cel/environment")
	for _, pkg := range upstreamPackages(source) {
		allowed = slices.Concat(allowed, deps(t, pkg))
	}
	for _, dep := range compiled {
		otherSource := under(dep, module+"generated") && !under(dep, module+"generated/"+source)
		otherAPI := (slices.Contains(upstreamPackages(""), dep) || under(dep, "k8s.io/api")) && !slices.Contains(allowed, dep) && source != "k8s"
		if otherSource || otherAPI || under(dep, "sigs.k8s.io/controller-tools", "helm.sh", "sigs.k8s.io/kustomize") {
			t.Errorf("importing generated/%s compiles %s", source, dep)
		}
	}
}

func TestASourceCompilesNoOther(t *testing.T) {
	for _, source := range catalog.Sources {
		checkImporter(t, source.Name, deps(t, module+"generated/"+source.Name))
		for _, dep := range deps(t, module+"generated/"+source.Name+"/tables") {
			if !under(dep, module+"generated/"+source.Name) && !slices.Contains(deps(t, module+"kinds"), dep) {
				t.Errorf("the tables of %s import %s", source.Name, dep)
			}
		}
	}
}

func TestTheCommandLinksNoOperator(t *testing.T) {
	for _, dep := range deps(t, module+"tools/kindsmith") {
		if under(dep, "github.com/controlplaneio-fluxcd") || slices.Contains(upstreamPackages(""), dep) && !under(dep, "k8s.io") {
			t.Errorf("kindsmith links %s", dep)
		}
	}
}

// anotherModule returns the folder of a module that requires this one, with one of testdata's programs.
func anotherModule(t *testing.T, program string) string {
	t.Helper()
	root, err := filepath.Abs(repository)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for from, to := range map[string]string{"go.mod": "go.mod", "go.sum": "go.sum", "testdata/" + program + "/main.go": "main.go"} {
		data, err := os.ReadFile(filepath.Join(root, from))
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, to), data, 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	self := strings.TrimSuffix(module, "/")
	goCommand(t, dir, "mod", "edit", "-module=example.com/importer", "-require="+self+"@v0.0.0", "-replace="+self+"="+root)
	return dir
}

func TestAnotherModuleRegistersARule(t *testing.T) {
	got := goCommand(t, anotherModule(t, "rule"), "run", ".")
	if want := "Deployment sessions\nService sessions\nServiceAccount sessions\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnotherModuleUsesOneSource(t *testing.T) {
	dir := anotherModule(t, "importer")
	if got, want := goCommand(t, dir, "run", "."), "Certificate shop/web\nweb-tls\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	checkImporter(t, "certmanager", strings.Fields(goCommand(t, dir, "list", "-deps", ".")))
}
