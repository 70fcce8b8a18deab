package report

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/tools/validate"
)

// githubWriter writes the workflow commands that annotate a pull request, and then the text summary.
type githubWriter struct{ text *textWriter }

func (w *githubWriter) Add(r *validate.Result) error {
	w.text.tally(r)
	return w.annotate(r.Object(), r.Findings)
}

func (w *githubWriter) Finish(summary validate.Summary) error {
	if err := w.annotate("", summary.Findings); err != nil {
		return err
	}
	summary.Findings = nil
	return w.text.Finish(summary)
}

func (w *githubWriter) annotate(object string, findings kinds.Findings) (err error) {
	// Printable leaves no line break that could start a command of the document's own.
	escapeData := func(text string) string { return strings.ReplaceAll(kinds.Printable(text), "%", "%25") }
	for _, f := range findings {
		file := strings.NewReplacer(":", "%3A", ",", "%2C").Replace(escapeData(filepath.ToSlash(f.File)))
		_, err = fmt.Fprintf(w.text.out, "::%s file=%s,line=%d,col=%d,title=%s::%s\n",
			f.Severity, file, f.Line, f.Column, f.Code, escapeData(describe(object, f.Path, f.Message)))
	}
	return err
}
