package document_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"github.com/kindsmith/kindsmith/kinds/document"
)

func read(text string) []document.Document { return slices.Collect(document.All([]byte(text))) }

// asKubectl reads one document with the library that kubectl uses.
func asKubectl(text []byte) (document.Node, error) {
	data, err := yaml.YAMLToJSON(text)
	if err != nil {
		return document.Node{}, err
	}
	return document.FromJSON(data)
}

var samples = []string{
	"a: [y, Yes, ON, n, no, Off, true, FALSE, yEs, 'yes', \"no\"]",
	"a: [~, null, Null, nULL, '', !!null null]\nb:",
	"a: [0644, 0o644, 0x1F, 0b101, 0b-1, 1_000, 089, +12, -0, 1e3, 1.0, .5, -.5, 1.5e300, 1e999, 12:30, 1.2.3, 0x1p2]",
	"a: [9223372036854775807, -9223372036854775808, 9223372036854775808, 9007199254740993, 9007199254740993.0, 1234567890123456789.0]",
	"a: [2024-01-02, 2024-01-02T03:04:05Z, =, <<]",
	"a: [!!str 1, !!int '2', !!float 3, !!bool yes, !!binary aGk=, !env_var 12]",
	"1: a\non: b\n1.50: c\n0x10: d\n'<<': e",
	"base: &b {x: 1, z: 2}\nlate: {<<: *b, x: 3}\nearly: {x: 3, <<: *b}\nmany: {<<: [{x: 9}, *b]}",
	"a: &x 1\nb: *x\nc: &x [2]\nd: *x\n&k key: 3\ne: *k\nf: {*k : 4}",
	"a: |\n  one\n   two\nb: >-\n  three\n  four\n",
	`{"a": [1.0, 1e2, -0.5, "\u00e9\n", null, true], "b": {}}`,
	"{a: yes, b: [1, 2]}",
}

