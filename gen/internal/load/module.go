package load

import (
	"errors"
	"fmt"
	"os"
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

// ImportPath returns the import path of a folder, from the nearest go.mod.
func ImportPath(dir string) (string, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	for below := ""; ; root, below = filepath.Dir(root), path.Join(filepath.Base(root), below) {
		data, err := os.ReadFile(filepath.Join(root, "go.mod"))
		switch {
		case err == nil:
			return path.Join(modfile.ModulePath(data), below), nil
		case !errors.Is(err, os.ErrNotExist):
			return "", err
		case root == filepath.Dir(root):
			return "", fmt.Errorf("%s is in no Go module; create one with: go mod init", dir)
		}
	}
}
