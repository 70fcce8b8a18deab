//go:build unix

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// output is the folder that a job writes to. Every run finds none.
const output = "out"

// trial is the programs to time on one input. Any of them may be nil.
type trial struct {
	input, peerName string
	// before makes more of the input, and library are the arguments of the program call.
	before, command, library, peer []string
}

type figure struct {
	time time.Duration
	mib  int64
}

func (f figure) String() string {
	switch {
	case f.time == 0:
		return ""
	case f.time < time.Millisecond:
		return fmt.Sprintf("%d µs, %d MiB", f.time.Microseconds(), f.mib)
	case f.time < time.Second:
		return fmt.Sprintf("%.3g ms, %d MiB", f.time.Seconds()*1000, f.mib)
	default:
		return fmt.Sprintf("%.3g s, %d MiB", f.time.Seconds(), f.mib)
	}
}

// measure runs the programs in turns, and returns the cells of their medians.
func (t trial) measure(dir string) (string, error) {
	const mostRounds, enough = 11, 12 * time.Second
	if _, err := timed(dir, t.before); err != nil {
		return "", err
	}
	programs := [3][]string{t.command, append([]string{"call"}, t.library...), t.peer}
	var runs [3][]figure
	for round, start := 0, time.Now(); round < mostRounds && time.Since(start) < enough; round++ {
		for i, program := range programs {
			f, err := timed(dir, program)
			if err != nil {
				return "", err
			}
			runs[i] = append(runs[i], f)
		}
	}
	command, library, peer, ratio := median(runs[0]), median(runs[1]), median(runs[2]), ""
	if t.peer != nil {
		ratio = fmt.Sprintf("%.2f", peer.time.Seconds()/cmp.Or(command.time, library.time).Seconds())
	}
	return fmt.Sprintf("%s | %s | %s | %s | %s", command, library, t.peerName, peer, ratio), nil
}

func median(runs []figure) figure {
	slices.SortFunc(runs, func(a, b figure) int { return cmp.Compare(a.time, b.time) })
	return runs[len(runs)/2]
}

// timed runs a program, which must succeed. The program call says how long one call took.
func timed(dir string, program []string) (figure, error) {
	if err := os.RemoveAll(filepath.Join(dir, output)); err != nil || program == nil {
		return figure{}, err
	}
	var said bytes.Buffer
	cmd := exec.Command(program[0], program[1:]...)
	cmd.Dir, cmd.Stderr = dir, &said
	start := time.Now()
	err := cmd.Run()
	f := figure{time: time.Since(start)}
	if err == nil && program[0] == "call" {
		f.time, err = time.ParseDuration(strings.TrimSpace(said.String()))
	}
	if err != nil {
		return f, fmt.Errorf("%.200s in %s: %w\n%s", strings.Join(program, " "), dir, err, &said)
	}
	if f.mib = int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) >> 10; runtime.GOOS == "darwin" { //nolint:unconvert // it has 32 bits on some systems
		f.mib >>= 10
	}
	return f, nil
}
