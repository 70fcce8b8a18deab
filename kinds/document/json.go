package document

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// FromJSON returns the tree of one JSON value, without positions.
func FromJSON(data []byte) (Node, error) {
	r := newJSONReader(data, 0)
	defer r.release()
	root, err := r.read()
	switch {
	case err != nil:
		return Node{}, err
	case r.refused:
		return Node{}, errors.New(r.faults[len(r.faults)-1].Message)
	case len(bytes.TrimSpace(data[r.decoder.InputOffset():])) > 0:
		return Node{}, errors.New("text follows the JSON value")
	}
	return root, nil
}

// parseJSON reads a chunk of JSON values, and reports false if it is not that.
// The YAML reader cannot do this job: it refuses surrogate pairs and long keys.
func parseJSON(c Chunk) ([]Document, bool) {
	r := newJSONReader(c.Text, c.Line)
	defer r.release()
	var docs []Document
	for {
		start := r.offset
		root, err := r.read()
		if r.refused {
			return append(docs, r.document(root, 0)), true
		} else if err != nil {
			return docs, errors.Is(err, io.EOF) && root.Kind == Null
		}
		docs = append(docs, r.document(root, r.offset-start))
		r.faults = nil
	}
}

type jsonReader struct {
	builder
	decoder jsontext.Decoder
	text    []byte
	// at is the position of text[offset], and stays zero if none is wanted.
	at     Position
	offset int
	// open holds the children so far of every open object and list.
	open []Node
}

var jsonReaders = sync.Pool{New: func() any { return new(jsonReader) }}

func newJSONReader(text []byte, line int) *jsonReader {
	r := jsonReaders.Get().(*jsonReader)
	r.builder, r.text, r.offset, r.at = builder{path: r.path[:0]}, text, 0, Position{}
	if line > 0 {
		r.at = Position{int32(line), 1}
	}
	r.decoder.Reset(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	return r
}

func (r *jsonReader) release() {
	clear(r.open)
	r.open, r.text = r.open[:0], nil
	jsonReaders.Put(r)
}

// token returns the next token and where it starts.
func (r *jsonReader) token() (jsontext.Token, Position, error) {
	if r.at.Line > 0 {
		rest := bytes.TrimLeft(r.text[r.decoder.InputOffset():], " \t\r\n,:")
		passed := r.text[r.offset : len(r.text)-len(rest)]
		r.offset += len(passed)
		if last := bytes.LastIndexByte(passed, '\n'); last >= 0 {
			r.at = Position{r.at.Line + int32(bytes.Count(passed, []byte("\n"))), 1}
			passed = passed[last+1:]
		}
		r.at.Column += int32(utf8.RuneCount(passed))
	}
	token, err := r.decoder.ReadToken()
	return token, r.at, err
}

func (r *jsonReader) read() (value Node, err error) {
	token, at, err := r.token()
	switch kind := token.Kind(); kind {
	case 't', 'f':
		value = NewBool(kind == 't')
		value.Text = token.String()
	case '"':
		value = NewString(token.String())
	case '0':
		value, err = jsonNumber(token.String())
	case '{', '[':
		if value.Kind = List; kind == '{' {
			value.Kind = Object
		}
		if r.withinDepth(1, at) {
			value.Children, err = r.children(value.Kind)
		}
	}
	value.At = at
	return value, err
}

func jsonNumber(text string) (value Node, err error) {
	if i, inexact := strconv.ParseInt(text, 10, 64); inexact == nil {
		value = NewInt(i)
	} else if f, tooLarge := strconv.ParseFloat(text, 64); tooLarge == nil {
		value = NewFloat(f)
	} else {
		err = tooLarge
	}
	value.Text = text
	return value, err
}

func (r *jsonReader) children(of Kind) ([]Node, error) {
	first := len(r.open)
	for next := r.decoder.PeekKind(); next != '}' && next != ']'; next = r.decoder.PeekKind() {
		step, keyAt := pathStep{index: len(r.open) - first}, Position{}
		if of == Object {
			key, at, err := r.token()
			if err != nil {
				return nil, err
			}
			step, keyAt = pathStep{key: key.String(), index: -1}, at
		}
		r.enter(step)
		child, err := r.read()
		if err != nil || r.refused {
			return nil, err
		}
		r.leave()
		child.Key, child.KeyAt = step.key, keyAt
		r.open = append(r.open, child)
	}
	children := slices.Clone(r.open[first:])
	clear(r.open[first:])
	r.open = r.open[:first]
	if of == Object {
		m := members{list: children[:0]}
		for _, child := range children {
			r.enter(pathStep{key: child.Key, index: -1})
			r.addWritten(&m, child)
			r.leave()
		}
		children = m.list
	}
	_, _, err := r.token()
	return children, err
}
