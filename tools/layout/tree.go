package layout

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/filetree"
	"github.com/kindsmith/kindsmith/tools/app"
)

// The ledger lists the files that are a cluster's own. It is named after the cluster, so that several can share a folder.
const (
	ledgerPrefix = ".kindsmith-layout-"
	ledgerHeader = "# The files that kindsmith layout wrote, and may change or remove. Format 1.\n"
)

var secretKind = regexp.MustCompile(`kind\W+Secret\b`)

// Tree is a checked plan.
type Tree struct {
	// Top is the directory that the engine is pointed at.
	Top string
	// Files are by their slash-separated paths.
	Files    map[string][]byte
	Warnings app.Problems

	ledger string
}

func ledgerOf(names []string) []byte {
	return []byte(ledgerHeader + strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), "\n") + "\n")
}

func (t *Tree) names() []string { return slices.Sorted(maps.Keys(t.Files)) }

// change is what it takes to make a folder the tree. A nil text is no file.
type change struct{ old, next map[string][]byte }

// compare reads a folder, and refuses if the tree would replace a file that is not in the ledger.
func (t *Tree) compare(dir string) (c change, recorded []string, err error) {
	c = change{map[string][]byte{}, maps.Clone(t.Files)}
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil, nil
	} else if err != nil {
		return c, nil, err
	}
	defer root.Close()
	if c.old[t.ledger], err = root.ReadFile(t.ledger); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return c, nil, err
	}
	ours := map[string]bool{}
	for line := range strings.Lines(string(c.old[t.ledger])) {
		if name := strings.TrimRight(line, "\r\n"); name != "" && !strings.HasPrefix(ledgerHeader, name+"\n") {
			ours[name], recorded = true, append(recorded, name)
			c.next[name] = t.Files[name]
		}
	}
	var problems app.Problems
	for _, name := range slices.Sorted(maps.Keys(c.next)) {
		info, err := root.Lstat(name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return c, nil, err
		case !ours[name] || !info.Mode().IsRegular():
			problems = append(problems, app.Problem{Finding: kinds.Finding{
				Severity: kinds.Error, Code: CodeTwoOwners, File: path.Join(dir, name), Message: "this cluster's layout did not write this, and will not replace it; move it away",
			}})
		default:
			if c.old[name], err = root.ReadFile(name); err != nil {
				return c, nil, err
			}
		}
		if (c.old[name] == nil) == (c.next[name] == nil) && bytes.Equal(c.old[name], c.next[name]) {
			delete(c.next, name)
		}
	}
	if problems != nil {
		return c, nil, problems
	}
	return c, recorded, nil
}

// Write makes a folder hold the tree, and returns how many files it changed. It removes the files
// that it wrote before and that the tree lacks, and touches no other. A failure to write, or the context's end, leaves the old tree whole.
func (t *Tree) Write(ctx context.Context, dir string) (changed int, err error) {
	c, recorded, err := t.compare(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o755)
	}
	if err != nil {
		return 0, err
	}
	// Until the last file is gone the ledger has both trees, so that an interrupted run forgets nothing.
	changed, both, final := len(c.next), ledgerOf(append(recorded, t.names()...)), ledgerOf(t.names())
	if !bytes.Equal(both, c.old[t.ledger]) {
		c.next[t.ledger] = both
	}
	if err = filetree.Write(ctx, dir, t.ledger, c.next); err == nil && !bytes.Equal(both, final) {
		err = filetree.Write(context.WithoutCancel(ctx), dir, t.ledger, map[string][]byte{t.ledger: final})
	}
	return changed, err
}

// Drift returns the diff from a folder to the tree, which is empty if they agree. It shows no line of a file that may hold a Secret.
func (t *Tree) Drift(dir string) (string, error) {
	c, _, err := t.compare(dir)
	var report strings.Builder
	for _, name := range slices.Sorted(maps.Keys(c.next)) {
		switch old, next := c.old[name], c.next[name]; {
		case old == nil:
			fmt.Fprintf(&report, "missing: %s\n", name)
		case next == nil:
			fmt.Fprintf(&report, "left over: %s\n", name)
		case path.Ext(name) != ".yaml" || path.Base(name) != listingFile && secretKind.Match(slices.Concat(old, next)):
			fmt.Fprintf(&report, "changed: %s\n", name)
		default:
			report.Write(diff.Diff(name, old, name+" (planned)", next))
		}
	}
	return report.String(), err
}

// WriteTar writes what [Tree.Write] puts in an empty folder. The same tree gives the same bytes.
func (t *Tree) WriteTar(w io.Writer) error {
	archive, files := tar.NewWriter(w), maps.Clone(t.Files)
	files[t.ledger] = ledgerOf(t.names())
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(files[name]))}); err != nil {
			return err
		}
		if _, err := archive.Write(files[name]); err != nil {
			return err
		}
	}
	return archive.Close()
}

// String draws the tree, a file or a directory a line.
func (t *Tree) String() string {
	var drawing strings.Builder
	var before []string
	for _, name := range t.names() {
		segments, shared := strings.Split(name, "/"), 0
		for shared < len(before)-1 && shared < len(segments)-1 && before[shared] == segments[shared] {
			shared++
		}
		for depth := shared; depth < len(segments); depth++ {
			drawing.WriteString(strings.Repeat("  ", depth) + kinds.Printable(segments[depth]))
			if depth < len(segments)-1 {
				drawing.WriteByte('/')
			}
			drawing.WriteByte('\n')
		}
		before = segments
	}
	return drawing.String()
}
