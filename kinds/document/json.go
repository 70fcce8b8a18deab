package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"unicode/utf8"
)

// parseJSON reads a chunk of JSON values, and reports false if it is not that.
// The YAML reader cannot do this job: it refuses surrogate pairs and long keys.
func parseJSON(c Chunk) ([]Document, bool) {
	if !utf8.Valid(c.Text) {
		return nil, false
	}
	r := jsonReader{decoder: json.NewDecoder(bytes.NewReader(c.Text)), text: c.Text, at: Position{int32(c.Line), 1}}
	r.decoder.UseNumber()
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
		r.builder = builder{}
	}
}

type jsonReader struct {
	builder
	decoder *json.Decoder
	text    []byte
	// at is the position of text[offset].
	at     Position
	offset int
}

// token returns the next token and where it starts.
func (r *jsonReader) token() (json.Token, Position, error) {
	rest := bytes.TrimLeft(r.text[r.decoder.InputOffset():], " \t\r\n,:")
	passed := r.text[r.offset : len(r.text)-len(rest)]
	r.offset += len(passed)
	if last := bytes.LastIndexByte(passed, '\n'); last >= 0 {
		r.at = Position{r.at.Line + int32(bytes.Count(passed, []byte("\n"))), 1}
		passed = passed[last+1:]
	}
	r.at.Column += int32(utf8.RuneCount(passed))
	token, err := r.decoder.Token()
	return token, r.at, err
}

func (r *jsonReader) read() (value Node, err error) {
	token, at, err := r.token()
	switch token := token.(type) {
	case bool:
		value = NewBool(token)
		value.Text = value.JSON()
	case string:
		value = NewString(token)
	case json.Number:
		value, err = FromJSON([]byte(token))
		value.Text = token.String()
	case json.Delim:
		value.Kind = List
		if token == '{' {
			value.Kind = Object
		}
		if r.withinDepth(1, at) {
			value.Children, err = r.children(value.Kind)
		}
	}
	value.At = at
	return value, err
}

func (r *jsonReader) children(of Kind) ([]Node, error) {
	var m members
	for r.decoder.More() {
		step, keyAt := pathStep{index: len(m.list)}, Position{}
		if of == Object {
			token, at, err := r.token()
			if err != nil {
				return nil, err
			}
			key, _ := token.(string) // the decoder gives nothing else here
			step, keyAt = pathStep{key: key, index: -1}, at
		}
		r.enter(step)
		child, err := r.read()
		if err != nil || r.refused {
			return nil, err
		}
		if child.Key, child.KeyAt = step.key, keyAt; of == Object {
			r.addWritten(&m, child)
		} else {
			m.list = append(m.list, child)
		}
		r.leave()
	}
	_, _, err := r.token()
	return m.list, err
}
