package main

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the scripts' expected output")

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"kindgen": main}) }

// TestScripts runs each script in a module of its own that uses this checkout,
// and that has the widgets API as its package example.com/user/api/v1.
func TestScripts(t *testing.T) {
	repository, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	names := []string{"GOCACHE", "GOMODCACHE", "GOFLAGS", "GOTOOLCHAIN"}
	values, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "../../testdata/script/kindgen", UpdateScripts: *update, RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			for i, value := range strings.Split(string(values), "\n")[:len(names)] {
				env.Setenv(names[i], value)
			}
			env.Setenv("GOPROXY", "off")
			return newModule(env.WorkDir, repository)
		},
	})
}

func newModule(dir, repository string) error {
	if err := os.CopyFS(filepath.Join(dir, "api"), os.DirFS(filepath.Join(repository, "testdata/widgets/api"))); err != nil {
		return err
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(repository, name))
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), data, 0o644)
		}
		if err != nil {
			return err
		}
	}
	const self = "github.com/kindsmith/kindsmith"
	return exec.Command("go", "mod", "edit", "-module=example.com/user", "-require="+self+"@v0.0.0", "-replace="+self+"="+repository, filepath.Join(dir, "go.mod")).Run()
}
