package pinned

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	crdgen "sigs.k8s.io/controller-tools/pkg/crd"
	"sigs.k8s.io/controller-tools/pkg/genall"
	"sigs.k8s.io/controller-tools/pkg/loader"
	"sigs.k8s.io/yaml"

	"github.com/kindsmith/kindsmith/kinds"
)

const repository = "../../.."

type definitions map[string]*apiextensionsv1.CustomResourceDefinition

func (d definitions) of(k *kinds.Kind) *apiextensionsv1.CustomResourceDefinition {
	return d[k.Kind+"."+k.Group]
}

func (d definitions) read(data []byte) error {
	decoder := utilyaml.NewYAMLToJSONDecoder(bytes.NewReader(data))
	for {
		var definition apiextensionsv1.CustomResourceDefinition
		if err := decoder.Decode(&definition); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if definition.Kind == "CustomResourceDefinition" {
			d[definition.Spec.Names.Kind+"."+definition.Spec.Group] = &definition
		}
	}
}

// readModule reads the CRDs below a folder of the module that holds a package.
func (d definitions) readModule(pkg, folder string) error {
	dir, err := exec.Command("go", "list", "-f", "{{.Module.Dir}}", pkg).Output()
	if err != nil {
		return err
	}
	return filepath.WalkDir(filepath.Join(strings.TrimSpace(string(dir)), folder), func(name string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(name) != ".yaml" {
			return err
		}
		data, err := os.ReadFile(name)
		if err != nil || !bytes.Contains(data, []byte("openAPIV3Schema")) {
			return err
		}
		return d.read(data)
	})
}

// controllerGen runs controller-gen's own CRD generator, apart from our use of its parser.
func (d definitions) controllerGen(packages []string) error {
	var generator genall.Generator = crdgen.Generator{MaxDescLen: new(0), AllowDangerousTypes: new(true)}
	run, err := genall.Generators{&generator}.ForRoots(packages...)
	if err != nil {
		return err
	}
	var out collected
	run.OutputRules.Default = &out
	if run.Run() {
		return errors.New("controller-gen failed")
	}
	return d.read(out.Bytes())
}

type collected struct{ bytes.Buffer }

func (c *collected) Open(*loader.Package, string) (io.WriteCloser, error) { return c, nil }
func (c *collected) Close() error                                         { return nil }

// loadUpstream returns upstream's CRD of every custom kind, read without any of our code.
var loadUpstream = sync.OnceValues(func() (definitions, error) {
	var config struct {
		Sources []struct {
			Builtin        bool
			Packages, CRDs []string
		}
	}
	data, err := os.ReadFile(repository + "/kindgen.yaml")
	errs := []error{err, yaml.Unmarshal(data, &config)}
	all := definitions{}
	for _, source := range config.Sources {
		for _, folder := range source.CRDs {
			errs = append(errs, all.readModule(source.Packages[0], folder))
		}
		if !source.Builtin && len(source.CRDs) == 0 {
			errs = append(errs, all.controllerGen(source.Packages))
		}
	}
	return all, errors.Join(errs...)
})

func upstream(t *testing.T) definitions {
	t.Helper()
	all, err := loadUpstream()
	if err != nil {
		t.Fatal(err)
	}
	return all
}
