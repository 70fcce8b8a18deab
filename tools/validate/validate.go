// Package validate checks Kubernetes documents, each as written, and answers
// as the API server would to a strict create. It opens no network connection.
package validate

import (
	"context"
	"io"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/tools/policy"
)

// Options are the settings of a run. The zero value checks against the pinned kinds.
type Options struct {
	// Sources are checked against before the pinned ones.
	Sources []*kinds.Source
	// Config holds the settings that a .kindsmith.yaml has too.
	Config
	// Policy, if set, holds every object too.
	Policy *policy.Policy
	// Stdin is what the path "-" reads.
	Stdin io.Reader
	// SourceLines asks for [Result.SourceLines].
	SourceLines bool
}

// Report is a whole run.
type Report struct {
	Results []Result
	Summary Summary
}

// Paths checks files and folders, and returns every result. An error means
// that the run could not be made; faults in the documents are in the report.
func Paths(ctx context.Context, paths []string, options Options) (*Report, error) {
	var report Report
	var err error
	report.Summary, err = Stream(ctx, paths, options, func(r *Result) error {
		report.Results = append(report.Results, *r)
		return nil
	})
	return &report, err
}

// Stream is [Paths] for input of any size. It checks in parallel, and hands
// each result to emit in input order.
func Stream(ctx context.Context, paths []string, options Options, emit func(*Result) error) (Summary, error) {
	ignores, err := NewIgnores(&options.Config)
	if err != nil {
		return Summary{}, err
	}
	inputs, err := findInputs(paths, &options.Config)
	if err != nil {
		return Summary{}, err
	}
	defer closeInputs(inputs)
	// A CRD anywhere in the input bears on every document, so look for those first.
	if err := scanInputs(ctx, inputs, options.Stdin); err != nil {
		return Summary{}, err
	}
	c, err := NewChecker(options)
	if err != nil {
		return Summary{}, err
	}
	if crds := declaredIn(inputs); len(crds) > 0 {
		c = c.With(crds...)
	}
	var summary Summary
	for done := range c.checkAll(ctx, inputs) {
		if done.err != nil {
			return summary, done.err
		}
		summary.PassedOver += done.passedOver
		for i := range done.results {
			result := &done.results[i]
			summary.Ignored += ignores.Apply(result)
			summary.Add(result)
			if err := emit(result); err != nil {
				return summary, err
			}
		}
	}
	summary.Findings = ignores.Unused()
	summary.Warnings += len(summary.Findings)
	return summary, ctx.Err()
}
