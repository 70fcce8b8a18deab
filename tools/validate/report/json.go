package report

import (
	"bufio"
	"encoding/json"

	"github.com/kindsmith/kindsmith/tools/validate"
)

// jsonWriter writes one result a line, as it comes. The buffer keeps its
// first error for the next checked write.
type jsonWriter struct {
	out     *bufio.Writer
	started bool
}

const jsonOpening = `{"version":1,"results":[`

func (w *jsonWriter) Add(r *validate.Result) error {
	before := ",\n"
	if !w.started {
		before, w.started = jsonOpening+"\n", true
	}
	return w.write(before, r)
}

func (w *jsonWriter) Finish(summary validate.Summary) error {
	if !w.started {
		_, _ = w.out.WriteString(jsonOpening)
	}
	if err := w.write("\n],\"summary\":", summary); err != nil {
		return err
	}
	_, _ = w.out.WriteString("}\n")
	return w.out.Flush()
}

func (w *jsonWriter) write(before string, value any) error {
	text, err := json.Marshal(value)
	if err == nil {
		_, _ = w.out.WriteString(before)
		_, err = w.out.Write(text)
	}
	return err
}
