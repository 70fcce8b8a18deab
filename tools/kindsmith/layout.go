package main

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/filetree"
	"github.com/kindsmith/kindsmith/tools/layout"
)

type layoutFlags struct {
	buildFlags
	dir, tar string
	check    bool
}

func layoutCommand() *cobra.Command {
	var f layoutFlags
	cmd := &cobra.Command{
		Use:     "layout CLUSTER --out DIR",
		Short:   "Write a cluster's GitOps tree for Flux or Argo CD",
		Example: "  kindsmith layout cluster.yaml --out deploy\n  kindsmith layout cluster.yaml --out deploy --check",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return reportProblems(cmd.ErrOrStderr(), f.run(cmd, args))
		},
	}
	f.registerShared(cmd)
	cmd.Flags().StringVar(&f.dir, "out", "", "the `DIR` to write to, which is the top of the repository or artifact")
	cmd.Flags().StringVar(&f.tar, "tar", "", "a `FILE` to write the tree to as a tar")
	cmd.Flags().BoolVar(&f.check, "check", false, "write nothing; print the diff and exit 1 if DIR differs")
	cmd.MarkFlagsOneRequired("out", "tar")
	cmd.MarkFlagsMutuallyExclusive("out", "tar")
	cmd.MarkFlagsMutuallyExclusive("check", "tar")
	return cmd
}

func (f *layoutFlags) run(cmd *cobra.Command, args []string) error {
	out := cmd.OutOrStdout()
	inputs, err := readInputs(cmd, args)
	if err != nil {
		return err
	}
	if f.dir+f.tar == "" {
		return errors.New("name a folder with --out, or a file with --tar")
	}
	silenceLibraries()
	tree, err := layout.PlanDocument(cmd.Context(), inputs[0], layout.Options{Build: f.Options})
	if err != nil {
		return err
	}
	if len(tree.Warnings) > 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), tree.Warnings)
	}
	ctx, stop := filetree.Interruptible(cmd.Context())
	defer stop()
	switch {
	case f.tar != "":
		var archive bytes.Buffer
		if err := tree.WriteTar(&archive); err != nil {
			return err
		}
		return filetree.Write(ctx, filepath.Dir(f.tar), filepath.Base(f.tar), map[string][]byte{filepath.Base(f.tar): archive.Bytes()})
	case f.check:
		drift, err := tree.Drift(f.dir)
		if err != nil || drift == "" {
			return err
		}
		for line := range strings.Lines(drift) {
			fmt.Fprintln(out, kinds.Printable(strings.TrimSuffix(line, "\n")))
		}
		return errFindings
	}
	changed, err := tree.Write(ctx, f.dir)
	if err != nil {
		return err
	}
	if isTerminal(out) {
		fmt.Fprint(out, tree)
	}
	_, err = fmt.Fprintf(out, "%d files in %s, %d changed\n", len(tree.Files), kinds.Printable(f.dir), changed)
	return err
}
