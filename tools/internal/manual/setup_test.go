package manual

import (
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

var (
	repository, _ = filepath.Abs("../../..")
	// bin holds the two commands, as the Action leaves them under a runner's temporary folder.
	bin string
)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "kindsmith-manual-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is temporary
	bin = filepath.Join(dir, "kindsmith")
	if out, err := exec.Command("go", "build", "-C", repository, "-buildvcs=false", "-o", bin+"/", "./tools/kindsmith", "./tools/kindgen").CombinedOutput(); err != nil {
		log.Panicf("%v\n%s", err, out)
	}
	m.Run()
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(repository, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// workFolder is a module with the files that the examples name.
func workFolder(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	err := os.Mkdir(filepath.Join(dir, "schemas"), 0o755)
	for to, from := range map[string]string{".": "manual", "api": "widgets/api", "testdata/applications": "applications", "testdata/manifests": "manifests"} {
		err = errors.Join(err, os.CopyFS(filepath.Join(dir, to), os.DirFS(filepath.Join(repository, "testdata", from))))
	}
	for to, from := range map[string]string{"go.mod": "go.mod", "go.sum": "go.sum", "blog.yaml": "testdata/applications/blog.yaml"} {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, to), []byte(read(t, from)), 0o644))
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// shell runs a script with the two commands, and with stand-ins for the programs that feed them.
func shell(t *testing.T, dir, script string, env ...string) (output string, _ error) {
	t.Helper()
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("the examples are written for bash")
	}
	const standIns = "kustomize() { cat apps/*; }; kubectl() { cat crds/*; }\n"
	cmd := exec.Command("bash", "-eo", "pipefail", "-c", standIns+script)
	cmd.Dir = dir
	cmd.Env = append(append(os.Environ(), "PATH="+bin+string(filepath.ListSeparator)+os.Getenv("PATH"), "GOPROXY=off"), env...)
	out, err := cmd.CombinedOutput()
	return string(out), err
}
