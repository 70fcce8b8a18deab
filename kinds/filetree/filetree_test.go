package filetree_test

import (
	"io/fs"
	"os"
	"slices"
	"testing"

	"github.com/kindsmith/kindsmith/kinds/filetree"
)

func TestAFailureToWriteLeavesTheOldFilesWhole(t *testing.T) {
	dir := t.TempDir()
	if err := filetree.Write(dir, map[string][]byte{"top": []byte("old"), "a/kept": []byte("old"), "a/gone": []byte("old")}); err != nil {
		t.Fatal(err)
	}
	for _, impossible := range []string{"a/kept/below", "../outside"} {
		if filetree.Write(dir, map[string][]byte{"top": []byte("new"), "a/kept": []byte("new"), "a/gone": nil, "b/c/added": []byte("new"), impossible: {}}) == nil {
			t.Fatalf("%s is written", impossible)
		}
		var got []string
		err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
			content, _ := fs.ReadFile(os.DirFS(dir), name)
			got = append(got, name+" "+string(content))
			return err
		})
		if want := []string{". ", "a ", "a/gone old", "a/kept old", "top old"}; err != nil || !slices.Equal(got, want) {
			t.Errorf("after %s: %q, %v", impossible, got, err)
		}
	}
}
