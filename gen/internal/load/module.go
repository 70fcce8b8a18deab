package load

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/kindsmith/kindsmith/kinds"
)

// licences pairs a phrase of a licence's text with its SPDX identifier. The
// first match holds, so a licence comes before those that it mentions.
var licences = [][2]string{
	{"Mozilla Public License Version 2.0", "MPL-2.0"},
	{"GNU AFFERO GENERAL PUBLIC LICENSE Version 3", "AGPL-3.0"},
	{"GNU LESSER GENERAL PUBLIC LICENSE Version 3", "LGPL-3.0"},
	{"GNU GENERAL PUBLIC LICENSE Version 3", "GPL-3.0"},
	{"Apache License Version 2.0", "Apache-2.0"},
	{"Apache License, Version 2.0", "Apache-2.0"},
	{"Permission is hereby granted, free of charge", "MIT"},
	{"Neither the name of", "BSD-3-Clause"},
}

// Module returns the pin of the module that holds a package.
func Module(pkg *Package) kinds.Module {
	module := kinds.Module{Path: pkg.Module.Path, Version: pkg.Module.Version, Licence: licence(pkg.Module.Dir)}
	if replacement := pkg.Module.Replace; replacement != nil && replacement.Version != "" {
		module.Version = replacement.Version
	}
	return module
}

func licence(dir string) string {
	entries, _ := os.ReadDir(dir) // a module without a readable licence has none to state
	for _, entry := range entries {
		if name := strings.ToUpper(entry.Name()); !strings.HasPrefix(name, "LICEN") && !strings.HasPrefix(name, "COPYING") {
			continue
		}
		data, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		text := strings.Join(strings.Fields(string(data)), " ")
		for _, known := range licences {
			if strings.Contains(text, known[0]) {
				return known[1]
			}
		}
	}
	return "NOASSERTION"
}

// MainModule is the module that holds a configuration.
type MainModule struct {
	// ImportPath is that of the configuration's folder.
	ImportPath string
	// Requires has the versions that its go.mod names.
	Requires  map[string]string
	Path, Dir string
}

// FindMainModule reads the go.mod nearest to a folder.
func FindMainModule(dir string) (*MainModule, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	for below := ""; ; root, below = filepath.Dir(root), path.Join(filepath.Base(root), below) {
		modulePath, requires, err := readGoMod(filepath.Join(root, "go.mod"))
		switch {
		case err == nil:
			return &MainModule{path.Join(modulePath, below), requires, modulePath, root}, nil
		case !errors.Is(err, os.ErrNotExist):
			return nil, err
		case root == filepath.Dir(root):
			return nil, fmt.Errorf("%s is in no Go module; create one with: go mod init", dir)
		}
	}
}

func readGoMod(file string) (modulePath string, requires map[string]string, _ error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return "", nil, err
	}
	parsed, err := modfile.ParseLax(file, data, nil)
	if err != nil {
		return "", nil, err
	}
	requires = map[string]string{}
	for _, require := range parsed.Require {
		requires[require.Mod.Path] = require.Mod.Version
	}
	return modfile.ModulePath(data), requires, nil
}

// Kindsmith is the module that generated code imports.
const Kindsmith = "github.com/kindsmith/kindsmith"

// Floors returns the least version of each module that the kindsmith in use
// requires. It is nil where the module in a folder does not use kindsmith.
func Floors(dir string) map[string]string {
	file, err := Go(dir, "list", "-m", "-f", "{{.GoMod}}", Kindsmith)
	if err != nil {
		return nil
	}
	_, floors, _ := readGoMod(strings.TrimSpace(file)) // the go command has just read it
	return floors
}

// Go runs the go command in a folder and returns its output.
func Go(dir string, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, strings.TrimSpace(stderr.String()))
	}
	return string(out), nil
}
