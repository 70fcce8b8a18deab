package report

import (
	"bufio"
	"encoding/json"
	"errors"
	"net/url"
	"path/filepath"
	"slices"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/tools/validate"
)

// sarifWriter writes SARIF 2.1.0, which code scanning services read.
type sarifWriter struct {
	out *bufio.Writer
	run sarifRun
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name  string      `json:"name"`
			Rules []sarifRule `json:"rules,omitempty"`
		} `json:"driver"`
	} `json:"tool"`
	ColumnKind string        `json:"columnKind"`
	Results    []sarifResult `json:"results"`
}

type sarifRule struct {
	ID kinds.Code `json:"id"`
}

type sarifResult struct {
	RuleID  kinds.Code     `json:"ruleId"`
	Level   kinds.Severity `json:"level"`
	Message struct {
		Text string `json:"text"`
	} `json:"message"`
	Locations [1]struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine   int `json:"startLine"`
				StartColumn int `json:"startColumn"`
			} `json:"region,omitzero"`
		} `json:"physicalLocation"`
	} `json:"locations"`
}

func (w *sarifWriter) Add(r *validate.Result) error {
	w.add(r.Object(), r.Findings)
	return nil
}

func (w *sarifWriter) add(object string, findings kinds.Findings) {
	for _, f := range findings {
		result := sarifResult{RuleID: f.Code, Level: f.Severity}
		result.Message.Text = describe(object, f.Path, f.Message)
		place := &result.Locations[0].Physical
		place.Artifact.URI = (&url.URL{Path: filepath.ToSlash(f.File)}).String()
		place.Region.StartLine, place.Region.StartColumn = f.Line, f.Column
		w.run.Results = append(w.run.Results, result)
		if rules := &w.run.Tool.Driver.Rules; !slices.Contains(*rules, sarifRule{f.Code}) {
			*rules = append(*rules, sarifRule{f.Code})
		}
	}
}

func (w *sarifWriter) Finish(summary validate.Summary) error {
	w.add("", summary.Findings)
	w.run.Tool.Driver.Name, w.run.ColumnKind = "kindsmith", "unicodeCodePoints"
	if w.run.Results == nil {
		w.run.Results = []sarifResult{} // null would mean that the tool did not run
	}
	encoder := json.NewEncoder(w.out)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{w.run}})
	return errors.Join(err, w.out.Flush())
}
