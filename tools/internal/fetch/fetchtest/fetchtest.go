// Package fetchtest serves a Helm repository and an OCI registry on loopback.
package fetchtest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"

	"github.com/kindsmith/kindsmith/tools/internal/fetch"
)

// Server is both a repository and a registry. Fill it before the first request.
type Server struct {
	*httptest.Server
	Requests atomic.Int32
	// Files and Redirects are by path.
	Files     map[string][]byte
	Redirects map[string]string

	index map[string][]map[string]any
	tags  map[string][]string
}

// New starts a server that stops with the test.
func New(t testing.TB) *Server {
	s := &Server{Files: map[string][]byte{}, Redirects: map[string]string{}, index: map[string][]map[string]any{}, tags: map[string][]string{}}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

// Host returns the server's address and port.
func (s *Server) Host() string { return strings.TrimPrefix(s.URL, "http://") }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.Requests.Add(1)
	data, found := s.Files[r.URL.Path]
	switch {
	case s.Redirects[r.URL.Path] != "":
		http.Redirect(w, r, s.Redirects[r.URL.Path], http.StatusFound)
	case !found:
		http.NotFound(w, r)
	default:
		w.Header().Set("Content-Type", ocispec.MediaTypeImageManifest)
		w.Header().Set("Content-Length", fmt.Sprint(len(data)))
		w.Header().Set("Docker-Content-Digest", digest.FromBytes(data).String())
		_, _ = w.Write(data)
	}
}

// Pack returns a tar.gz of files, each below a folder unless that is empty.
func Pack(folder string, files map[string]string) []byte {
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	archive := tar.NewWriter(zipped)
	// Nothing fails in writing to memory.
	for _, name := range slices.Sorted(maps.Keys(files)) {
		_ = archive.WriteHeader(&tar.Header{Name: strings.TrimPrefix(folder+"/"+name, "/"), Mode: 0o644, Size: int64(len(files[name]))})
		_, _ = archive.Write([]byte(files[name]))
	}
	_, _ = archive.Close(), zipped.Close()
	return out.Bytes()
}

// AddChart publishes a chart in the repository, and in the registry as charts/NAME.
func (s *Server) AddChart(name, version string, files map[string]string) {
	files = maps.Clone(files)
	files["Chart.yaml"] += fmt.Sprintf("apiVersion: v2\nname: %s\nversion: %s\n", name, version)
	archive, file := Pack(name, files), name+"-"+version+".tgz"
	s.Files["/"+file] = archive
	s.index[name] = append(s.index[name], map[string]any{"version": version, "urls": []string{file}, "digest": digest.FromBytes(archive).Encoded()})
	s.Files["/index.yaml"], _ = json.Marshal(map[string]any{"entries": s.index})
	s.Push("charts/"+name, version, fetch.ChartLayer, archive)
}

// Push publishes an artifact of one layer in the registry, and returns its digest.
func (s *Server) Push(repository, tag, mediaType string, layer []byte) string {
	manifest, _ := json.Marshal(ocispec.Manifest{
		MediaType: ocispec.MediaTypeImageManifest,
		Layers:    []ocispec.Descriptor{{MediaType: mediaType, Digest: digest.FromBytes(layer), Size: int64(len(layer))}},
	})
	at, sum := "/v2/"+repository, digest.FromBytes(manifest).String()
	s.Files[at+"/blobs/"+digest.FromBytes(layer).String()], s.Files[at+"/manifests/"+tag], s.Files[at+"/manifests/"+sum] = layer, manifest, manifest
	s.tags[repository] = append(s.tags[repository], tag)
	s.Files[at+"/tags/list"], _ = json.Marshal(map[string]any{"tags": s.tags[repository]})
	return sum
}
