package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/app"
	"github.com/kindsmith/kindsmith/tools/app/builtin"
	"github.com/kindsmith/kindsmith/tools/policy"
)

type buildFlags struct {
	app.Options
	profiles   []string
	policyFile string
}

func buildCommand() *cobra.Command {
	var f buildFlags
	cmd := &cobra.Command{
		Use:     "build [flags] FILE...",
		Short:   "Compile applications, from files or standard input (-), into checked objects",
		Example: "  kindsmith build app.yaml\n  kindsmith build --profile production.yaml --policy policy.yaml app.yaml | kubectl apply -f -",
		RunE: func(cmd *cobra.Command, files []string) error {
			if len(files) == 0 {
				return errors.New("name an application's file, or - for standard input")
			}
			result, err := f.build(cmd, files)
			if err != nil {
				return reportProblems(cmd.ErrOrStderr(), err)
			}
			return result.WriteYAML(cmd.OutOrStdout())
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.profiles, "profile", nil, "a `FILE` with the ClusterProfile or CapabilityDefinitions; may be repeated")
	flags.StringVar(&f.policyFile, "policy", "", "an environment policy's `FILE` (default one that denies host access and privilege)")
	flags.StringVarP(&f.Namespace, "namespace", "n", "", "the `NAMESPACE` to build for (default the application's own)")
	flags.StringVar(&f.FluxNamespace, "flux-namespace", "", "the `NAMESPACE` of Flux's objects (default the application's)")
	f.registerShared(cmd)
	return cmd
}

// registerShared adds the flags that layout takes too.
func (f *buildFlags) registerShared(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Domain, "domain", app.DefaultDomain, "the `DOMAIN` of the tier annotation and the component label")
	flags.StringArrayVar(&f.ReservedKeys, "reserved-key", nil, "a label or annotation `KEY`, or a prefix ending in /, that no object may have; may be repeated")
	flags.StringArrayVar(&f.CRDs, "crds", nil, "a `PATH` of CRDs that outrank the pinned ones; may be repeated")
	flags.BoolVar(&f.Offline, "offline", false, "take charts and manifests from the cache alone")
	flags.StringVar(&f.CacheDir, "cache", "", "the cache's `DIR` (default kindsmith in the user's cache folder)")
}

// reportProblems prints an error that is the input's fault.
func reportProblems(stderr io.Writer, err error) error {
	if problems, ok := errors.AsType[app.Problems](err); ok {
		fmt.Fprintln(stderr, problems)
		return errFindings
	}
	return err
}

func (f *buildFlags) build(cmd *cobra.Command, files []string) (*app.Result, error) {
	inputs, err := readInputs(cmd, files)
	if err == nil {
		f.Profiles, err = readInputs(cmd, f.profiles)
	}
	if err == nil && f.policyFile != "" {
		f.Policy, err = policy.Read(f.policyFile)
	}
	if err != nil {
		return nil, err
	}
	silenceLibraries()
	result, err := builtin.Registry().Build(cmd.Context(), inputs, f.Options)
	if err == nil && len(result.Warnings) > 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), result.Warnings)
	}
	return result, err
}

func readInputs(cmd *cobra.Command, files []string) (inputs []app.Input, err error) {
	for _, name := range files {
		in := app.Input{Name: name}
		if name == "-" {
			in.Data, err = document.ReadAll(cmd.InOrStdin())
		} else {
			in.Data, err = document.ReadFile(name)
		}
		if err != nil {
			return nil, err
		}
		inputs = append(inputs, in)
	}
	return inputs, nil
}
