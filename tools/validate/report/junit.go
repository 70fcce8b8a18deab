package report

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/tools/validate"
)

// junitWriter writes a suite for each file and a case for each object.
type junitWriter struct {
	out *bufio.Writer
	all junitSuites
}

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	ClassName string        `xml:"classname,attr"`
	File      string        `xml:"file,attr"`
	Line      int           `xml:"line,attr"`
	Failure   *junitOutcome `xml:"failure"`
	Skipped   *junitOutcome `xml:"skipped"`
	Warnings  string        `xml:"system-out,omitempty"`
}

type junitOutcome struct {
	Message string     `xml:"message,attr"`
	Type    kinds.Code `xml:"type,attr,omitempty"`
	Text    string     `xml:",chardata"`
}

func (w *junitWriter) Add(r *validate.Result) error {
	c := junitCase{Name: cmp.Or(r.Object(), fmt.Sprintf("line %d", r.Line)), ClassName: r.File, File: r.File, Line: r.Line}
	if first, failed := errors.AsType[kinds.Finding](r.Findings.Err()); failed {
		c.Failure = &junitOutcome{Message: describe("", first.Path, first.Message), Type: first.Code, Text: r.Findings.Error()}
	} else if c.Warnings = r.Findings.Error(); r.Status == validate.Unchecked {
		c.Skipped = &junitOutcome{Message: r.Reason}
	}
	if len(w.all.Suites) == 0 || w.all.Suites[len(w.all.Suites)-1].Name != r.File {
		w.all.Suites = append(w.all.Suites, junitSuite{Name: r.File})
	}
	suite := &w.all.Suites[len(w.all.Suites)-1]
	suite.Cases = append(suite.Cases, c)
	for _, counts := range []*junitCounts{&suite.junitCounts, &w.all.junitCounts} {
		if counts.Tests++; c.Failure != nil {
			counts.Failures++
		} else if c.Skipped != nil {
			counts.Skipped++
		}
	}
	return nil
}

func (w *junitWriter) Finish(summary validate.Summary) error {
	for _, f := range summary.Findings {
		_ = w.Add(&validate.Result{File: f.File, Line: f.Line, Findings: kinds.Findings{f}}) // it only collects
	}
	w.all.Name = "kindsmith"
	text, err := xml.MarshalIndent(w.all, "", "  ")
	fmt.Fprintf(w.out, "%s%s\n", xml.Header, text)
	return errors.Join(err, w.out.Flush())
}
