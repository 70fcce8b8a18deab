package validate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/kindsmith/kindsmith/kinds/crd"
	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/manifest"
	"github.com/kindsmith/kindsmith/tools/internal/parallel"
)

const (
	stdinName = "-"
	// keptBytes is how much of the input stays in memory between the scan for
	// CRDs and the check. The rest is read twice.
	keptBytes = 16 << 20
	// largestKept is the size of a file past which reading it again costs little beside checking it.
	largestKept = 1 << 20
)

// input is one file, or standard input.
type input struct {
	name string
	// inFolder is set for a file that was found and not named, and foreign for
	// one of those that is kustomize's or Helm's.
	inFolder, foreign bool

	// kept holds the chunks, if isKept.
	kept   []document.Chunk
	isKept bool
	// spool is a copy of a stream that is too large to keep and cannot be read twice.
	spool *os.File
	// withCRDs are the chunks that mention a CRD.
	withCRDs []document.Chunk
	// fragments are the files that a kustomization uses as patches or as data.
	fragments []string
	err       error
}

// findInputs lists the files that the paths name, each once, in order.
func findInputs(paths []string, config *Config) ([]*input, error) {
	var inputs []*input
	var errs []error
	seen := map[string]*input{}
	add := func(in *input) {
		if earlier := seen[in.name]; earlier == nil {
			seen[in.name] = in
			inputs = append(inputs, in)
		} else if !in.inFolder {
			*earlier = *in
		}
	}
	for _, path := range paths {
		if path == stdinName {
			add(&input{name: stdinName})
		} else if info, err := os.Stat(path); err != nil {
			errs = append(errs, err)
		} else if info.IsDir() {
			errs = append(errs, walkFolder(manifest.DisplayName(path), false, config, add))
		} else {
			add(&input{name: manifest.DisplayName(path)})
		}
	}
	return inputs, errors.Join(errs...)
}

// walkFolder follows links to files and not to folders, so it cannot loop.
func walkFolder(dir string, foreign bool, config *Config, add func(*input)) error {
	entries, err := os.ReadDir(dir)
	errs := []error{err}
	isChart := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "Chart.yaml" })
	for _, entry := range entries {
		name := filepath.Join(dir, entry.Name())
		switch {
		case entry.Name() == ".git" || slices.ContainsFunc(config.Exclude, func(glob string) bool { return config.matches(glob, name) }):
		case entry.IsDir():
			errs = append(errs, walkFolder(name, foreign || isChart && entry.Name() == "templates", config, add))
		case !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))):
		case entry.Type().IsRegular() || linksToFile(name):
			add(&input{name: name, inFolder: true, foreign: foreign || isKustomization(name)})
		}
	}
	return errors.Join(errs...)
}

func linksToFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

// scanInputs reads every input once, to find the CRDs and kustomize's files.
func scanInputs(ctx context.Context, inputs []*input, stdin io.Reader) error {
	var room atomic.Int64
	room.Store(keptBytes)
	fragments := map[string]bool{}
	var errs []error
	const filesPerJob = 64
	for scanned := range parallel.InOrder(ctx, slices.Chunk(inputs, filesPerJob), func(some []*input) {
		var scratch bytes.Buffer
		for _, in := range some {
			in.err = in.scan(stdin, &scratch, &room)
		}
	}) {
		for _, in := range scanned {
			errs = append(errs, in.err)
			for _, name := range in.fragments {
				fragments[name] = true
			}
		}
	}
	for _, in := range inputs {
		in.foreign = in.foreign || in.inFolder && fragments[in.name]
	}
	return errors.Join(append(errs, ctx.Err())...)
}

func (in *input) scan(stdin io.Reader, scratch *bytes.Buffer, room *atomic.Int64) error {
	isFile, err := in.load(stdin, scratch)
	if err != nil {
		return err
	}
	if isFile && room.Add(-int64(scratch.Len())) < 0 {
		defer func() { in.kept, in.isKept = nil, false }()
	}
	for chunk, err := range in.chunks() {
		if err != nil {
			return err
		}
		if bytes.Contains(chunk.Text, []byte(crd.Kind)) && bytes.Contains(chunk.Text, []byte("openAPIV3Schema")) {
			chunk.Text = slices.Clone(chunk.Text) // or it would hold on to its neighbours
			in.withCRDs = append(in.withCRDs, chunk)
		}
		if isKustomization(in.name) {
			in.fragments = append(in.fragments, kustomizeFragments(filepath.Dir(in.name), chunk)...)
		}
	}
	return nil
}

// load keeps a small input in memory, and makes sure that a large one can be read again. A regular file can in any case.
func (in *input) load(source io.Reader, head *bytes.Buffer) (isFile bool, _ error) {
	head.Reset()
	size := int64(-1)
	if in.name != stdinName {
		flags := os.O_RDONLY
		if in.inFolder {
			// It means nothing for a regular file, and spares Go four system calls that set and unset it.
			flags |= syscall.O_NONBLOCK
		}
		file, err := os.OpenFile(in.name, flags, 0)
		if err != nil {
			return false, err
		}
		defer file.Close()
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			size = info.Size()
		}
		source = file
	} else if source == nil {
		return false, errors.New(`the path "-" needs Options.Stdin`)
	}
	if size > 0 {
		if size > largestKept {
			return true, nil
		}
		source = io.LimitReader(source, size) // spares the read that finds the end
		head.Grow(int(size) + bytes.MinRead)
	}
	if _, err := head.ReadFrom(io.LimitReader(source, keptBytes+1)); err != nil {
		return false, fmt.Errorf("reading %s: %w", in.name, err)
	}
	if in.isKept = head.Len() <= keptBytes; in.isKept {
		in.kept = slices.Collect(document.Split(head.Bytes(), document.MaxSize))
		return size > 0, nil
	}
	var err error
	if in.spool, err = os.CreateTemp("", "kindsmith-"); err != nil {
		return false, err
	}
	// The stream may hold secrets: unlink the copy at once where the system allows.
	_ = os.Remove(in.spool.Name())
	_, err = io.Copy(in.spool, io.MultiReader(head, source))
	return false, err
}

func (in *input) chunks() iter.Seq2[document.Chunk, error] {
	return func(yield func(document.Chunk, error) bool) {
		switch {
		case in.isKept:
			for _, chunk := range in.kept {
				if !yield(chunk, nil) {
					return
				}
			}
		case in.spool != nil:
			document.SplitReader(io.NewSectionReader(in.spool, 0, math.MaxInt64), document.MaxSize)(yield)
		default:
			fileChunks(in.name, document.MaxSize)(yield)
		}
	}
}

func fileChunks(name string, limit int) iter.Seq2[document.Chunk, error] {
	return func(yield func(document.Chunk, error) bool) {
		file, err := os.Open(name)
		if err != nil {
			yield(document.Chunk{}, err)
			return
		}
		defer file.Close()
		document.SplitReader(file, limit)(yield)
	}
}

func closeInputs(inputs []*input) {
	for _, in := range inputs {
		if in.spool != nil {
			_ = in.spool.Close() // it was only read from
			_ = os.Remove(in.spool.Name())
		}
	}
}
