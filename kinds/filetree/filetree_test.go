package filetree_test

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kindsmith/kindsmith/kinds/filetree"
)

var (
	before = map[string][]byte{"top": []byte("old"), "a/kept": []byte("old"), "gone/file": []byte("old")}
	change = map[string][]byte{"top": []byte("new"), "a/kept": []byte("new"), "gone/file": nil, "b/c/added": []byte("new")}
)

func oldFolder(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if err := filetree.Write(t.Context(), dir, "test", before); err != nil {
		t.Fatal(err)
	}
	return dir
}

func expect(t *testing.T, dir string, want ...string) {
	t.Helper()
	var got []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		content, _ := fs.ReadFile(os.DirFS(dir), name)
		got = append(got, strings.TrimSpace(name+" "+string(content)))
		return err
	})
	if diff := cmp.Diff(want, got[1:]); err != nil || diff != "" {
		t.Error(diff, err)
	}
}

func TestAFailureOrAnInterruptLeavesTheOldFilesWhole(t *testing.T) {
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	for extra, ctx := range map[string]context.Context{
		"a/kept/below": t.Context(), "a": t.Context(), "../outside": t.Context(), "b/" + strings.Repeat("x", 300): t.Context(), "fine": interrupted,
	} {
		dir, files := oldFolder(t), maps.Clone(change)
		if files[extra] = []byte{}; filetree.Write(ctx, dir, "test", files) == nil {
			t.Fatalf("%s is written", extra)
		}
		expect(t, dir, "a", "a/kept old", "gone", "gone/file old", "top old")
	}
}

func TestTheNextRunRemovesWhatAKilledOneStagedAndNoOtherOwners(t *testing.T) {
	dir := oldFolder(t)
	for _, staged := range []string{".test.staged/b/stale", ".other.staged"} {
		if err := os.MkdirAll(filepath.Join(dir, staged), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if err := filetree.Write(t.Context(), dir, "test", change); err != nil {
		t.Fatal(err)
	}
	expect(t, dir, ".other.staged", "a", "a/kept new", "b", "b/c", "b/c/added new", "top new")
}
