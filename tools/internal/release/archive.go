package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"strings"
	"time"
)

// stamp is every file's time, so that one commit gives the same archives.
var stamp = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func eachFile(files fs.FS, add func(name string, mode fs.FileMode, data []byte) error) error {
	entries, err := fs.ReadDir(files, ".")
	for i := 0; i < len(entries) && err == nil; i++ {
		name, mode := entries[i].Name(), fs.FileMode(0o755)
		if strings.HasSuffix(name, ".txt") {
			mode = 0o644
		}
		var data []byte
		if data, err = fs.ReadFile(files, name); err == nil {
			err = add(name, mode, data)
		}
	}
	return err
}

func tarred(files fs.FS) ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	err := eachFile(files, func(name string, mode fs.FileMode, data []byte) error {
		err := archive.WriteHeader(&tar.Header{Name: name, Mode: int64(mode), Size: int64(len(data)), ModTime: stamp})
		if err == nil {
			_, err = archive.Write(data)
		}
		return err
	})
	err = errors.Join(err, archive.Close(), compressed.Close())
	return out.Bytes(), err
}

func zipped(files fs.FS) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	err := eachFile(files, func(name string, mode fs.FileMode, data []byte) error {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: stamp}
		header.SetMode(mode)
		file, err := archive.CreateHeader(header)
		if err == nil {
			_, err = file.Write(data)
		}
		return err
	})
	err = errors.Join(err, archive.Close())
	return out.Bytes(), err
}
