package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Chunk is the text between two document separators. Chunks can be parsed in
// any order and at the same time.
type Chunk struct {
	Text []byte
	// Line is the line of the stream on which Text starts.
	Line int

	limit int
	fault *Fault
}

// lineText returns one line of the stream without its ending, or nil if the
// chunk does not hold it.
func (c Chunk) lineText(line int) []byte {
	at := c.Line
	for text := range bytes.Lines(c.Text) {
		if at == line {
			return bytes.TrimRight(text, "\r\n")
		}
		at++
	}
	return nil
}

// Split cuts a copy of a stream held in memory into chunks. One of more than limit
// bytes is kept as a fault that names the limit.
func Split(data []byte, limit int) iter.Seq[Chunk] {
	return func(yield func(Chunk) bool) {
		// Neither transformer fails: broken UTF-16 becomes U+FFFD.
		text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
		s := splitter{buffer: text, limit: limit}
		s.run(yield)
	}
}

// SplitReader is [Split] for a stream of any size: it holds little more than
// one chunk at a time. A failure to read ends the sequence with that error.
func SplitReader(r io.Reader, limit int) iter.Seq2[Chunk, error] {
	return func(yield func(Chunk, error) bool) {
		s := splitter{source: transform.NewReader(r, unicode.BOMOverride(transform.Nop)), limit: limit}
		if s.run(func(c Chunk) bool { return yield(c, nil) }) && s.err != nil {
			yield(Chunk{}, s.err)
		}
	}
}

type splitter struct {
	source io.Reader // nil once buffer holds the rest of the stream
	err    error
	limit  int
	// block is how much was last asked of the source, at the least.
	block int
	// buffer[start:next] is the chunk so far, and buffer[next:] is yet to be looked at.
	buffer      []byte
	start, next int
	startLine   int
	// oversized is set once the chunk has passed the limit and its text is let go, and refused once that is yielded.
	oversized, refused bool
}

// run yields every chunk and reports whether yield wanted them all.
func (s *splitter) run(yield func(Chunk) bool) bool {
	s.startLine = 1
	for number := 1; ; number++ {
		line, whole := s.peekLine()
		for ; !whole; line, whole = s.peekLine() {
			if s.fill(); s.oversized && !s.refuse(yield) {
				return false
			}
		}
		rest, separates := bytes.CutPrefix(line, []byte("---"))
		if len(line) == 0 || separates || s.startsNextJSON(line) {
			if s.err != nil || !s.flush(yield) {
				return s.err != nil
			}
			if len(line) == 0 {
				return true
			}
			s.startLine = number
		}
		s.next += len(line)
		if separates {
			s.start, s.startLine = s.next, number+1
			if rest = bytes.TrimSpace(rest); len(rest) > 0 && rest[0] != '#' {
				fault := Fault{Code: Syntax, At: Position{int32(number), 4}, Message: "kubectl allows only a comment after the document separator ---"}
				if !yield(Chunk{Line: number, fault: &fault}) {
					return false
				}
			}
		}
	}
}

// startsNextJSON reports whether line opens a JSON value right after another,
// as jq writes them.
func (s *splitter) startsNextJSON(line []byte) bool {
	const longestLead = 256 // of blanks, which would else be read again for every line
	text := s.buffer[s.start:s.next]
	return len(line) > 0 && line[0] == '{' && bytes.HasSuffix(bytes.TrimRight(text, " \t\r\n"), []byte("}")) && startsWithBrace(text[:min(len(text), longestLead)])
}

func (s *splitter) flush(yield func(Chunk) bool) bool {
	text := s.buffer[s.start:s.next:s.next]
	defer func() { s.start, s.oversized, s.refused = s.next, false, false }()
	if s.oversized || len(text) > s.limit {
		return s.refuse(yield)
	}
	return len(text) == 0 || yield(Chunk{Text: text, Line: s.startLine, limit: s.limit})
}

// refuse yields the fault of an oversized chunk, once.
func (s *splitter) refuse(yield func(Chunk) bool) bool {
	if s.refused {
		return true
	}
	s.refused = true
	message := fmt.Sprintf("the document is larger than the limit of %d MiB", s.limit>>20)
	return yield(Chunk{Line: s.startLine, fault: &Fault{Code: TooLarge, At: Position{int32(s.startLine), 1}, Message: message}})
}

// peekLine returns the next line with its ending, or nothing at the end, and whether the buffer holds all of it.
func (s *splitter) peekLine() (_ []byte, whole bool) {
	rest := s.buffer[s.next:]
	if end := bytes.IndexByte(rest, '\n'); end >= 0 {
		return rest[:end+1], true
	}
	return rest, s.source == nil
}

// fill reads on into a new buffer, because earlier chunks still point into the old.
func (s *splitter) fill() {
	const firstBlock, blockSize = 2 << 10, 256 << 10
	if len(s.buffer)-s.start > s.limit+blockSize {
		// Of the line in hand only the first bytes still matter: they may be a separator.
		s.buffer = s.buffer[:min(len(s.buffer), s.next+blockSize)]
		s.start, s.oversized = s.next, true
	}
	kept := s.buffer[s.start:]
	// Most files are small, so the blocks start so too.
	s.block = min(max(4*s.block, firstBlock), blockSize)
	buffer := make([]byte, len(kept)+max(s.block, min(2*len(kept), s.limit+2*blockSize-len(kept))))
	copy(buffer, kept)
	n, err := io.ReadFull(s.source, buffer[len(kept):])
	s.buffer, s.start, s.next = buffer[:len(kept)+n], 0, s.next-s.start
	if err != nil {
		s.source = nil
		if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			s.err = err
		}
	}
}
