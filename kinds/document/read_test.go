package document_test

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// endless repeats a text for ever.
type endless string

func (e endless) Read(into []byte) (int, error) {
	return copy(into, strings.Repeat(string(e), len(into)/len(e)+1)), nil
}

func TestReadAllStopsInsideADocumentThatIsTooLarge(t *testing.T) {
	for _, filler := range []endless{"x", "#\n"} {
		text, err := document.ReadAll(io.MultiReader(strings.NewReader("a: 1\n---\n"), filler))
		docs := slices.Collect(document.All(text))
		if err != nil || len(text) > 2*document.MaxSize || len(docs) != 2 || docs[1].Faults[0].Code != document.TooLarge || docs[1].Faults[0].At.Line != 3 {
			t.Errorf("%q: %d bytes, %v, %v", filler, len(text), docs, err)
		}
	}
}

func TestReadAllKeepsALargeStreamOfSmallDocuments(t *testing.T) {
	stream := strings.Repeat("a: "+strings.Repeat("x", 1000)+"\n---\n", 3*document.MaxSize/1000)
	if text, err := document.ReadAll(strings.NewReader(stream)); err != nil || string(text) != stream {
		t.Errorf("%d of %d bytes, %v", len(text), len(stream), err)
	}
}

func TestASyntaxFaultNamesItsLikelyCause(t *testing.T) {
	for text, want := range map[string]string{
		"```yaml\na: 1\n```\n":    "Markdown fence",
		"a:\u00a01\nb: 2\n":       "line 1 has a no-break space",
		"a: 1\nb:\u00a02\nc: 3\n": "line 2 has a no-break space",
	} {
		if faults := read(text)[0].Faults; len(faults) != 1 || !strings.Contains(faults[0].Message, want) {
			t.Errorf("%q: %v", text, faults)
		}
	}
}
