package fetch

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/opencontainers/go-digest"
	"go.yaml.in/yaml/v4"
)

// Chart names a chart in a Helm repository, or below an oci:// address.
type Chart struct {
	Repository, Name string
	// Version may be a range. An empty one is the latest.
	Version string
	// Insecure lets a registry be reached without TLS.
	Insecure bool
}

// IsExact reports whether a version is one release and not a range.
func IsExact(version string) bool {
	_, err := semver.StrictNewVersion(strings.TrimPrefix(version, "v"))
	return err == nil
}

type indexEntry struct {
	Version string   `yaml:"version"`
	URLs    []string `yaml:"urls"`
	Digest  string   `yaml:"digest"`
}

// Chart returns a chart's archive.
func (c *Client) Chart(ctx context.Context, chart Chart) (*Artifact, error) {
	repository := strings.TrimSuffix(chart.Repository, "/") + "/"
	if strings.HasPrefix(repository, "oci://") {
		ref := OCI{URL: repository + chart.Name, Range: cmp.Or(chart.Version, "*"), MediaType: ChartLayer, Insecure: chart.Insecure}
		if IsExact(chart.Version) {
			ref.Range, ref.Tag = "", strings.ReplaceAll(chart.Version, "+", "_")
		}
		return c.OCI(ctx, ref)
	}
	return c.cached(ctx, fmt.Sprintf("chart %q %q %q", repository, chart.Name, chart.Version), IsExact(chart.Version), func(ctx context.Context) (*Artifact, error) {
		base, err := url.Parse(repository)
		if err != nil {
			return nil, fmt.Errorf("the repository of %s is no URL", chart.Name)
		}
		entries, err := c.index(ctx, base)
		if err != nil {
			return nil, err
		}
		entry, err := newest(entries[chart.Name], chart.Version, func(e indexEntry) string { return e.Version })
		if err != nil || len(entry.URLs) == 0 {
			return nil, fmt.Errorf("%s in %s: %w", chart.Name, Redact(repository), cmp.Or(err, ErrNotFound))
		}
		archive, err := base.Parse(entry.URLs[0])
		if err != nil {
			return nil, fmt.Errorf("the index of %s gives no URL for %s", Redact(repository), chart.Name)
		}
		data, err := c.download(ctx, archive.String())
		if stated := strings.TrimPrefix(entry.Digest, "sha256:"); err == nil && stated != "" && stated != digest.FromBytes(data).Encoded() {
			err = fmt.Errorf("%s does not have the digest that the index states", Redact(archive.String()))
		}
		return &Artifact{Data: data, Version: entry.Version}, err
	})
}

// index returns a repository's entries, which one run downloads once.
func (c *Client) index(ctx context.Context, base *url.URL) (map[string][]indexEntry, error) {
	type index struct {
		Entries map[string][]indexEntry `yaml:"entries"`
		asked   hosts
	}
	got, err := once(c, "index "+base.String(), func() (*index, error) {
		var got index
		text, err := c.download(context.WithValue(ctx, hostsKey{}, &got.asked), base.JoinPath("index.yaml").String())
		if err == nil && yaml.Unmarshal(text, &got) != nil {
			err = fmt.Errorf("%s has no readable index.yaml", Redact(base.String()))
		}
		return &got, err
	})
	for _, name := range got.asked.names {
		ctx.Value(hostsKey{}).(*hosts).add(name)
	}
	return got.Entries, err
}

// newest returns the item of exactly the wanted version, or else the latest in its range.
func newest[T any](items []T, wanted string, versionOf func(T) string) (best T, _ error) {
	if i := slices.IndexFunc(items, func(item T) bool { return versionOf(item) == wanted }); i >= 0 {
		return items[i], nil
	}
	constraint, err := semver.NewConstraint(cmp.Or(wanted, "*"))
	var latest *semver.Version
	for _, item := range items {
		// A tag cannot hold a plus sign.
		version, notVersion := semver.NewVersion(strings.ReplaceAll(versionOf(item), "_", "+"))
		if err == nil && notVersion == nil && constraint.Check(version) && (latest == nil || version.GreaterThan(latest)) {
			best, latest = item, version
		}
	}
	if latest == nil {
		return best, fmt.Errorf("version %q: %w", cmp.Or(wanted, "*"), ErrNotFound)
	}
	return best, nil
}
