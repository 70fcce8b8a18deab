// Package config reads kindgen.yaml.
package config

import (
	"fmt"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
)

// CatalogPackage is the generated package that lists every source.
const CatalogPackage = "catalog"

// Config is a kindgen.yaml.
type Config struct {
	// Output and Inventory are folders below the file's own.
	Output     string      `json:"output"`
	Inventory  string      `json:"inventory,omitempty"`
	Sources    []Source    `json:"sources"`
	Components []Component `json:"components,omitempty"`

	// Dir is the folder that holds the file.
	Dir  string `json:"-"`
	file string
	root *document.Node
}

// Source names the packages and schemas of one generated package.
type Source struct {
	Name     string   `json:"name"`
	Packages []string `json:"packages,omitempty"`
	// Builtin takes the schemas from the comment tags of Kubernetes' own types.
	Builtin bool `json:"builtin,omitempty"`
	// Properties makes tables of the packages' marked property types, and no kinds.
	Properties bool `json:"properties,omitempty"`
	// CRDs are files, folders or globs inside the packages' module.
	CRDs []string `json:"crds,omitempty"`
	// CRDFiles are files, folders or globs from the configuration's folder.
	// Without Packages, the Go types are generated too.
	CRDFiles []string `json:"crdFiles,omitempty"`
	// StableCRDs are upstream's stable channel. What they lack is marked experimental.
	StableCRDs []string `json:"stableCRDs,omitempty"`
	// IgnoreMarkers are validation markers that controller-tools does not know.
	IgnoreMarkers []IgnoredMarker `json:"ignoreMarkers,omitempty"`
}

// HasCRDs reports whether the source's schemas come from CRDs.
func (s *Source) HasCRDs() bool { return len(s.CRDs)+len(s.CRDFiles) > 0 }

// IgnoredMarker lets generation pass over one marker.
type IgnoredMarker struct {
	Marker string `json:"marker"`
	Reason string `json:"reason"`
}

// Component is an exception to the generic projection of a kind, or of every
// kind of a group.
type Component struct {
	Group string `json:"group,omitempty"`
	Kind  string `json:"kind,omitempty"`
	// Prefix goes before the lower-case kind in the component's type name.
	Prefix string `json:"prefix,omitempty"`
	// OwnFields takes the object's own fields as properties, though it has a spec.
	OwnFields bool `json:"ownFields,omitempty"`
	// Rename maps a field to its property.
	Rename         map[string]string `json:"rename,omitempty"`
	DefaultsToName []string          `json:"defaultsToName,omitempty"`
	Reason         string            `json:"reason"`
}

// fileName is the file that [Find] looks for.
const fileName = "kindgen.yaml"

// Find returns the path of the kindgen.yaml in the working folder or in its
// nearest parent within the module, and else that of one in the working folder.
func Find() string {
	exists := func(name string) bool { _, err := os.Stat(name); return err == nil }
	for dir := "."; ; dir = filepath.Join(dir, "..") {
		if exists(filepath.Join(dir, fileName)) {
			return filepath.Join(dir, fileName)
		}
		if absolute, _ := filepath.Abs(dir); exists(filepath.Join(dir, "go.mod")) || absolute == filepath.Dir(absolute) {
			return fileName
		}
	}
}

// Read reads and checks a configuration. Faults in it are [kinds.Findings].
func Read(file string) (*Config, error) {
	data, err := document.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("%w; write a kindgen.yaml, start one with kindgen add PACKAGE, or name one with --config", err)
	}
	return Parse(file, data)
}

// Parse is [Read] for a file's text.
func Parse(file string, data []byte) (*Config, error) {
	c := &Config{Dir: filepath.Dir(file), file: file}
	var findings kinds.Findings
	if c.root, findings = kinds.UnmarshalConfig(data, c); !findings.HasError() {
		findings = c.check()
	}
	if err := findings.InFile(file).Err(); err != nil {
		return nil, err
	}
	return c, nil
}

// Fault returns a finding about one entry of the file.
func (c *Config) Fault(path, format string, args ...any) kinds.Finding {
	finding := kinds.FindingAt(c.root, path, kinds.CodeInvalidValue, format, args...)
	finding.File = c.file
	return finding
}

var packageName = regexp.MustCompile(`^[a-z][a-z0-9]*$`)

func (c *Config) check() kinds.Findings {
	var findings kinds.Findings
	fail := func(path, format string, args ...any) { findings = append(findings, c.Fault(path, format, args...)) }
	for key, folder := range map[string]*string{"output": &c.Output, "inventory": &c.Inventory} {
		if *folder == "" {
			continue
		}
		if *folder = path.Clean(*folder); !filepath.IsLocal(*folder) || *folder == "." {
			fail(key, "%q must be a folder below the one that holds this file", *folder)
		}
	}
	seen := map[string]bool{}
	for i, source := range c.Sources {
		at := fmt.Sprintf("sources[%d]", i)
		switch name := source.Name; {
		case !packageName.MatchString(name) || token.IsKeyword(name):
			fail(at+".name", "%q becomes a Go package's name: use lower-case letters and digits, and no Go keyword", name)
		case slices.Contains([]string{CatalogPackage, "main", "init", "internal", "testdata", "vendor"}, name):
			fail(at+".name", "the package name %q is reserved; choose another", name)
		case seen[name]:
			fail(at+".name", "another source is named %q", name)
		}
		seen[source.Name] = true
		if len(source.Packages) == 0 && (len(source.CRDFiles) == 0 || len(source.CRDs) > 0 || source.Builtin) {
			fail(at, "needs packages, or crdFiles alone")
		}
		if source.Properties && (source.Builtin || source.HasCRDs()) {
			fail(at+".properties", "a source of properties has only packages")
		}
		if source.Builtin && source.HasCRDs() {
			fail(at+".crds", "a builtin source has no CRDs; remove one of the two keys")
		}
		if len(source.StableCRDs) > 0 && len(source.CRDs) == 0 {
			fail(at+".stableCRDs", "stableCRDs are compared with crds, so name those too")
		}
		if len(source.IgnoreMarkers) > 0 && (source.Builtin || source.HasCRDs()) {
			fail(at+".ignoreMarkers", "this source's schemas do not come from markers; remove the key")
		}
		for j, pkg := range source.Packages {
			if pkg == "" || strings.ContainsAny(pkg[:1], "./-") || strings.ContainsAny(pkg, "@= ") {
				fail(fmt.Sprintf("%s.packages[%d]", at, j), "%q must be a whole import path; its version comes from go.mod", pkg)
			}
		}
	}
	return findings
}
