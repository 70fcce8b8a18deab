package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/generated/catalog/tables"
	"github.com/kindsmith/kindsmith/inventory"
	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/tools/explain"
)

// columns are what the inventory can be filtered by.
var columns = map[string]func(inventory.Row) string{
	"source": func(r inventory.Row) string { return r.Source },
	"scope":  func(r inventory.Row) string { return string(r.Scope) },
	"stage":  func(r inventory.Row) string { return r.Stage },
	"status": func(r inventory.Row) string { return strings.ReplaceAll(string(r.Status), " ", "-") },
	"group": func(r inventory.Row) string {
		return cmp.Or(r.APIVersion[:max(strings.Index(r.APIVersion, "/"), 0)], "core")
	},
}

func pinnedRows() []inventory.Row { return inventory.Rows(inventory.Pinned(), tables.Sources...) }

func valuesOf(rows []inventory.Row, column string) []string {
	var values []string
	for _, row := range rows {
		values = append(values, columns[column](row))
	}
	if column == "status" {
		values = append(values, string(inventory.Missing))
	}
	slices.Sort(values)
	return slices.Compact(values)
}

type kindsFlags struct {
	textOrJSON
	filters   map[string]*string
	preferred bool
}

func kindsCommand() *cobra.Command {
	f := kindsFlags{filters: map[string]*string{}}
	cmd := &cobra.Command{
		Use:     "kinds [flags] [TEXT...]",
		Short:   "List the pinned kinds, or those whose name, version or component holds a text",
		Example: "  kindsmith kinds route\n  kindsmith kinds --source flux --status component",
		RunE:    f.run,
		ValidArgsFunction: func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			return explain.Complete(tables.New(), typed, ""), cobra.ShellCompDirectiveNoFileComp
		},
	}
	f.register(cmd)
	for column := range columns {
		f.filters[column] = cmd.Flags().String(column, "", "list only the kinds of this `"+strings.ToUpper(column)+"`")
		completeFlag(cmd, column, func() []string { return valuesOf(pinnedRows(), column) })
	}
	cmd.Flags().BoolVar(&f.preferred, "preferred", false, "list only each kind's preferred version")
	return cmd
}

func (f *kindsFlags) run(cmd *cobra.Command, texts []string) error {
	all := pinnedRows()
	rows := slices.DeleteFunc(slices.Clone(all), func(row inventory.Row) bool {
		names := strings.ToLower(row.APIVersion + " " + row.Kind + " " + row.Component)
		return f.preferred && !row.Preferred ||
			len(texts) > 0 && !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(names, strings.ToLower(text)) })
	})
	for column, value := range f.filters {
		if *value == "" {
			continue
		}
		isWanted := func(text string) bool { return strings.EqualFold(text, strings.ReplaceAll(*value, " ", "-")) }
		if values := valuesOf(all, column); !slices.ContainsFunc(values, isWanted) {
			return fmt.Errorf("no kind has the %s %q%s", column, *value, cmp.Or(kinds.Suggest(*value, values), "; choose from "+strings.Join(values, ", ")))
		}
		rows = slices.DeleteFunc(rows, func(row inventory.Row) bool { return !isWanted(columns[column](row)) })
	}
	return f.write(cmd.OutOrStdout(), rows, func(out io.Writer) error {
		table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "KIND\tAPI VERSION\tSCOPE\tSOURCE\tNOTES\tCOMPONENT")
		for _, row := range rows {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", row.Kind, row.APIVersion, row.Scope, row.Source, cmp.Or(strings.Join(row.Notes(), ","), "-"), cmp.Or(row.Offer(), "-"))
		}
		return table.Flush()
	})
}
