//go:build unix

// Bench times every command and its library call beside its peer, on inputs
// that it makes from a seed, and prints a table in Markdown.
//
// It links none of the libraries: a child's peak memory reads no lower than its parent's.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"time"

	"github.com/kindsmith/kindsmith/tools/internal/compile"
)

// peers are installed unless they are on PATH.
var peers = map[string]string{
	"kubeconform":    "github.com/yannh/kubeconform/cmd/kubeconform@v0.8.0",
	"kustomize":      "sigs.k8s.io/kustomize/kustomize/v5@v5.8.2",
	"controller-gen": "sigs.k8s.io/controller-tools/cmd/controller-gen@v0.23.0",
}

func main() {
	only := flag.String("job", "", "a `pattern` of the jobs to time")
	seed := flag.Uint64("seed", uint64(time.Now().Unix()), "the seed of the inputs (default the time)")
	keep := flag.String("keep", "", "a new `folder` to leave the programs and the inputs in, for a profile")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*only, *seed, *keep); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(only string, seed uint64, dir string) (err error) {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	if dir == "" {
		if dir, err = os.MkdirTemp("", "kindsmith-bench-"); err != nil {
			return err
		}
		defer os.RemoveAll(dir) //nolint:errcheck // it is temporary
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	if err := install(dir); err != nil {
		return err
	}
	fmt.Printf("Seed %d, %d cores.\n\n| Job | Input | Command | Library | Peer | Peer's figures | Peer's time over ours |\n|---|---|--:|--:|---|--:|--:|\n", seed, runtime.NumCPU())
	for i, j := range jobs {
		if !wanted.MatchString(j.name) {
			continue
		}
		for _, size := range j.sizes {
			in := newInput(filepath.Join(dir, fmt.Sprint(i, "-", size)), seed, size)
			t := j.prepare(in)
			if in.err != nil {
				return in.err
			}
			row, err := t.measure(in.dir)
			if err != nil {
				return err
			}
			fmt.Printf("| %s | %s | %s |\n", j.name, t.input, row)
		}
	}
	return nil
}

// install puts the commands, the peers and kubeconform's schemas in a folder, and that on PATH.
func install(dir string) error {
	bin := filepath.Join(dir, "bin")
	if err := (compile.Platform{OS: runtime.GOOS, Arch: runtime.GOARCH}).Commands(bin); err != nil {
		return err
	}
	steps := [][]string{{"go", "install", "./tools/internal/bench/call"}, {filepath.Join(bin, "kindsmith"), "schemas", "--out", filepath.Join(dir, "schemas")}}
	for name, module := range peers {
		if _, err := exec.LookPath(name); err != nil {
			steps = append(steps, []string{"go", "install", module})
		}
	}
	for _, step := range steps {
		cmd := exec.Command(step[0], step[1:]...)
		if cmd.Env, cmd.Stderr = append(os.Environ(), "GOBIN="+bin), os.Stderr; cmd.Run() != nil {
			return fmt.Errorf("%v failed", step)
		}
	}
	return os.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
}
