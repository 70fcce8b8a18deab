package fuzz

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/kinds/document"
)

const testdata = "../../../testdata/"

// addSeeds adds each document of some files, as it is and with edits.
func addSeeds(f *testing.F, patterns ...string) {
	for _, pattern := range patterns {
		names, _ := filepath.Glob(testdata + pattern)
		if len(names) == 0 {
			f.Fatalf("no file matches %s", pattern)
		}
		for _, name := range names {
			for chunk := range document.Split(read(f, name), document.MaxSize) {
				addText(f, string(chunk.Text))
			}
		}
	}
}

func addText(f *testing.F, text string) {
	for seed := range uint64(3) {
		f.Add([]byte(text), seed)
	}
}

func read(t testing.TB, name string) []byte {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

var oddValues = func() []document.Node {
	list, _ := document.FromJSON([]byte(`[null, {}, [], [null], [{}], [[]], [""], {"":""}, {"name":null}, true, false, 0, -1, 1, 65536, 4294967296, 1.5,
		"", " ", ".", "*", "a", "A", "a/b", "a.b", "-", "0", "1e99999999", "1e64", "100%", "9223372036854775807", "${x}", "é\n\u0000", "[", "` + strings.Repeat("a", 300) + `"]`))
	return list.Children
}()

// edited returns a stream with a few of its values changed. Changed bytes seldom get past the YAML reader. Seed 0 changes nothing.
func edited(text []byte, seed uint64) []byte {
	docs := slices.Collect(document.All(text))
	if seed == 0 || len(docs) == 0 || len(text) > 1<<16 {
		return text
	}
	random := rand.New(rand.NewPCG(seed, uint64(len(text))))
	var out []byte
	for _, doc := range docs {
		if doc.Size > 1<<16 {
			return text
		}
		root := doc.Root.Rewrite(func(*document.Node) {})
		for range 1 + random.IntN(3) {
			edit(&root, random)
		}
		out = append(root.AppendJSON(out), "\n---\n"...)
	}
	return out
}

func edit(root *document.Node, random *rand.Rand) {
	var all []*document.Node
	for _, n := range root.All() {
		all = append(all, n)
	}
	at, other := all[random.IntN(len(all))], all[random.IntN(len(all))].Rewrite(func(*document.Node) {})
	switch choice := random.IntN(6); {
	case choice == 0 && len(at.Children) > 0:
		i := random.IntN(len(at.Children))
		at.Children = slices.Delete(at.Children, i, i+1)
	case choice == 1 && at.Kind == document.List && len(at.Children) > 0:
		at.Children = append(at.Children, at.Children[0].Rewrite(func(*document.Node) {}))
	case choice <= 2 && at.Kind == document.Object:
		*at = at.With(other)
	case choice <= 3:
		*at = other.As(at.Key)
	default:
		*at = oddValues[random.IntN(len(oddValues))].Rewrite(func(*document.Node) {}).As(at.Key)
	}
}

var namesAFile = regexp.MustCompile(`(^|\.)(source\.path|build|from|install|installModule|policy|catalog|(manifests|profiles|crds)\[\d+\])$`)

// stayInFolder skips an input that would have a reader open a file that is not the test's, or download a module.
func stayInFolder(t *testing.T, text []byte) {
	for doc := range document.All(text) {
		for path, n := range doc.Root.All() {
			if n.Text != "" && namesAFile.MatchString(path) && (!filepath.IsLocal(n.Text) || n.Key == "installModule") {
				t.Skip("it leaves the folder")
			}
		}
	}
}
