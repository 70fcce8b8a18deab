package config_test

import (
	"errors"
	"os"
	"testing"

	"github.com/kindsmith/kindsmith/gen/internal/config"
	"github.com/kindsmith/kindsmith/kinds"
)

// FuzzParse demands findings of a text that is refused, and of one that is read, that an added source joins the others.
func FuzzParse(f *testing.F) {
	own, err := os.ReadFile("../../../testdata/widgets/kindgen.yaml")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(own)
	f.Add([]byte("{output: a, sources: [{name: a, packages: [b/c]}], components: [{kind: A, rename: {a: b}, reason: c}]}"))
	f.Add([]byte("\ufeffoutput: a\r\nsources:\r\n- &a\r\n  name: a # b\r\n  crdFiles: [b]\r\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		before, err := config.Parse("kindgen.yaml", text)
		if _, isFindings := errors.AsType[kinds.Findings](err); err != nil {
			if !isFindings {
				t.Fatal(err)
			}
			return
		}
		text, err = config.Append("kindgen.yaml", text, "sources", config.Source{Name: "added", CRDFiles: []string{"a"}})
		if err != nil {
			return // it says what to add by hand
		}
		if after, err := config.Parse("kindgen.yaml", text); err != nil || len(after.Sources) != len(before.Sources)+1 || after.Output != before.Output {
			t.Fatalf("the edit gives\n%s\n%v", text, err)
		}
	})
}
