package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/filetree"
	"github.com/kindsmith/kindsmith/tools/app/builtin"
	"github.com/kindsmith/kindsmith/tools/explain"
	"github.com/kindsmith/kindsmith/tools/schemas"
	"github.com/kindsmith/kindsmith/tools/validate"
)

// catalogFlags give a command the kinds that validate would start with.
type catalogFlags struct{ crds []string }

func (f *catalogFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.crds, "crds", nil, "a `PATH` of CRDs that outrank the pinned ones; may be repeated")
}

func (f *catalogFlags) catalog() (*kinds.Catalog, error) {
	config, err := validate.FindConfig(".")
	if err != nil {
		return nil, err
	}
	config.CRDs = append(config.CRDs, f.crds...)
	checker, err := validate.NewChecker(validate.Options{Config: config})
	if err != nil {
		return nil, err
	}
	return checker.Catalog(), nil
}

func explainCommand() *cobra.Command {
	var from catalogFlags
	var output textOrJSON
	var apiVersion string
	cmd := &cobra.Command{
		Use:     "explain [flags] KIND[.path]",
		Short:   "Show a field's type, default, limits, rules and fidelity spots",
		Example: "  kindsmith explain HelmRelease.spec.chartRef\n  kindsmith explain deployment.spec.template.spec.containers.ports\n  kindsmith explain trait/scaler",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			catalog, err := from.catalog()
			if err != nil {
				return err
			}
			explanation, err := explainKindOrElement(catalog, args[0], apiVersion)
			if err != nil {
				return err
			}
			return output.write(cmd.OutOrStdout(), explanation, explanation.WriteText)
		},
		ValidArgsFunction: func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			catalog, err := from.catalog()
			if err != nil || len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return explain.Complete(catalog, typed, apiVersion), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
		},
	}
	from.register(cmd)
	output.register(cmd)
	cmd.Flags().StringVar(&apiVersion, "api-version", "", "the kind's `GROUP/VERSION`, or its group (default the preferred version)")
	return cmd
}

// explainKindOrElement takes a bare name for a kind's, unless only a type of an application has it.
func explainKindOrElement(catalog *kinds.Catalog, query, apiVersion string) (*explain.Explanation, error) {
	name, _, _ := strings.Cut(query, ".")
	if _, err := explain.Find(catalog, name, apiVersion); err != nil && apiVersion == "" {
		registry := builtin.Registry()
		if _, err := explain.Element(registry, name); err == nil || strings.Contains(name, "/") {
			return explain.Element(registry, query)
		}
	}
	return explain.Query(catalog, query, apiVersion)
}

func schemasCommand() *cobra.Command {
	var from catalogFlags
	var dir string
	cmd := &cobra.Command{
		Use:   "schemas --out DIR",
		Short: "Write JSON Schema for editors and kubeconform",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if dir == "" {
				return errors.New("name a folder for the schemas with --out")
			}
			catalog, err := from.catalog()
			if err != nil {
				return err
			}
			ctx, stop := filetree.Interruptible(cmd.Context())
			defer stop()
			count, err := schemas.Write(ctx, catalog, builtin.Registry(), dir)
			if err == nil {
				fmt.Fprintf(cmd.OutOrStdout(), "%d files in %s\n", count, kinds.Printable(dir))
			}
			return err
		},
	}
	from.register(cmd)
	cmd.Flags().StringVar(&dir, "out", "", "the `DIR` to write to")
	return cmd
}
