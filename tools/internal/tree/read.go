package tree

import (
	"fmt"
	"io"
	"os"

	"github.com/kindsmith/kindsmith/kinds/document"
)

// MaxSize is the most that an archive or a chart may hold, as in Flux and Helm.
const MaxSize = 100 << 20

// ErrTooLarge is about what is larger than [MaxSize].
var ErrTooLarge = fmt.Errorf("it holds more than the limit of %d MiB", MaxSize>>20)

// ReadFile reads a file of up to [MaxSize], or a YAML stream of any size. Of
// one with a document that is too large, the start comes with the error.
func ReadFile(open func(string) (*os.File, error), name string) ([]byte, error) {
	file, err := open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() <= document.MaxSize || info.Size() <= MaxSize && !IsYAML(name) {
		text := make([]byte, info.Size())
		_, err := io.ReadFull(file, text)
		return text, err
	}
	if !IsYAML(name) {
		return nil, fmt.Errorf("%s: %w", name, ErrTooLarge)
	}
	text, err := document.ReadAll(file)
	if err == nil && int64(len(text)) < info.Size() {
		err = fmt.Errorf("%s has a document that is larger than the limit of %d MiB", name, document.MaxSize>>20)
	}
	return text, err
}
