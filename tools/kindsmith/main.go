// Kindsmith checks Kubernetes documents offline, as the API server would.
package main

import (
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
	headroom := make([]byte, 32<<20)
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
	root.AddCommand(validateCommand())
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
