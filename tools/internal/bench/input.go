//go:build unix

package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// input is a folder of files for one size of one job.
type input struct {
	dir string
	// names are those of the services, components or kinds.
	names []string
	err   error
}

func newInput(dir string, seed uint64, size int) *input {
	in, random := &input{dir: dir}, rand.New(rand.NewPCG(seed, uint64(size)))
	for i := range size {
		in.names = append(in.names, fmt.Sprintf("s%xn%d", random.Uint64()>>random.IntN(48), i))
	}
	return in
}

// read returns a file of the module.
func (in *input) read(name string) string {
	text, err := os.ReadFile(name)
	in.err = errors.Join(in.err, err)
	return string(text)
}

func (in *input) template(name string) string { return in.read("testdata/bench/" + name) }

func named(template, name string) string { return strings.ReplaceAll(template, "NAME", name) }

// add appends to a file, so that no large input is ever in memory.
func (in *input) add(name, text string) {
	name = filepath.Join(in.dir, name)
	in.err = errors.Join(in.err, os.MkdirAll(filepath.Dir(name), 0o755))
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err == nil {
		_, err = file.WriteString(text)
		err = errors.Join(err, file.Close())
	}
	in.err = errors.Join(in.err, err)
}

// addEach appends a template for each name to a file, whose own name may be a template.
func (in *input) addEach(file, template string) {
	for _, name := range in.names {
		in.add(named(file, name), named(template, name))
	}
}

func (in *input) count(each int, noun string) string {
	return fmt.Sprint(len(in.names)*each, " ", noun)
}
