package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/kindsmith/kindsmith/tools/policy"
	"github.com/kindsmith/kindsmith/tools/validate"
	"github.com/kindsmith/kindsmith/tools/validate/report"
)

type validateFlags struct {
	validate.Config
	configFile, policyFile, output, colour string
	verbose                                bool
}

func validateCommand() *cobra.Command {
	var f validateFlags
	cmd := &cobra.Command{
		Use:   "validate [flags] PATH...",
		Short: "Check files, folders or standard input (-), each document as written",
		Example: `  kindsmith validate apps/
  kustomize build overlays/prod | kindsmith validate -
  kindsmith validate --crds <(kubectl get crds -o yaml) apps/`,
		RunE: f.run,
	}
	f.register(cmd)
	return cmd
}

// register adds the flags that validate and audit share.
func (f *validateFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.CRDs, "crds", nil, "a `PATH` of CRDs that outrank the pinned ones; may be repeated")
	flags.StringVar(&f.Catalog, "catalog", "", "a `DIR` of JSON Schemas that advise on kinds with no other schema")
	flags.StringVar(&f.policyFile, "policy", "", "an environment policy's `FILE`, to hold every object to")
	flags.BoolVar(&f.FailUnchecked, "fail-unchecked", false, "fail on an object that has no schema")
	flags.StringVar(&f.KubernetesVersion, "kubernetes-version", "", "the `RELEASE` that decides which built-in versions are served (default the pinned one)")
	flags.StringVar(&f.configFile, "config", "", "the settings `FILE` (default the nearest "+validate.ConfigName+")")
	flags.StringVarP(&f.output, "output", "o", "text", "the `FORMAT`: "+strings.Join(report.Formats(), ", "))
	flags.StringVar(&f.colour, "color", "auto", "`WHEN` to colour text and quote source lines: auto, always, never")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "list all that was not checked")
	completeFlag(cmd, "output", report.Formats)
}

func (f *validateFlags) run(cmd *cobra.Command, paths []string) error {
	if len(paths) == 0 {
		return errors.New("name a file or a folder to validate, or - for standard input")
	}
	style, err := f.style(cmd.OutOrStdout())
	if err != nil {
		return err
	}
	writer, err := report.New(f.output, cmd.OutOrStdout(), style)
	if err != nil {
		return err
	}
	options, err := f.options(cmd, ".", style)
	if err != nil {
		return err
	}
	summary, err := validate.Stream(cmd.Context(), paths, options, writer.Add)
	if err != nil {
		return err
	}
	if err := writer.Finish(summary); err != nil || summary.Errors == 0 {
		return err
	}
	return errFindings
}

func (f *validateFlags) options(cmd *cobra.Command, dir string, style report.Style) (options validate.Options, err error) {
	options.Stdin, options.SourceLines = cmd.InOrStdin(), style.SourceLines
	if options.Config, err = f.config(cmd, dir); err == nil && f.policyFile != "" {
		options.Policy, err = policy.Read(f.policyFile)
	}
	return options, err
}

// config lays the flags over the settings file.
func (f *validateFlags) config(cmd *cobra.Command, dir string) (config validate.Config, err error) {
	if f.configFile != "" {
		config, err = validate.ReadConfig(f.configFile)
	} else {
		config, err = validate.FindConfig(dir)
	}
	config.CRDs = append(config.CRDs, f.CRDs...)
	if cmd.Flags().Changed("fail-unchecked") {
		config.FailUnchecked = f.FailUnchecked
	}
	config.KubernetesVersion, config.Catalog = cmp.Or(f.KubernetesVersion, config.KubernetesVersion), cmp.Or(f.Catalog, config.Catalog)
	return config, err
}

func (f *validateFlags) style(out io.Writer) (report.Style, error) {
	if !slices.Contains([]string{"auto", "always", "never"}, f.colour) {
		return report.Style{}, fmt.Errorf("--color is auto, always or never, not %q", f.colour)
	}
	onTerminal := isTerminal(out)
	return report.Style{
		SourceLines: onTerminal || f.colour == "always",
		Colour:      f.colour == "always" || f.colour == "auto" && onTerminal && os.Getenv("NO_COLOR") == "",
		Verbose:     f.verbose,
	}, nil
}

func isTerminal(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}
