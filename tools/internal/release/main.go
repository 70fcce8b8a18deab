// Release builds an archive of the two commands for each platform, and their checksums.
package main

import (
	"crypto/sha256"
	"debug/buildinfo"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/tools/internal/compile"
)

func main() {
	out := flag.String("out", ".dist", "the `folder` for the archives")
	platforms := flag.String("platforms", "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64", "GOOS/GOARCH `pairs`")
	flag.Parse()
	log.SetFlags(0)
	if err := release(*out, strings.Split(*platforms, ",")); err != nil {
		log.Fatal("release: ", err)
	}
}

func release(out string, platforms []string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var checksums []byte
	for _, platform := range platforms {
		system, architecture, _ := strings.Cut(platform, "/")
		name, archive, err := pack(compile.Platform{OS: system, Arch: architecture})
		if err == nil {
			err = os.WriteFile(filepath.Join(out, name), archive, 0o644)
		}
		if err != nil {
			return err
		}
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "checksums.txt"), checksums, 0o644)
}

// pack names an archive after the version that Go stamped, which is the commit's tag if it has one.
func pack(platform compile.Platform) (name string, archive []byte, err error) {
	dir, err := os.MkdirTemp("", "kindsmith-release-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is temporary
	if err := platform.Commands(dir); err != nil {
		return "", nil, err
	}
	programs, _ := filepath.Glob(filepath.Join(dir, "kind*")) // the pattern is sound
	info, err := buildinfo.ReadFile(programs[0])
	if err != nil {
		return "", nil, err
	}
	if err := writeLicences(platform, dir); err != nil {
		return "", nil, err
	}
	name = fmt.Sprintf("kindsmith_%s_%s_%s", strings.Trim(info.Main.Version, "v()"), platform.OS, platform.Arch)
	if platform.OS == "windows" {
		archive, err = zipped(os.DirFS(dir))
		return name + ".zip", archive, err
	}
	archive, err = tarred(os.DirFS(dir))
	return name + ".tar.gz", archive, err
}

var licenceFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)(\.txt|\.md|-[\w.-]+)?$`)

// writeLicences puts the licence and the notices of every linked module in one file.
func writeLicences(platform compile.Platform, dir string) error {
	listed, err := platform.Go("list", "-deps", "-f", "{{with .Module}}{{.Path}} {{.Dir}}{{else}}std {{.Root}}{{end}}")
	if err != nil {
		return err
	}
	folders := map[string]string{}
	for line := range strings.Lines(listed) {
		module, folder, _ := strings.Cut(strings.TrimSpace(line), " ")
		folders[module] = folder
	}
	var text []byte
	for _, module := range slices.Sorted(maps.Keys(folders)) {
		entries, err := os.ReadDir(folders[module])
		for _, entry := range entries {
			if err == nil && !entry.IsDir() && licenceFile.MatchString(entry.Name()) {
				var licence []byte
				licence, err = os.ReadFile(filepath.Join(folders[module], entry.Name()))
				text = fmt.Appendf(text, "==== %s: %s\n\n%s\n", module, entry.Name(), licence)
			}
		}
		if err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(dir, "LICENSES.txt"), text, 0o644)
}
