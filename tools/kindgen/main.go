// Kindgen generates Go kinds from the pinned modules that a kindgen.yaml names.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/kindsmith/kindsmith/gen"
	"github.com/kindsmith/kindsmith/kinds"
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

func run(args []string, stdout, stderr io.Writer) int {
	flags := flag.NewFlagSet("kindgen", flag.ContinueOnError)
	flags.SetOutput(stderr)
	configFile := flags.String("config", "kindgen.yaml", "the configuration `file`")
	check := flags.Bool("check", false, "write nothing, and exit 1 if the files on disk differ")
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		return exitClean
	} else if err != nil {
		return exitFailure
	} else if flags.NArg() > 0 {
		fmt.Fprintf(stderr, "kindgen: unexpected argument %q\nusage: kindgen [--config FILE] [--check]\n", flags.Arg(0))
		return exitFailure
	}

	output, err := gen.Generate(*configFile)
	if err == nil && !*check {
		err = output.Write()
	}
	if findings, ok := errors.AsType[kinds.Findings](err); ok {
		fmt.Fprintln(stderr, findings)
		return exitFindings
	} else if err != nil {
		fmt.Fprintln(stderr, "kindgen:", err)
		return exitFailure
	}
	if *check && output.Changed() > 0 {
		fmt.Fprintf(stdout, "%s\nThe generated files are out of date. To mend them, run this command without --check.\n", output.Drift())
		return exitFindings
	}
	count := 0
	for _, source := range output.Sources {
		count += len(source.Kinds)
	}
	fmt.Fprintf(stdout, "kinds: %d, sources: %d, files changed: %d\n", count, len(output.Sources), output.Changed())
	return exitClean
}
