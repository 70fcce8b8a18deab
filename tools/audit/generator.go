package audit

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"sigs.k8s.io/yaml"

	"github.com/kindsmith/kindsmith/kinds/document"
	"github.com/kindsmith/kindsmith/tools/internal/tree"
)

// artifactBuilder runs the copies of one artifact of an ArtifactGenerator.
type artifactBuilder struct {
	generator *object
	// sources are by alias, with its @.
	sources map[string]*source
	// captures fills in the names of a pathPattern.
	captures *strings.Replacer
	files    map[string]*tree.File
}

// inputs returns a generator's sources, or nil while one is yet to be yielded.
func (c *cluster) inputs(generator *object) map[string]*source {
	sources := map[string]*source{}
	for _, input := range generator.root.Items("spec", "sources") {
		wanted := generator.sourceAt(&input)
		if wanted.GroupKind == artifactKind && c.sources[wanted] == nil && c.generating[wanted] {
			return nil
		}
		if sources["@"+input.GetString("alias")] = c.source(wanted); c.sources[wanted] == nil {
			return nil
		}
	}
	return sources
}

func (c *cluster) generated(wanted id, generator *object) *source {
	c.generating[wanted] = true
	defer delete(c.generating, wanted)
	sources := c.inputs(generator)
	if sources == nil {
		return nil
	}
	i := slices.IndexFunc(generator.root.Items("spec", "artifacts"), func(a document.Node) bool { return a.GetString("name") == wanted.name })
	return (&artifactBuilder{generator, sources, strings.NewReplacer(), map[string]*tree.File{}}).source(wanted, i)
}

var capture = regexp.MustCompile(`\{(\w+)\}`)

// generatedByPattern finds an artifact among those that a generator makes for each folder that its pattern matches.
func (c *cluster) generatedByPattern(wanted id) *source {
	if c.find(wanted) != nil {
		return unreadableSource("its source is an artifact that a controller makes")
	}
	c.generating[wanted] = true
	defer delete(c.generating, wanted)
	for _, generator := range c.byKind[generatorKind] {
		alias, pattern, _ := strings.Cut(generator.root.GetString("spec", "pathPattern"), "/")
		sources := c.inputs(generator)
		if generator.namespace != wanted.namespace || sources[alias] == nil {
			continue
		}
		got, err := sources[alias].open()
		if err != nil {
			return unreadableSource("its source is generated from one that is not at hand")
		}
		for _, pairs := range captures(got.tree, ".", strings.Split(strings.Trim(pattern, "/"), "/")) {
			fill := strings.NewReplacer(pairs...)
			for i, artifact := range generator.root.Items("spec", "artifacts") {
				if strings.ToLower(fill.Replace(artifact.GetString("name"))) == wanted.name {
					c.promised[wanted] = generator
					return (&artifactBuilder{generator, sources, fill, map[string]*tree.File{}}).source(wanted, i)
				}
			}
		}
	}
	return nil
}

// captures returns, for each folder that the steps of a pattern match, its placeholders and their values in turn.
func captures(t *tree.Tree, dir string, steps []string) (all [][]string) {
	if len(steps) == 0 {
		return [][]string{nil}
	}
	literal := strings.NewReplacer(`\{`, "{", `\}`, "}", `\*`, ".*").Replace(regexp.QuoteMeta(steps[0]))
	step, err := regexp.Compile("^" + capture.ReplaceAllString(literal, "(.+)") + "$")
	for _, name := range t.List(dir) {
		if err != nil || !t.IsDir(name) || !step.MatchString(path.Base(name)) {
			continue
		}
		var pairs []string
		for i, placeholder := range capture.FindAllString(steps[0], -1) {
			pairs = append(pairs, placeholder, step.FindStringSubmatch(path.Base(name))[i+1])
		}
		for _, deeper := range captures(t, name, steps[1:]) {
			all = append(all, slices.Concat(pairs, deeper))
		}
	}
	return all
}

