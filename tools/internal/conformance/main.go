// Conformance holds our verdicts on built-in kinds against a real API server.
// It starts etcd and kube-apiserver from PATH on loopback, and sends them
// seeded documents as dry runs.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"

	"github.com/kindsmith/kindsmith/generated/k8s"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/sample"
)

var (
	tries   = flag.Int("tries", 20000, "how many edits to try for each kind")
	seed    = flag.Uint64("seed", 1, "the seed of the edits")
	only    = flag.String("kind", "", "a `pattern` of the kinds to check, as in 'apps/v1 Deployment'")
	from    = flag.String("from", "testdata/builtin", "a `folder` of manifests to start from")
	crds    = flag.String("crds", "", "a `folder` of CRDs to install for the example applications' custom resources")
	verbose = flag.Bool("v", false, "print the document of each disagreement")
)

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	agreed, err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "conformance:", err)
		os.Exit(2)
	}
	if !agreed {
		os.Exit(1)
	}
}

func run(ctx context.Context) (agreed bool, err error) {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return false, err
	}
	starts, err := readManifests(*from)
	if err != nil {
		return false, err
	}
	s, stop, err := startServer(ctx)
	if err != nil {
		return false, err
	}
	defer stop()
	var total tally
	for _, descriptor := range k8s.Source.Kinds {
		k := descriptor.Describe()
		if !wanted.MatchString(k.String()) || notAuthored[k.Kind] != "" {
			continue
		}
		create, err := s.creator(ctx, k)
		if errors.Is(err, errNotServed) {
			continue
		} else if err != nil {
			return false, err
		}
		maker := sample.New(k, *seed)
		maker.Skip = func(typeName, field string) bool {
			return s.lacks(typeName, field) || notAuthored[typeName+"."+field] != ""
		}
		e := newExplorer(descriptor, maker, create)
		if err := e.explore(starts, *tries); err != nil {
			return false, err
		}
		fmt.Printf("%s: %s\n", k, e.tally)
		total = tally{total.valid + e.valid, total.invalid + e.invalid, total.wronglyRefused + e.wronglyRefused, total.missed + e.missed}
	}
	fmt.Printf("kube-apiserver %s, kinds pinned at %s: %s\n", s.version, k8s.PodKind.Pin().Version, total)
	accepted, err := s.checkExamples(ctx, *crds)
	return accepted && total.valid > 0 && total.wronglyRefused+total.missed == 0, err
}

func readManifests(folder string) (objects []sample.Object, err error) {
	err = filepath.WalkDir(folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(name)
		for doc := range document.All(data) {
			if object, ok := doc.Root.Value().(sample.Object); ok {
				objects = append(objects, object)
			}
		}
		return err
	})
	return objects, err
}
