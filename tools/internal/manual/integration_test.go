package manual

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/kinds/document"
)

func parse(t *testing.T, text string) *document.Node {
	t.Helper()
	docs := slices.Collect(document.All([]byte(text)))
	if len(docs) != 1 || len(docs[0].Faults) > 0 {
		t.Fatalf("got %v", docs)
	}
	return &docs[0].Root
}

// runAction runs the Action's last step as a runner would, with its inputs in the environment.
func runAction(t *testing.T, dir string, with map[string]string) (string, error) {
	t.Helper()
	action := parse(t, read(t, "tools/action/action.yml"))
	steps := action.Items("runs", "steps")
	step, env := &steps[len(steps)-1], []string{"RUNNER_TEMP=" + filepath.Dir(bin)}
	for name := range with {
		if action.Get("inputs", name) == nil {
			t.Errorf("the Action has no input %q", name)
		}
	}
	for _, variable := range step.Members("env") {
		name := strings.TrimSuffix(strings.TrimPrefix(variable.Text, "${{ inputs."), " }}")
		value, given := with[name]
		if !given {
			value = action.GetString("inputs", name, "default")
		}
		env = append(env, variable.Key+"="+value)
	}
	return shell(t, dir, step.GetString("run"), env...)
}

func TestTheActionAnnotatesAndKeepsItsInputsText(t *testing.T) {
	dir, documented := workFolder(t), map[string]string{}
	blocks := fenced.FindAllStringSubmatch(read(t, "docs/install.md"), -1)
	for _, input := range parse(t, blocks[len(blocks)-1][2]).Items("jobs", "check", "steps")[1].Members("with") {
		documented[input.Key] = input.Text
	}
	for _, c := range []struct {
		with  map[string]string
		fails bool
		want  string
	}{
		{documented, false, "1 object: 1 valid"},
		{map[string]string{"paths": "apps\ndrafts\n"}, true, "::error file=drafts/web.yaml,line=7,col=3,title=unknown-field::"},
		{map[string]string{"command": "audit"}, false, "2 valid"},
		{map[string]string{"paths": "--a $(echo b) *"}, true, "stat --a $(echo b) *: no such file"},
	} {
		if got, err := runAction(t, dir, c.with); (err != nil) != c.fails || !strings.Contains(got, c.want) {
			t.Errorf("with %v: %v\n%s", c.with, err, got)
		}
	}
}

func TestEachHookPassesACleanRepositoryAndFailsAFaultyOne(t *testing.T) {
	for _, hook := range parse(t, read(t, ".pre-commit-hooks.yaml")).Items() {
		dir, command := workFolder(t), hook.GetString("entry")
		for _, argument := range hook.Items("args") {
			command += " " + argument.Text
		}
		if out, err := shell(t, dir, "mv drafts/web.yaml web.txt; "+command); err != nil {
			t.Errorf("%s: %v\n%s", command, err, out)
		}
		if out, err := shell(t, dir, "mv web.txt apps/deployment.yaml; "+command); err == nil || !strings.Contains(out, "[unknown-field]") {
			t.Errorf("%s: %v\n%s", command, err, out)
		}
	}
}

func TestVersionNamesThePins(t *testing.T) {
	out, err := shell(t, t.TempDir(), "kindsmith --version; kindgen --version")
	for _, want := range []string{"kindsmith ", "kindgen ", "  k8s.io/api v", "  helm.sh/helm/v4 v", "  sigs.k8s.io/kustomize/api v", "  k8s.io/gengo/v2 v", "  sigs.k8s.io/controller-tools v"} {
		if err != nil || !strings.Contains(out, want) {
			t.Errorf("%q is not in\n%s%v", want, out, err)
		}
	}
	for line := range strings.Lines(out) {
		if pin, isPin := strings.CutPrefix(line, "  "); isPin && !strings.Contains(read(t, "go.mod"), "\t"+strings.TrimSpace(pin)) {
			t.Errorf("go.mod lacks %s", pin)
		}
	}
}
