package validate

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
)

// CodeCatalog is a warning from a JSON Schema catalog.
const CodeCatalog kinds.Code = "catalog"

// advisor checks objects against a folder of <group>/<kind>_<version>.json.
type advisor struct {
	dir     string
	schemas sync.Map
}

const advisorBase = "file:///catalog/"

func newAdvisor(dir string) (*advisor, error) {
	if dir == "" {
		return nil, nil
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("the catalog %s must be a folder: %w", dir, cmp.Or(err, fs.ErrInvalid))
	}
	return &advisor{dir: dir}, nil
}

// Load gives the compiler the catalog's own files, and so no other file and no network.
func (a *advisor) Load(url string) (any, error) {
	name, inside := strings.CutPrefix(url, advisorBase)
	if !inside {
		return nil, errors.New("it is outside the catalog")
	}
	file, err := os.OpenInRoot(a.dir, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return jsonschema.UnmarshalJSON(file)
}

// advise checks an object, and reports whether the catalog has a file for it.
func (a *advisor) advise(r *Result, root *document.Node) bool {
	name := path.Join(manifest.Group(r.APIVersion), strings.ToLower(r.Kind)+"_"+path.Base(r.APIVersion)+".json")
	if a == nil || !filepath.IsLocal(name) {
		return false
	}
	if _, err := os.Stat(filepath.Join(a.dir, name)); err != nil {
		return false
	}
	compile, _ := a.schemas.LoadOrStore(name, sync.OnceValues(func() (*jsonschema.Schema, error) {
		compiler := jsonschema.NewCompiler()
		compiler.DefaultDraft(jsonschema.Draft4) // as OpenAPI has it
		compiler.UseLoader(a)
		return compiler.Compile(advisorBase + name)
	}))
	schema, err := compile.(func() (*jsonschema.Schema, error))()
	if err != nil {
		r.Reason = fmt.Sprintf("the catalog's %s is no usable JSON Schema", name)
		return true
	}
	r.checked, r.Authority, r.Schema = true, Catalog, name
	for _, finding := range manifest.CheckJSONSchema(schema, root) {
		finding.Severity, finding.Code = kinds.Warning, CodeCatalog
		finding.Message += "; the catalog's schema may be stricter than your operator"
		r.Findings = append(r.Findings, finding)
	}
	return true
}