func TestValuesMeanWhatKubectlReads(t *testing.T) {
	for _, text := range samples {
		want, err := asKubectl([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		docs := read(text)
		if len(docs) != 1 || len(docs[0].Faults) > 0 {
			t.Fatalf("%s: got %+v", text, docs)
		}
		if diff := cmp.Diff(want.Value(), docs[0].Root.Value()); diff != "" {
			t.Errorf("%s (-kubectl +ours):\n%s", text, diff)
		}
	}
}

func FuzzReadAndWrite(f *testing.F) {
	for _, text := range samples {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, doc := range read(text) {
			root := document.NewObject(doc.Root.As("value"), document.NewString(strings.ToValidUTF8(text, "")).As("text"))
			var written bytes.Buffer
			if err := root.WriteYAML(&written); err != nil {
				t.Fatal(err)
			}
			if back, err := asKubectl(written.Bytes()); err != nil || !document.Equal(&root, &back) {
				t.Fatalf("%s was written as\n%s\nwhich kubectl reads as %s (%v)", root.JSON(), &written, back.JSON(), err)
			}
		}
	})
}

func TestSavedFormsGiveTheSameDocuments(t *testing.T) {
	const clean = "a: 1\nb: |\n  x\n---\nc: é\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"clean":            clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"byte-order mark":  "\ufeff" + clean,
		"UTF-16":           utf16,
		"empty documents":  "---\n# nothing\n--- # here\n" + clean + "---\n\n---",
		"end marker":       clean + "...\n",
		"JSON lines":       "{\"a\":1,\"b\":\"x\\n\"}\n{\"c\":\"\\u00e9\"}",
		"JSON with tabs":   "\ufeff{\n\t\"a\": 1,\n\t\"b\": \"x\\n\"\n}{\"c\": \"é\"}\n",
		"JSON then dashes": "{\"a\":1,\"b\":\"x\\n\"}\n---\nc: é",
	} {
		var got []string
		for _, doc := range read(text) {
			got = append(got, fmt.Sprint(doc.Root.JSON(), doc.Faults))
		}
		if diff := cmp.Diff([]string{`{"a":1,"b":"x\n"}[]`, `{"c":"é"}[]`}, got); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestPositionsCountFromTheStartOfTheStream(t *testing.T) {
	docs := read("a: 1\n---\n# comment\nb:\n  - c: text\n---\n{\"é\": \"\\ud83d\\ude00\",\n \"d\":  [7]}")
	c, d := docs[1].Root.Get("b").Children[0].Get("c"), docs[2].Root.Get("d")
	got := []document.Position{c.KeyAt, c.At, docs[2].Root.Get("é").At, d.KeyAt, d.Children[0].At}
	if diff := cmp.Diff([]document.Position{{5, 5}, {5, 8}, {7, 7}, {8, 2}, {8, 9}}, got); diff != "" {
		t.Error(diff)
	}
	if got := docs[2].Root.GetString("é"); got != "😀" {
		t.Errorf("the surrogate pair reads as %q", got)
	}
}

func TestFaults(t *testing.T) {
	bomb := "a0: &a0 [xxxxxxxx]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	nest := func(depth int, inner string) string {
		return strings.Repeat("[", depth) + inner + strings.Repeat("]", depth)
	}
	var wide strings.Builder
	for i := range 40 {
		fmt.Fprintf(&wide, "k%d: 1\n", i)
	}
	for _, c := range []struct{ name, text, want string }{
		{"repeated key", "a:\n  - b: 1\n    b: 2\n", "duplicate-key a[0].b 3"},
		{"repeated key in a wide object", wide.String() + "k30: 2\n", "duplicate-key k30 41"},
		{"repeated key beside a merge", "a: 1\n<<: {b: 1}\nb: 2\na: 2\n", "duplicate-key a 4"},
		{"repeated key in JSON", "{\"a\": 1,\n\"a\": 2}", "duplicate-key a 2"},
		{"syntax in a later document", "a: 1\n---\nb: 1\n\tc: 2\n", "syntax  4"},
		{"cut JSON", `{"a": [1`, "syntax  2"},
		{"text after a separator", "--- a: 1\n", "syntax  1"},
		{"Latin-1", "a: 1\nb: caf\xe9 noir\n", "syntax  2"},
		{"infinity", "a: .inf", "syntax a 1"},
		{"template", "a: {{ b }}", "syntax a 1"},
		{"anchor inside itself", "a: &x [*x]", "syntax a[0] 1"},
		{"merge of a scalar", "<<: 1", "syntax  1"},
		{"alias bomb", bomb, "too-large a6[7] 7"},
		{"deep", "a: " + nest(200, ""), "too-deep  1"},
		{"deeper than the library reads", "a: " + nest(20000, ""), "too-deep  1"},
		{"deep JSON", `{"a":` + nest(200, "") + "}", "too-deep  1"},
		{"deep through an alias", "a: &x " + nest(150, "") + "\nb: " + nest(150, "*x"), "too-deep  2"},
		{"at the depth limit", "a: " + nest(199, ""), ""},
		{"large", "a: 1\n---\nb: " + strings.Repeat("x", document.MaxSize), "too-large  3"},
	} {
		var got []string
		for _, doc := range read(c.text) {
			for _, f := range doc.Faults {
				got = append(got, fmt.Sprintf("%s %s %d", f.Code, f.Path, f.At.Line))
			}
		}
		if got := strings.Join(got, "; "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestSplitReaderAgreesWithSplit(t *testing.T) {
	const limit = 1 << 20
	stream := strings.Repeat("a: "+strings.Repeat("x", 7000)+"\n---\n", 100) +
		"b: " + strings.Repeat("x", 5*limit) + "\n---\n" + strings.Repeat("- 1\n", limit) + "---\nlast: 1"
	describe := func(c document.Chunk) string { return fmt.Sprint(c.Line, len(c.Text), c.Parse()[0].Faults) }
	var want, got []string
	for chunk := range document.Split([]byte(stream), limit) {
		want = append(want, describe(chunk))
	}
	for chunk, err := range document.SplitReader(strings.NewReader(stream), limit) {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, describe(chunk))
	}
	if diff := cmp.Diff(want, got); diff != "" || len(got) != 103 {
		t.Errorf("%d chunks:\n%s", len(got), diff)
	}
}

func TestSplitReaderEndsWithTheReadError(t *testing.T) {
	broken := errors.New("broken")
	for chunk, err := range document.SplitReader(io.MultiReader(strings.NewReader("a: 1\n"), iotest.ErrReader(broken)), document.MaxSize) {
		if errors.Is(err, broken) {
			return
		}
		t.Errorf("the cut document %q was passed on", chunk.Text)
	}
	t.Error("the error was lost")
}

func FuzzParseEachReadsAsParseDoes(f *testing.F) {
	f.Add(strings.Join(samples, "\n---\n"))
	for _, text := range samples {
		f.Add("a: 1\n---\n# nothing\n---\n" + text + "\n---\nb: |+\n  text\n\n---\n\tc\n---\nd: 1\r\n")
	}
	f.Fuzz(func(t *testing.T, text string) {
		chunks := slices.Collect(document.Split([]byte(text), document.MaxSize))
		for i, got := range document.ParseEach(chunks) {
			if diff := cmp.Diff(chunks[i].Parse(), got, cmp.AllowUnexported(document.Node{})); diff != "" {
				t.Fatalf("chunk %d: %s", i, diff)
			}
		}
	})
}
