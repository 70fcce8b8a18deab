package validate

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
)

// ConfigName is the file that [FindConfig] looks for.
const ConfigName = ".kindsmith.yaml"

// Config is the content of a .kindsmith.yaml.
type Config struct {
	// CRDs are files and folders of CRDs, which outrank the pinned ones.
	CRDs []string `json:"crds,omitempty"`
	// Catalog is a folder of JSON Schemas, which advise on the kinds that have no other schema.
	Catalog string `json:"catalog,omitempty"`
	// Exclude are globs of the files and folders to leave out of a folder.
	Exclude []string `json:"exclude,omitempty"`
	// FailUnchecked makes an error of an object that has no schema.
	FailUnchecked bool `json:"failUnchecked,omitempty"`
	// KubernetesVersion, such as "1.33", decides which built-in versions are
	// deprecated, removed or yet to come. The default is the pinned release.
	KubernetesVersion string   `json:"kubernetesVersion,omitempty"`
	Ignore            []Ignore `json:"ignore,omitempty"`
	// Clusters are for an audit.
	Clusters []Cluster `json:"clusters,omitempty"`

	// file and root are set if the settings were read from a file. Globs start at its folder.
	file string
	root *document.Node
}

// FindConfig reads the .kindsmith.yaml of a folder or of its nearest parent,
// looking no higher than a repository's top. Without one it returns the defaults.
func FindConfig(dir string) (Config, error) {
	dir, err := filepath.Abs(dir)
	for ; err == nil; dir = filepath.Dir(dir) {
		config, err := ReadConfig(filepath.Join(dir, ConfigName))
		if !errors.Is(err, os.ErrNotExist) {
			return config, err
		}
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil || dir == filepath.Dir(dir) {
			break
		}
	}
	return Config{}, err
}

// ReadConfig reads a configuration file, whose paths start at its own folder.
// Faults in it are [kinds.Findings].
func ReadConfig(file string) (Config, error) {
	data, err := document.ReadFile(file)
	if err != nil {
		return Config{}, err
	}
	c := Config{file: manifest.DisplayName(file)}
	var findings kinds.Findings
	if c.root, findings = kinds.UnmarshalConfig(data, &c); findings.HasError() {
		return Config{}, findings.InFile(c.file).Err()
	}
	resolve := func(path *string) {
		if *path != "" && !filepath.IsAbs(*path) {
			*path = filepath.Join(filepath.Dir(file), *path)
		}
	}
	resolve(&c.Catalog)
	for i := range c.CRDs {
		resolve(&c.CRDs[i])
	}
	return c, c.check().Err()
}

func (c *Config) fault(path, format string, args ...any) kinds.Finding {
	root := c.root
	if root == nil {
		root = &document.Node{}
	}
	finding := kinds.FindingAt(root, path, kinds.CodeInvalidValue, format, args...)
	finding.File = c.file
	return finding
}

func (c *Config) check() kinds.Findings {
	var findings kinds.Findings
	checkGlob := func(path, glob string) {
		if !doublestar.ValidatePattern(glob) {
			findings = append(findings, c.fault(path, "%q is not a glob", glob))
		}
	}
	for i, glob := range c.Exclude {
		checkGlob(fmt.Sprintf("exclude[%d]", i), glob)
	}
	for i, ignore := range c.Ignore {
		at := fmt.Sprintf("ignore[%d]", i)
		checkGlob(at+".file", ignore.File)
		if ignore == (Ignore{Reason: ignore.Reason}) {
			findings = append(findings, c.fault(at, "would ignore every finding; give a code, kind, path or file"))
		}
		if ignore.Reason == "" {
			findings = append(findings, c.fault(at, "needs a reason"))
		}
	}
	if _, err := parseRelease(c.KubernetesVersion); err != nil {
		findings = append(findings, c.fault("kubernetesVersion", "%v", err))
	}
	return findings
}

// matches reports whether a glob matches a file, or a folder that holds it.
func (c *Config) matches(glob, file string) bool {
	if dir := filepath.Dir(c.file); dir != "." && file != stdinName {
		absoluteDir, _ := filepath.Abs(dir) // on failure the file stays as it is named
		absoluteFile, _ := filepath.Abs(file)
		if relative, err := filepath.Rel(absoluteDir, absoluteFile); err == nil {
			file = relative
		}
	}
	glob, file = filepath.ToSlash(filepath.Clean(glob)), filepath.ToSlash(file)
	return doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**", file)
}
