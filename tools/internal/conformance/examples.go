package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/app/builtin"
	"github.com/kindsmith/kindsmith/tools/internal/reach"
)

// checkExamples sends the server what the example applications build to.
// A custom resource is sent if the folder of CRDs defines its kind.
func (s *server) checkExamples(ctx context.Context, crds string) (accepted bool, err error) {
	result, err := buildExamples(ctx)
	if err == nil && crds != "" {
		err = s.install(ctx, crds)
	}
	if err != nil {
		return false, err
	}
	var sent, refused, skipped int
	for _, bundle := range result.Bundles {
		for _, o := range bundle.Objects() {
			create, err := creator(nil), errNotServed
			if descriptor := reach.Pinned().Find(o.Root.GetString("apiVersion"), o.Kind()); descriptor != nil {
				create, err = s.creator(ctx, descriptor.Describe())
			}
			if errors.Is(err, errNotServed) {
				skipped++
				continue
			} else if err != nil {
				return false, err
			}
			root := o.Root.With(o.Root.Get("metadata").Without("namespace"))
			refusal, err := create("default", root.AppendJSON(nil))
			if sent++; err != nil {
				return false, err
			} else if refusal != "" {
				refused++
				fmt.Printf("%s: %s\n", o, refusal)
			}
		}
	}
	fmt.Printf("example applications: %d objects sent, %d refused, %d of kinds that are not installed\n", sent, refused, skipped)
	return sent > 0 && refused == 0, nil
}

func buildExamples(ctx context.Context) (*app.Result, error) {
	var inputs []app.Input
	for _, name := range []string{"profile", "shop", "platform"} {
		name = "testdata/applications/" + name + ".yaml"
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, app.Input{Name: name, Data: data})
	}
	return builtin.Registry().Build(ctx, inputs[1:], app.Options{Profiles: inputs[:1], Offline: true})
}

// install creates the CRDs of a folder, and waits for each to be served.
func (s *server) install(ctx context.Context, folder string) error {
	objects, err := readManifests(folder)
	for i := 0; i < len(objects) && err == nil; i++ {
		var root document.Node
		if root, err = document.FromValue(objects[i]); err != nil || root.GetString("kind") != "CustomResourceDefinition" {
			continue
		}
		err = s.client.Post().AbsPath("/apis/apiextensions.k8s.io/v1/customresourcedefinitions").SetHeader("Content-Type", "application/json").Body(root.AppendJSON(nil)).Do(ctx).Error()
		for _, version := range root.Items("spec", "versions") {
			k := &kinds.Kind{Group: root.GetString("spec", "group"), Version: version.GetString("name"), Kind: root.GetString("spec", "names", "kind")}
			if err == nil && version.IsTrue("served") {
				err = wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
					_, err := s.creator(ctx, k)
					return err == nil, nil
				})
			}
		}
	}
	return err
}
