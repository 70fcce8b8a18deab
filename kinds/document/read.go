package document

import (
	"bytes"
	"io"
	"os"
)

// ReadAll returns a stream's text for [All]. It stops inside the first
// document that is too large, with enough of it for All to refuse it.
func ReadAll(r io.Reader) ([]byte, error) {
	head, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if err != nil || len(head) <= MaxSize {
		return head, err
	}
	text := bytes.NewBuffer(head)
	for chunk, err := range SplitReader(io.MultiReader(bytes.NewReader(head), io.TeeReader(r, text)), MaxSize) {
		if err != nil || chunk.fault != nil && chunk.fault.Code == TooLarge {
			return text.Bytes(), err
		}
	}
	return text.Bytes(), nil
}

// ReadFile is [ReadAll] for a file.
func ReadFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadAll(file)
}
