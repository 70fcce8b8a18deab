// Kindsmith checks Kubernetes documents offline, as the API server would.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/kinds"
)

const (
	exitClean = iota
	exitFindings
	exitFailure
)

// errFindings ends a command whose report has already said what is wrong.
var errFindings = errors.New("the input has errors")

func main() {
	// This is never touched, so it takes no memory. It counts as live heap, which
	// spaces collections out while little else is live. Raising GOGC would do
	// that too, and multiply the memory of a large document.
	headroom := make([]byte, 8<<20)
	status := run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
	runtime.KeepAlive(headroom)
	os.Exit(status)
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:           "kindsmith",
		Short:         "Check Kubernetes documents offline, as the API server would",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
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
