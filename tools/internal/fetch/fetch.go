// Package fetch gets Helm charts and OCI artifacts, through a cache that serves offline runs.
package fetch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/opencontainers/go-digest"
)

var (
	// ErrOffline means that the cache lacks it, and the client may not fetch.
	ErrOffline = errors.New("it is not in the cache")
	// ErrNotFound means that its server says that there is no such thing.
	ErrNotFound = errors.New("not found")
)

// maxSize is the most that one download may have.
const maxSize = 100 << 20

// Client is safe for concurrent use. The zero value reads the user's cache and opens no connection.
type Client struct {
	// Dir is the cache. The default is kindsmith in the user's cache folder.
	Dir    string
	Online bool
	// Allow, if set, is asked before every request, redirects included, and again of what the cache holds.
	Allow func(host string) error

	// once holds what has been fetched or resolved, by key.
	once sync.Map
}

// Artifact is a tar.gz.
type Artifact struct {
	Data []byte `json:"-"`
	// Version is the chart's version or the tag that was resolved.
	Version string        `json:"version"`
	Digest  digest.Digest `json:"digest"`
	// Hosts are those that were asked for it.
	Hosts []string `json:"hosts"`
}

func once[T any](c *Client, key string, get func() (T, error)) (T, error) {
	call, _ := c.once.LoadOrStore(key, sync.OnceValues(get))
	return call.(func() (T, error))()
}

// cached returns what a key stands for. What is pinned is fetched once for all, and the rest by each run that may.
func (c *Client) cached(ctx context.Context, key string, pinned bool, get func(context.Context) (*Artifact, error)) (*Artifact, error) {
	return once(c, key, func() (*Artifact, error) {
		dir, err := c.dir()
		if err != nil {
			return nil, err
		}
		record := filepath.Join(dir, digest.FromString(key).Encoded()+".json")
		if a := read(record); a != nil && (pinned || !c.Online) {
			return a, c.allowHosts(a.Hosts)
		}
		if !c.Online {
			return nil, ErrOffline
		}
		ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
		defer cancel()
		var asked hosts
		a, err := get(context.WithValue(ctx, hostsKey{}, &asked))
		if err != nil {
			return nil, err
		}
		a.Digest, a.Hosts = digest.FromBytes(a.Data), asked.names
		text, _ := json.Marshal(a) // it is plain data
		return a, errors.Join(write(filepath.Join(dir, a.Digest.Encoded()+".tgz"), a.Data), write(record, text))
	})
}

func (c *Client) dir() (string, error) {
	if c.Dir != "" {
		return c.Dir, nil
	}
	dir, err := os.UserCacheDir()
	if err != nil && !c.Online {
		return "", ErrOffline
	}
	return filepath.Join(dir, "kindsmith"), err
}

// read returns nil for an entry that is absent or damaged.
func read(record string) *Artifact {
	var a Artifact
	if text, err := os.ReadFile(record); err != nil || json.Unmarshal(text, &a) != nil || a.Digest.Validate() != nil {
		return nil
	}
	if a.Data, _ = os.ReadFile(filepath.Join(filepath.Dir(record), a.Digest.Encoded()+".tgz")); digest.FromBytes(a.Data) != a.Digest {
		return nil
	}
	return &a
}

// write puts a file in place whole, though other runs may be writing it too.
func write(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(name), "partial-")
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = cmp.Or(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), name)
	}
	if err != nil {
		_ = os.Remove(file.Name()) // the failure to report is the first
	}
	return err
}

// Get downloads a file, through the cache.
func (c *Client) Get(ctx context.Context, address string) ([]byte, error) {
	a, err := c.cached(ctx, "file "+address, false, func(ctx context.Context) (*Artifact, error) {
		data, err := c.download(ctx, address)
		return &Artifact{Data: data}, err
	})
	if err != nil {
		return nil, err
	}
	return a.Data, nil
}

func (c *Client) download(ctx context.Context, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, errors.New("its address is no URL")
	}
	response, err := c.http().Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("%s: %w", Redact(address), failure.Err)
	}
	defer response.Body.Close() //nolint:errcheck // it was only read
	switch response.StatusCode {
	case http.StatusOK:
		return readAll(response.Body)
	case http.StatusNotFound:
		return nil, fmt.Errorf("%s: %w", Redact(address), ErrNotFound)
	default:
		return nil, fmt.Errorf("%s: status %d", Redact(address), response.StatusCode)
	}
}

func readAll(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxSize+1))
	if len(data) > maxSize {
		return nil, fmt.Errorf("it is larger than %d MiB", maxSize>>20)
	}
	return data, err
}

// Redact returns an address without the parts that may be a credential.
func Redact(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return "an address that is no URL"
	}
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}
