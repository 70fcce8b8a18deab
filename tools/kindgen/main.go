// Kindgen generates Go kinds from the pinned modules that a kindgen.yaml names.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/gen"
	"github.com/kindsmith/kindsmith/inventory"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/filetree"
)

const (
	exitClean = iota
	exitFindings
	exitFailure
)

func main() {
	// Nearly all that is allocated lives to the end, so collecting early is wasted.
	debug.SetGCPercent(300)
	os.Exit(run(os.Args[1:], os.Stdout, os.Stderr))
}

// errReported ends a run whose output has already said what is wrong.
var errReported = errors.New("reported")

type flags struct {
	config, output, base, name string
	check                      bool
}

func run(args []string, stdout, stderr io.Writer) int {
	var f flags
	root := &cobra.Command{
		Use: "kindgen", Short: "Generate Go kinds from the pinned modules that a kindgen.yaml names",
		Args: cobra.NoArgs, RunE: f.generate,
		SilenceErrors: true, SilenceUsage: true, CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		Version: inventory.VersionText(nil, "k8s.io/apiextensions-apiserver", "k8s.io/apimachinery", "k8s.io/gengo/v2", "sigs.k8s.io/controller-tools"),
	}
	root.SetVersionTemplate("kindgen {{.Version}}")
	root.PersistentFlags().StringVar(&f.config, "config", gen.FindConfig(), "the configuration `FILE`")
	root.Flags().BoolVar(&f.check, "check", false, "write nothing, and exit 1 if the files on disk differ or a decision is pending")
	root.Flags().StringVarP(&f.output, "output", "o", "text", "the `FORMAT` of the report of what changed: text, markdown, json")
	root.Flags().StringVar(&f.base, "base", "", "report against a git `REVISION`, not against the files on disk")
	add := &cobra.Command{
		Use: "add PACKAGE[@VERSION] | FILE.yaml", Short: "Write a source's entry, with its API packages and its CRDs",
		Args: cobra.ExactArgs(1), RunE: f.add,
	}
	add.Flags().StringVar(&f.name, "name", "", "the `NAME` of the generated package (default the module's)")
	root.AddCommand(add)
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)

	err := root.Execute()
	switch findings, isFindings := errors.AsType[kinds.Findings](err); {
	case err == nil:
		return exitClean
	case errors.Is(err, errReported):
		return exitFindings
	case isFindings:
		fmt.Fprintln(stderr, findings)
		return exitFindings
	default:
		for line := range strings.Lines("kindgen: " + err.Error()) {
			fmt.Fprintln(stderr, kinds.Printable(strings.TrimSpace(line)))
		}
		return exitFailure
	}
}

func warn(cmd *cobra.Command, warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "kindgen: warning:", kinds.Printable(warning))
	}
}

func (f *flags) add(cmd *cobra.Command, args []string) error {
	added, err := gen.Add(f.config, args[0], f.name)
	if err != nil {
		return err
	}
	warn(cmd, added.Warnings)
	out := cmd.OutOrStdout()
	fmt.Fprintf(out, "%s: source %s\n", f.config, added.Name)
	for _, pkg := range added.Packages {
		fmt.Fprintln(out, "  package", pkg)
	}
	for _, crds := range added.CRDs {
		fmt.Fprintln(out, "  CRDs in", kinds.Printable(crds))
	}
	if len(added.CRDs) == 0 {
		fmt.Fprintln(out, "  schemas from markers, as the module ships no CRD of these kinds")
	}
	fmt.Fprintln(out, "Run kindgen to generate it, and then go mod tidy.")
	return nil
}

func (f *flags) generate(cmd *cobra.Command, _ []string) error {
	if !slices.Contains([]string{"text", "markdown", "json"}, f.output) {
		return fmt.Errorf("--output is text, markdown or json, not %q", f.output)
	}
	output, err := gen.Generate(f.config)
	if err != nil {
		return err
	}
	report, warnings, err := output.Report(f.base)
	if err == nil && !f.check {
		ctx, stop := filetree.Interruptible(cmd.Context())
		err = output.Write(ctx)
		stop()
	}
	if err != nil {
		return err
	}
	warn(cmd, warnings)
	// Standard output holds the report alone where a program reads it.
	out, rest := cmd.OutOrStdout(), cmd.ErrOrStderr()
	if f.output == "text" {
		rest = out
	}
	drifted := f.check && output.Changed() > 0
	if drifted {
		fmt.Fprintln(rest, output.Drift())
	}
	switch f.output {
	case "json":
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(map[string]any{"version": 1, "modules": report.Modules, "changes": report.Changes})
	case "markdown":
		_, err = fmt.Fprint(out, report.Markdown())
	default:
		if text := report.Text(); text != "" {
			_, err = fmt.Fprintln(out, text)
		}
	}
	summarise(rest, output, drifted)
	if err == nil && (drifted || f.check && len(output.Pending) > 0) {
		return errReported
	}
	return err
}

func summarise(out io.Writer, output *gen.Output, drifted bool) {
	if len(output.Pending) > 0 {
		fmt.Fprintf(out, "To settle, or kindgen --check fails\n  %s\n\n", strings.ReplaceAll(output.Pending.Error(), "\n", "\n  "))
	}
	if drifted {
		fmt.Fprintln(out, "The generated files are out of date. To mend them, run this command without --check.")
		return
	}
	count := 0
	for _, source := range output.Sources {
		count += len(source.Kinds)
	}
	fmt.Fprintf(out, "kinds: %d, sources: %d, files changed: %d\n", count, len(output.Sources), output.Changed())
}
