package tree

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
)

// Unpack reads the regular files of a tar.gz into memory.
func Unpack(name string, archive []byte) (*Tree, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, err
	}
	files := map[string]*File{}
	for entries, room := tar.NewReader(unzipped), int64(MaxSize); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return New(files), nil
		} else if err != nil {
			return nil, err
		}
		const headerSize = 512
		if room -= min(header.Size, MaxSize) + headerSize; room < 0 {
			return nil, ErrTooLarge
		}
		if at := path.Clean(strings.TrimPrefix(header.Name, "/")); header.Typeflag == tar.TypeReg && fs.ValidPath(at) && at != "." {
			text, err := io.ReadAll(entries)
			if err != nil {
				return nil, err
			}
			files[at] = Foreign(name+"/"+at, text)
		}
	}
}
