package manual

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func pages(t *testing.T) []string {
	t.Helper()
	entries, err := os.ReadDir(filepath.Join(repository, "docs"))
	if err != nil {
		t.Fatal(err)
	}
	names := []string{"README.md"}
	for _, entry := range entries {
		names = append(names, "docs/"+entry.Name())
	}
	return names
}

// notRun are the starts of the commands that no test runs, with the reason.
var notRun = map[string]string{
	"go install":                      "it writes outside the test's folder; TestMain builds the same packages",
	"go run ./tools/kindgen":          "the drift test runs the generator on this module",
	"go test":                         "it is running",
	"go get":                          "it needs the network",
	"go mod":                          "it needs the network",
	"go tool kindgen add sigs.k8s.io": "it needs the network",
	"git config --global":             "it changes the user's settings",
	"GOPRIVATE=":                      "it needs the network",
	"mise run":                        "the tasks take minutes, or need a server",
}

// readers use a YAML example, by the name in its first line. Those of other programs' files have tests of their own.
var readers = map[string]string{
	".kindsmith.yaml":                  "kindsmith validate apps && kindsmith audit .",
	"app.yaml":                         "kindsmith build app.yaml",
	"cluster.yaml":                     "kindsmith layout cluster.yaml --out tree && kindsmith audit tree",
	"policy.yaml":                      "kindsmith validate --policy policy.yaml apps",
	"kindgen.yaml":                     "kindgen && kindgen --check",
	"inventory/decisions.yaml":         `! grep -v '^#' inventory/decisions.yaml | grep -vxFf "$REPOSITORY/inventory/decisions.yaml"`,
	".pre-commit-config.yaml":          `! grep -o 'id: .*' .pre-commit-config.yaml | grep -vxFf <(grep -o 'id: .*' "$REPOSITORY/.pre-commit-hooks.yaml")`,
	".github/workflows/manifests.yaml": "grep -q /tools/action@ .github/workflows/manifests.yaml",
}

var (
	fenced  = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	comment = regexp.MustCompile(`\s+#.*`)
	version = regexp.MustCompile(`@v[\d.]+`)
)

// squeezed leaves out spaces, and the pins that a bump changes.
func squeezed(text string) string {
	return version.ReplaceAllString(strings.Join(strings.Fields(text), ""), "")
}

// example runs the blocks of one page in one folder.
type example struct {
	*testing.T
	dir  string
	used map[string]bool
}

func TestExamplesRun(t *testing.T) {
	used := map[string]bool{}
	for _, page := range pages(t) {
		t.Run(page, func(t *testing.T) {
			e := example{t, workFolder(t), used}
			for _, block := range fenced.FindAllStringSubmatch(read(t, page), -1) {
				e.run(block[1], block[2])
			}
		})
	}
	for _, table := range []map[string]string{notRun, readers} {
		for key := range table {
			if !used[key] && len(used) > 0 {
				t.Errorf("no example has %q; remove its row", key)
			}
		}
	}
}

func (e example) run(language, text string) {
	switch language {
	case "sh":
		for line := range strings.Lines(comment.ReplaceAllString(text, "")) {
			for command := range strings.SplitSeq(line, " && ") {
				e.command(command)
			}
		}
	case "console":
		command, want, _ := strings.Cut(strings.TrimPrefix(text, "$ "), "\n")
		if got, _ := shell(e.T, e.dir, command); squeezed(got) != squeezed(want) {
			e.Errorf("%s\nprints\n%s", command, got)
		}
	case "yaml":
		e.file(text)
	case "go":
		if !strings.Contains(squeezed(read(e.T, "tools/internal/manual/example_test.go")), squeezed(text)) {
			e.Errorf("example_test.go lacks\n%s", text)
		}
	case "text":
		for line := range strings.Lines(text) {
			if !strings.Contains(read(e.T, "testdata/script/kindgen/bump_fields.txtar"), line) {
				e.Errorf("the tested report lacks %q", line)
			}
		}
	case "mermaid":
	default:
		e.Errorf("no test runs a block of %q", language)
	}
}

func (e example) command(command string) {
	for start := range notRun {
		if strings.HasPrefix(command, start) {
			e.used[start] = true
			return
		}
	}
	if out, err := shell(e.T, e.dir, strings.TrimPrefix(command, "go tool "), "REPOSITORY="+repository); err != nil {
		e.Errorf("%s: %v\n%s", command, err, out)
	}
}

func (e example) file(text string) {
	name, _, _ := strings.Cut(strings.TrimPrefix(text, "# "), "\n")
	if e.used[name] = true; readers[name] == "" {
		e.Fatalf("no reader is known for the file %q", name)
	}
	if out, err := shell(e.T, e.dir, `mkdir -p "$(dirname "$NAME")"; printf %s "$TEXT" >"$NAME"`, "NAME="+name, "TEXT="+text); err != nil {
		e.Fatal(err, out)
	}
	e.command(readers[name])
	e.command("rm " + name)
}

var (
	link    = regexp.MustCompile(`\]\(([^)#]*)#?([^)]*)\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.*)$`)
	flagRow = regexp.MustCompile("(?m)^\\| (?:`-\\w`, )?`(--[\\w-]+)")
	task    = regexp.MustCompile(`mise run ([\w:]+)`)
)

func anchors(text string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(text, -1) {
		names = append(names, strings.ReplaceAll(strings.ToLower(match[1]), " ", "-"))
	}
	return names
}

func TestLinksFlagsAndTasksExist(t *testing.T) {
	help, err := shell(t, t.TempDir(), "kindgen --help; for command in validate audit build layout; do kindsmith $command --help; done")
	if err != nil {
		t.Fatal(err, help)
	}
	for _, page := range pages(t) {
		text := read(t, page)
		for _, match := range link.FindAllStringSubmatch(fenced.ReplaceAllString(text, ""), -1) {
			target := page
			if match[1] != "" {
				target = path.Join(path.Dir(page), match[1])
			}
			if _, err := os.Stat(filepath.Join(repository, target)); err != nil || match[2] != "" && !slices.Contains(anchors(read(t, target)), match[2]) {
				t.Errorf("%s: %s leads nowhere", page, match[0])
			}
		}
		for _, match := range flagRow.FindAllStringSubmatch(text, -1) {
			if !strings.Contains(help, match[1]+" ") {
				t.Errorf("%s: no command has %s", page, match[1])
			}
		}
		for _, match := range task.FindAllStringSubmatch(text, -1) {
			if !strings.Contains(strings.ReplaceAll(read(t, "mise.toml"), `"`, ""), "[tasks."+match[1]+"]") {
				t.Errorf("%s: there is no task %s", page, match[1])
			}
		}
		if page != "README.md" && !strings.Contains(read(t, "README.md"), "("+page+")") {
			t.Errorf("the README does not lead to %s", page)
		}
	}
}
