package validate

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
)

// Ignore removes the findings that match all of its fields.
type Ignore struct {
	Code kinds.Code `json:"code,omitempty"`
	Kind string     `json:"kind,omitempty"`
	// Path matches a field and all below it. In it, [] or [*] is any item or key.
	Path string `json:"path,omitempty"`
	// File is a glob, in which ** is any number of folders.
	File   string `json:"file,omitempty"`
	Reason string `json:"reason"`
}

// Ignores applies a configuration's ignores to the results of one run.
type Ignores struct {
	config *Config
	paths  []*regexp.Regexp
	used   []bool
}

// NewIgnores checks a configuration and returns its ignores.
func NewIgnores(config *Config) (*Ignores, error) {
	out := &Ignores{config: config, used: make([]bool, len(config.Ignore))}
	anyKey := strings.NewReplacer(`\[\]`, `\[[^\]]*\]`, `\[\*\]`, `\[[^\]]*\]`)
	for _, ignore := range config.Ignore {
		path, err := regexp.Compile(`^` + anyKey.Replace(regexp.QuoteMeta(ignore.Path)) + `($|[.\[])`)
		if err != nil {
			return nil, err
		}
		out.paths = append(out.paths, path)
	}
	return out, config.check().Err()
}

// Apply removes a result's ignored findings and returns how many there were.
func (x *Ignores) Apply(r *Result) int {
	before := len(r.Findings)
	r.Findings = slices.DeleteFunc(r.Findings, func(f kinds.Finding) (ignored bool) {
		for i, ignore := range x.config.Ignore {
			if (ignore.Code == "" || ignore.Code == f.Code) && (ignore.Kind == "" || ignore.Kind == r.Kind) &&
				(ignore.Path == "" || x.paths[i].MatchString(f.Path)) && (ignore.File == "" || x.config.matches(ignore.File, f.File)) {
				ignored, x.used[i] = true, true
			}
		}
		return ignored
	})
	if r.settle(); r.Status == Unchecked && r.Reason == "" {
		r.Reason = "the finding that kept it from being checked is ignored"
	}
	return before - len(r.Findings)
}

// Unused returns a warning for each ignore that has matched nothing.
func (x *Ignores) Unused() kinds.Findings {
	var findings kinds.Findings
	for i, used := range x.used {
		if !used {
			finding := x.config.fault(fmt.Sprintf("ignore[%d]", i), "matches no finding; remove it if the cause is gone")
			finding.Severity, finding.Code = kinds.Warning, CodeUnusedIgnore
			findings = append(findings, finding)
		}
	}
	return findings
}