func (b *artifactBuilder) source(wanted id, artifact int) *source {
	return &source{open: sync.OnceValues(func() (*content, error) {
		got := &content{name: "the artifact " + wanted.name}
		for i, operation := range b.generator.root.Items("spec", "artifacts")[artifact].Items("copy") {
			alias, pattern, _ := strings.Cut(b.captures.Replace(operation.GetString("from")), "/")
			problem := fmt.Sprintf("no source has the alias %s", alias)
			if b.sources[alias] != nil {
				from, err := b.sources[alias].open()
				if err != nil {
					got.partial = "its source is generated from one that is not at hand"
					continue
				}
				problem = b.copy(from.tree, path.Clean(pattern), &operation)
			}
			if problem != "" {
				b.generator.fail(CodeBuild, fmt.Sprintf("spec.artifacts[%d].copy[%d].from", artifact, i), "%s", problem)
				return nil, unreadable("its ArtifactGenerator fails")
			}
		}
		got.tree = tree.New(b.files)
		return got, nil
	})}
}

// copy places files as source-watcher does, and says what is wrong if it cannot.
func (b *artifactBuilder) copy(from *tree.Tree, pattern string, operation *document.Node) (problem string) {
	to := strings.TrimPrefix(b.captures.Replace(operation.GetString("to")), "@artifact/")
	base, _ := doublestar.SplitPattern(pattern)
	isGlob, matched := strings.ContainsAny(pattern, "*?[]"), false
	if !isGlob {
		base = pattern
	}
	for name, file := range from.Walk(base) {
		relative := strings.TrimPrefix(name, base+"/")
		matches := func(at string) bool { return doublestar.MatchUnvalidated(pattern, at) }
		if isGlob && !matches(name) && !slices.ContainsFunc(above(name), matches) {
			continue
		}
		if matched = true; isExcluded(operation, name, relative) {
			continue
		}
		target := path.Join(to, name)
		switch {
		case operation.GetString("strategy") == "Extract":
			problem = cmp.Or(problem, b.extract(file, to, isGlob))
			continue
		case strings.HasSuffix(pattern, "/**") && pattern == base+"/**":
			target = path.Join(to, relative)
		case isGlob:
		case name != pattern:
			target = path.Join(to, path.Base(pattern), relative)
		case to == "" || strings.HasSuffix(to, "/") || tree.New(b.files).IsDir(to):
			target = path.Join(to, path.Base(name))
		default:
			target = path.Clean(to)
		}
		if earlier := b.files[target]; earlier != nil && operation.GetString("strategy") == "Merge" {
			if file = mergeValues(target, earlier, file); file == nil {
				return fmt.Sprintf("%s cannot be merged, as it is no YAML map", name)
			}
		}
		b.files[target] = file
	}
	if !matched {
		return fmt.Sprintf("%q matches no file of the source", pattern)
	}
	return problem
}

func isExcluded(operation *document.Node, name, relative string) bool {
	return slices.ContainsFunc(operation.Items("exclude"), func(pattern document.Node) bool {
		return slices.ContainsFunc(slices.Concat([]string{name, relative}, above(name), above(relative)), func(at string) bool {
			return at != "." && (doublestar.MatchUnvalidated(pattern.Text, at) || !strings.Contains(pattern.Text, "/") && doublestar.MatchUnvalidated(pattern.Text, path.Base(at)))
		})
	})
}

func (b *artifactBuilder) extract(archive *tree.File, to string, mayBeOther bool) (problem string) {
	unpacked, err := tree.Unpack(archive.Name, archive.Text())
	if err != nil && !mayBeOther {
		return fmt.Sprintf("%s is no tar.gz", archive.Name)
	} else if err == nil {
		for name, file := range unpacked.Walk(".") {
			b.files[path.Join(to, name)] = file
		}
	}
	return ""
}

// mergeValues lays one file of values over another, and returns nil if either is no map.
func mergeValues(name string, under, over *tree.File) *tree.File {
	var a, b map[string]any
	if yaml.Unmarshal(under.Text(), &a) != nil || yaml.Unmarshal(over.Text(), &b) != nil {
		return nil
	}
	text, _ := yaml.Marshal(loader.MergeMaps(a, b)) // it was YAML
	return tree.Foreign(name, text)
}
