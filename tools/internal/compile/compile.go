// Package compile builds the two commands as they are released. It works in the module's top folder.
package compile

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Platform is a GOOS and a GOARCH.
type Platform struct{ OS, Arch string }

// Commands builds kindsmith and kindgen into a folder.
func (p Platform) Commands(dir string) error {
	// The version comes from git, whatever GOFLAGS says.
	_, err := p.Go("build", "-buildvcs=auto", "-trimpath", "-ldflags=-s -w", "-o", dir+string(filepath.Separator))
	return err
}

// Go runs a go command on the two commands' packages, and returns its output.
func (p Platform) Go(verb string, flags ...string) (string, error) {
	// Without the tag, kustomize links Go's plugin loader, which makes the program dynamic and larger.
	args := append([]string{verb, "-tags=kustomize_disable_go_plugin_support"}, flags...)
	cmd := exec.Command("go", append(args, "./tools/kindsmith", "./tools/kindgen")...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+p.OS, "GOARCH="+p.Arch), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s for %s/%s: %w", verb, p.OS, p.Arch, err)
	}
	return strings.TrimSpace(string(out)), nil
}
