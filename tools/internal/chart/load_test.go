package chart_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/tools/internal/chart"
	"github.com/kindsmith/kindsmith/tools/internal/fetch/fetchtest"
	"github.com/kindsmith/kindsmith/tools/internal/tree"
)

func metadata(name string) string { return "apiVersion: v2\nversion: 1.0.0\nname: " + name }

func TestArchivesInsideAnArchiveShareItsLimit(t *testing.T) {
	inner := string(fetchtest.Pack("inner", map[string]string{"Chart.yaml": metadata("inner"), "zeros": strings.Repeat("0", 4<<20)}))
	for count, want := range map[int]error{2: nil, 30: tree.ErrTooLarge} {
		files := map[string]string{"Chart.yaml": metadata("outer")}
		for i := range count {
			files[fmt.Sprintf("charts/inner%d.tgz", i)] = inner
		}
		if _, err := chart.FromArchive(fetchtest.Pack("outer", files)); !errors.Is(err, want) {
			t.Errorf("%d dependencies: %v", count, err)
		}
	}
}

func TestAnOversizedFileIsNotRead(t *testing.T) {
	dir := t.TempDir()
	big := filepath.Join(dir, "big.tgz")
	if err := errors.Join(os.WriteFile(filepath.Join(dir, "Chart.yaml"), []byte(metadata("a")), 0o644), os.WriteFile(big, nil, 0o644), os.Truncate(big, tree.MaxSize+1)); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{".", "big.tgz"} {
		if _, err := chart.Load(t.Context(), chart.OnDisk(dir), name, nil); !errors.Is(err, tree.ErrTooLarge) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
