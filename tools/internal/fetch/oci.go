package fetch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
	"oras.land/oras-go/v2/registry/remote/errcode"
)

// ChartLayer is the media type of a chart in a registry.
const ChartLayer = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"

// OCI names an artifact in a registry. Digest outranks Range, and that Tag.
type OCI struct {
	URL                        string
	Digest, Range, Filter, Tag string
	// MediaType picks the layer. The default is a chart's, or else the first.
	MediaType string
	Insecure  bool
}

// OCI returns one layer of an artifact. A tag that is a version is taken not to move.
func (c *Client) OCI(ctx context.Context, ref OCI) (*Artifact, error) {
	key := fmt.Sprintf("oci %q", []string{ref.URL, ref.Digest, ref.Range, ref.Filter, ref.Tag, ref.MediaType})
	return c.cached(ctx, key, ref.Digest != "" || ref.Range == "" && IsExact(ref.Tag), func(ctx context.Context) (*Artifact, error) {
		a, err := c.pull(ctx, ref)
		if response, ok := errors.AsType[*errcode.ErrorResponse](err); errors.Is(err, errdef.ErrNotFound) || ok && response.StatusCode == http.StatusNotFound {
			err = fmt.Errorf("%s: %w", cmp.Or(ref.Digest, ref.Range, ref.Tag, "latest"), ErrNotFound)
		} else if failure, ok := errors.AsType[*url.Error](err); ok {
			err = failure.Err // its address may be a signed one
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", Redact(ref.URL), err)
		}
		return a, nil
	})
}

func (c *Client) pull(ctx context.Context, ref OCI) (*Artifact, error) {
	repository, err := remote.NewRepository(strings.TrimPrefix(ref.URL, "oci://"))
	if err != nil {
		return nil, errors.New("it is no address of a repository in a registry")
	}
	client := &auth.Client{Client: c.http(), Cache: auth.NewCache()}
	if logins, err := credentials.NewStoreFromDocker(credentials.StoreOptions{}); err == nil {
		client.Credential = credentials.Credential(logins)
	}
	repository.Client, repository.PlainHTTP = client, ref.Insecure || isLoopback(repository.Reference.Registry)
	version := cmp.Or(ref.Digest, ref.Tag, "latest")
	if ref.Digest == "" && ref.Range != "" {
		if version, err = resolveRange(ctx, repository, ref); err != nil {
			return nil, err
		}
	}
	_, text, err := oras.FetchBytes(ctx, repository, version, oras.DefaultFetchBytesOptions)
	if err != nil {
		return nil, err
	}
	var manifest ocispec.Manifest
	if err := json.Unmarshal(text, &manifest); err != nil {
		return nil, err
	}
	i := slices.IndexFunc(manifest.Layers, func(layer ocispec.Descriptor) bool { return layer.MediaType == cmp.Or(ref.MediaType, ChartLayer) })
	if len(manifest.Layers) == 0 || i < 0 && ref.MediaType != "" {
		return nil, fmt.Errorf("it has no layer of the type %q", ref.MediaType)
	}
	layer := manifest.Layers[max(i, 0)]
	if layer.Size > maxSize {
		return nil, fmt.Errorf("it is larger than %d MiB", maxSize>>20)
	}
	data, err := content.FetchAll(ctx, repository, layer)
	return &Artifact{Data: data, Version: version}, err
}

func resolveRange(ctx context.Context, repository *remote.Repository, ref OCI) (string, error) {
	filter, err := regexp.Compile(ref.Filter)
	if err != nil {
		return "", err
	}
	tags, err := registry.Tags(ctx, repository)
	if err != nil {
		return "", err
	}
	return newest(slices.DeleteFunc(tags, func(tag string) bool { return !filter.MatchString(tag) }), ref.Range, func(tag string) string { return tag })
}

func isLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	address, _ := netip.ParseAddr(name)
	return name == "localhost" || address.IsLoopback()
}
