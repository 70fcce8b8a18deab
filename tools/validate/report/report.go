// Package report writes the results of a run for people and for other programs.
package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/kindsmith/kindsmith/tools/validate"
)

// Writer takes a run's results in order, and then its summary.
type Writer interface {
	Add(*validate.Result) error
	Finish(validate.Summary) error
}

// Formats lists the names that [New] takes.
func Formats() []string { return []string{"text", "json", "sarif", "junit", "github"} }

// Style is how the text format looks.
type Style struct {
	// SourceLines quotes the line of each finding.
	SourceLines bool
	Colour      bool
	// Verbose lists every object, and the rules that were skipped.
	Verbose bool
}

// New returns a writer of one of the [Formats].
func New(format string, w io.Writer, style Style) (Writer, error) {
	out := bufio.NewWriterSize(w, 64<<10)
	switch format {
	case "text":
		return newTextWriter(out, style), nil
	case "json":
		return &jsonWriter{out: out}, nil
	case "sarif":
		return &sarifWriter{out: out}, nil
	case "junit":
		return &junitWriter{out: out}, nil
	case "github":
		return &githubWriter{newTextWriter(out, Style{})}, nil
	default:
		return nil, fmt.Errorf("unknown output format %q; choose one of %s", format, strings.Join(Formats(), ", "))
	}
}

// describe puts a finding's object and path before its message.
func describe(object, path, message string) string {
	for _, prefix := range []string{path, object} {
		if prefix != "" {
			message = prefix + ": " + message
		}
	}
	return message
}
