package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/tools/audit"
	"github.com/kindsmith/kindsmith/tools/validate/report"
)

type auditFlags struct {
	validateFlags
	audit        audit.Options
	variables    []string
	print, graph bool
}

func auditCommand() *cobra.Command {
	var f auditFlags
	cmd := &cobra.Command{
		Use:   "audit [flags] DIR",
		Short: "Build a Flux repository as Flux would, and check its objects and references",
		Example: `  kindsmith audit .
  kindsmith audit --entry clusters/production --fetch .
  kindsmith audit --graph . > dependencies.mmd`,
		RunE: f.run,
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.audit.Entries, "entry", nil, "the `PATH` in DIR that a cluster is bootstrapped with; may be repeated (default those found)")
	flags.StringArrayVar(&f.variables, "var", nil, "a `NAME=VALUE` to substitute in every Kustomization; may be repeated")
	flags.BoolVar(&f.audit.Fetch, "fetch", false, "download charts and OCI artifacts into the cache")
	flags.StringVar(&f.audit.CacheDir, "cache", "", "the cache's `DIR` (default kindsmith in the user's cache folder)")
	flags.BoolVar(&f.print, "print", false, "print the built objects, and the report on standard error")
	flags.BoolVar(&f.graph, "graph", false, "print the dependency graph as Mermaid, and the report on standard error")
	cmd.MarkFlagsMutuallyExclusive("print", "graph")
	return cmd
}

func (f *auditFlags) run(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return errors.New("name the one folder to audit, such as . for this one")
	}
	out, reportTo := cmd.OutOrStdout(), cmd.OutOrStdout()
	if f.print || f.graph {
		reportTo = cmd.ErrOrStderr()
	}
	style, err := f.style(reportTo)
	if err == nil {
		_, err = report.New(f.output, io.Discard, style)
	}
	if err == nil {
		err = f.fillOptions(cmd, args[0], style)
	}
	if err != nil {
		return err
	}
	silenceLibraries()
	result, err := audit.Dir(cmd.Context(), args[0], f.audit)
	if f.audit.Progress != nil {
		fmt.Fprint(cmd.ErrOrStderr(), clearLine)
	}
	switch {
	case err != nil:
		return err
	case f.print:
		err = result.WriteObjects(out)
	case f.graph:
		err = result.WriteGraph(out)
	}
	if err = errors.Join(err, report.Audit(f.output, reportTo, style, &result.Report)); err != nil || result.Summary.Errors == 0 {
		return err
	}
	return errFindings
}

const clearLine = "\r\x1b[K"

func (f *auditFlags) fillOptions(cmd *cobra.Command, dir string, style report.Style) error {
	f.audit.Variables = map[string]string{}
	for _, assignment := range f.variables {
		name, value, ok := strings.Cut(assignment, "=")
		if !ok {
			return fmt.Errorf("--var takes NAME=VALUE, not %q", assignment)
		}
		f.audit.Variables[name] = value
	}
	if terminal := cmd.ErrOrStderr(); isTerminal(terminal) {
		f.audit.Progress = func(done, total int) { fmt.Fprintf(terminal, "%sbuilt %d of %d", clearLine, done, total) }
	}
	var err error
	f.audit.Options, err = f.options(cmd, dir, style)
	return err
}

// silenceLibraries keeps kustomize's and Helm's own remarks, which may quote values, off the terminal.
// The command holds on to the real standard error.
func silenceLibraries() {
	log.SetOutput(io.Discard)
	if nowhere, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0); err == nil {
		os.Stderr = nowhere
	}
}
