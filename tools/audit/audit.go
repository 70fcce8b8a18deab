// Package audit builds a Flux repository as Flux would, and checks the objects,
// their references and Fleet's tenant policy. It writes nothing into the
// repository, reads nothing outside it, and opens no connection unless told to fetch.
package audit

import (
	"context"
	"fmt"
	"os"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/tools/internal/fetch"
	"github.com/kindsmith/kindsmith/tools/internal/kustom"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
	"github.com/kindsmith/kindsmith/tools/internal/tree"
	"github.com/kindsmith/kindsmith/tools/validate"
)

// The codes of the findings that only an audit has.
const (
	CodeBuild       kinds.Code = "build"
	CodeVariable    kinds.Code = "variable"
	CodeChart       kinds.Code = "chart"
	CodeReference   kinds.Code = "missing-reference"
	CodeCycle       kinds.Code = "cycle"
	CodeFleetPolicy kinds.Code = "fleet-policy"
	// These are warnings.
	CodeAppliedTwice kinds.Code = "applied-twice"
	CodeUnpinned     kinds.Code = "unpinned"
	CodeFetch        kinds.Code = "fetch"
	CodeEncrypted    kinds.Code = "not-decrypted"
)

// Options are the settings of an audit. The zero value finds the clusters and stays offline.
type Options struct {
	validate.Options
	// Entries are the clusters' entry points, from the audited folder. The
	// default is the configuration's clusters, or else those that the repository shows.
	Entries []string
	// Variables are substituted in every cluster, as those of a [validate.Cluster] are.
	Variables map[string]string
	// Fetch lets charts and OCI artifacts be downloaded into the cache.
	Fetch bool
	// CacheDir defaults to kindsmith in the user's cache folder.
	CacheDir string
	// Progress, if set, is told of each build, one call at a time. The total grows as builds find more.
	Progress func(done, total int)
}

// Report is a whole audit.
type Report struct {
	validate.Report

	clusters []*cluster
}

// audit is one run.
type audit struct {
	*Options
	ctx context.Context
	// repository has every file, and published those that Flux would see.
	repository, published *tree.Tree
	survey                *survey
	checker               *validate.Checker
	fetcher               *fetch.Client
	progress              progress
}

// Dir audits the repository in a folder. An error means that the run could
// not be made; faults in the repository are in the report.
func Dir(ctx context.Context, dir string, options Options) (*Report, error) {
	go kustom.Prepare()
	ignores, err := validate.NewIgnores(&options.Config)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, fmt.Errorf("an audit needs a folder: %w", err)
	}
	defer root.Close()
	a := &audit{Options: &options, ctx: ctx, fetcher: &fetch.Client{Dir: options.CacheDir, Online: options.Fetch}, progress: progress{report: options.Progress}}
	if options.Policy != nil {
		a.fetcher.Allow = options.Policy.CheckHost
	}
	if a.repository, err = tree.Open(root, manifest.DisplayName(dir)); err != nil {
		return nil, err
	}
	if a.checker, err = validate.NewChecker(options.Options); err != nil {
		return nil, err
	}
	a.published = a.repository.Ignoring("")
	a.survey = newSurvey(ctx, a.published)
	entries, err := a.entries(dir)
	if err != nil {
		return nil, err
	}
	report := &Report{}
	for _, settings := range entries {
		c := a.newCluster(settings)
		c.expand()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		c.check()
		report.clusters = append(report.clusters, c)
	}
	a.summarise(report, ignores)
	return report, ctx.Err()
}
