package document

import (
	"bytes"
	"io"
	"iter"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// ParseEach yields what [Chunk.Parse] gives for each chunk, with its index. It
// is faster for small chunks, since it sets the YAML library up once for many.
func ParseEach(chunks []Chunk) iter.Seq2[int, []Document] {
	return func(yield func(int, []Document) bool) {
		var stream []io.Reader
		bare := make([]bool, len(chunks))
		for i, c := range chunks {
			if bare[i] = isOneBareDocument(c); bare[i] {
				stream = append(stream, strings.NewReader("---\n"), bytes.NewReader(c.Text))
			}
		}
		decoder, broken := yaml.NewDecoder(io.MultiReader(stream...)), false
		for i, c := range chunks {
			var parsed yaml.Node
			// A fault ends the stream, and a bare block of text runs on past the
			// separator. From either on, each chunk is read alone.
			broken = broken || bare[i] && (decoder.Decode(&parsed) != nil || parsed.Content[0].Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0)
			var docs []Document
			if bare[i] && !broken {
				docs = appendYAML(nil, parsed.Content[0], c.Line-1-parsed.Line, c.limit)
			} else {
				docs = c.Parse()
			}
			if !yield(i, docs) {
				return
			}
		}
	}
}

// isOneBareDocument reports whether a chunk reads the same in the middle of a
// stream. It must end its last line, and have no end marker, directive, anchor,
// tab or byte-order mark, nor a line break of the sort that could hide a separator from [Split].
func isOneBareDocument(c Chunk) bool {
	marks := []string{"...", "%", "&", "\t", "\uFEFF", "\r-", "\u0085", "\u2028", "\u2029"}
	return c.fault == nil && bytes.HasSuffix(c.Text, []byte("\n")) && !startsWithBrace(c.Text) &&
		!slices.ContainsFunc(marks, func(mark string) bool { return bytes.Contains(c.Text, []byte(mark)) })
}
