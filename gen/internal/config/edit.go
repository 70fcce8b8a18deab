package config

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/kinds"
	"github.com/kindsmith/kindsmith/kinds/document"
)

// New returns the text of a configuration with one source.
func New(file string, source Source) ([]byte, error) {
	root, err := document.FromValue(Config{Output: "generated", Sources: []Source{source}})
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	if err := root.WriteYAML(&text); err != nil {
		return nil, err
	}
	if _, err := Parse(file, text.Bytes()); err != nil {
		return nil, fmt.Errorf("%q cannot name a source; choose a Go package's name with --name", source.Name)
	}
	return text.Bytes(), nil
}

// Append returns a configuration's text with one more item in the list at a
// path. The rest of the text, comments included, stays as it is.
func Append(file string, text []byte, path string, item any) ([]byte, error) {
	c, err := Parse(file, text)
	if err != nil {
		return nil, err
	}
	value, err := document.FromValue(item)
	if err != nil {
		return nil, err
	}
	list, rest := kinds.Locate(c.root, path)
	lines := strings.SplitAfter(string(text), "\n")
	if rest != "" || list.Kind != document.List || int(list.At.Line) > len(lines) {
		return nil, fmt.Errorf("%s has no list %s; add this to it yourself: %s", file, path, value.JSON())
	}
	first := int(list.At.Line) - 1
	if line, column := []rune(lines[first]), int(list.At.Column); column <= len(line) && line[column-1] == '[' {
		separator := strings.Repeat(", ", min(len(list.Children), 1))
		lines[first] = string(line[:column]) + value.JSON() + separator + string(line[column:])
	} else if lines, err = appendBlockItem(lines, first, int(list.At.Column)-1, value); err != nil {
		return nil, err
	}
	edited := []byte(strings.Join(lines, ""))
	if _, err := Parse(file, edited); err != nil {
		return nil, fmt.Errorf("cannot edit %s; add this to its %s yourself: %s", file, path, value.JSON())
	}
	return edited, nil
}

// appendBlockItem adds an item after the last line of the list whose first dash is at a line and indent.
func appendBlockItem(lines []string, first, indent int, value document.Node) ([]string, error) {
	last := first
	for i := first + 1; i < len(lines); i++ {
		content := strings.TrimSpace(lines[i])
		if content == "" || content[0] == '#' {
			continue
		}
		if at := strings.Index(lines[i], content); at < indent || at == indent && content != "-" && !strings.HasPrefix(content, "- ") {
			break
		}
		last = i
	}
	newline := "\n"
	if strings.HasSuffix(lines[0], "\r\n") {
		newline = "\r\n"
	}
	var item bytes.Buffer
	if err := (&document.Node{Kind: document.List, Children: []document.Node{value}}).WriteYAML(&item); err != nil {
		return nil, err
	}
	lines[last] = strings.TrimRight(lines[last], "\r\n") + newline
	for line := range strings.Lines(item.String()) {
		last++
		lines = slices.Insert(lines, last, strings.Repeat(" ", indent)+strings.TrimSuffix(line, "\n")+newline)
	}
	return lines, nil
}
