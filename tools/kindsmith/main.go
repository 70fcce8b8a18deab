// Kindsmith checks Kubernetes documents offline, as the API server would.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/generated/catalog/tables"
	"github.com/kindsmith/kindsmith/inventory"
	"github.com/kindsmith/kindsmith/kinds"
	_ "github.com/kindsmith/kindsmith/tools/kindsmith/internal/headroom" // paces the collector
)

const (
	exitClean = iota
	exitFindings
	exitFailure
)

// errFindings ends a command whose report has already said what is wrong.
var errFindings = errors.New("the input has errors")

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:           "kindsmith",
		Short:         "Check Kubernetes documents offline, as the API server would",
		SilenceErrors: true,
		SilenceUsage:  true,
		Version:       inventory.VersionText(tables.Sources, "helm.sh/helm/v4", "sigs.k8s.io/kustomize/api"),
	}
	root.SetVersionTemplate("kindsmith {{.Version}}")
	root.AddCommand(validateCommand(), auditCommand(), buildCommand(), layoutCommand(), kindsCommand(), explainCommand(), schemasCommand())
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	if len(args) == 0 {
		fmt.Fprint(stderr, root.UsageString())
		return exitFailure
	}
	switch err := root.Execute(); {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	default:
		for line := range strings.Lines(strings.TrimSpace(err.Error())) {
			if line = strings.TrimSpace(line); line != "" {
				fmt.Fprintln(stderr, "kindsmith:", kinds.Printable(line))
			}
		}
		return exitFailure
	}
}

// textOrJSON is the --output flag of the commands that look things up.
type textOrJSON struct{ format string }

func (o *textOrJSON) register(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&o.format, "output", "o", "text", "the `FORMAT`: text, json")
	completeFlag(cmd, "output", func() []string { return []string{"text", "json"} })
}

func (o *textOrJSON) write(out io.Writer, value any, text func(io.Writer) error) error {
	switch o.format {
	case "text":
		return text(out)
	case "json":
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	default:
		return fmt.Errorf("--output is text or json, not %q", o.format)
	}
}

func completeFlag(cmd *cobra.Command, name string, values func() []string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return values(), cobra.ShellCompDirectiveNoFileComp
	}))
}
