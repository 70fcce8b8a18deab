package policy

import (
	"net/url"
	"path"
	"slices"
	"strings"
)

// image is a reference, taken apart as container runtimes do.
type image struct{ repository, tag, digest string }

func parseImage(text string) (i image) {
	text, i.digest, _ = strings.Cut(text, "@")
	if colon := strings.LastIndexByte(text, ':'); colon > strings.LastIndexByte(text, '/') {
		text, i.tag = text[:colon], text[colon+1:]
	}
	switch first, _, nested := strings.Cut(text, "/"); {
	case !nested:
		i.repository = "docker.io/library/" + text
	case !strings.ContainsAny(first, ".:") && first != "localhost" && first == strings.ToLower(first):
		i.repository = "docker.io/" + text
	default:
		i.repository = text
	}
	return i
}

func (i image) isPinned() bool { return i.digest != "" || i.tag != "" && i.tag != "latest" }

// allowsPlace reports whether a host and path are at or below an allowed registry.
func (p *Policy) allowsPlace(host, below string) bool {
	if host = strings.ToLower(host); host == "index.docker.io" {
		host = "docker.io"
	}
	place := host + strings.TrimSuffix(path.Clean("/"+below), "/") + "/"
	return len(p.AllowedRegistries) == 0 || slices.ContainsFunc(p.AllowedRegistries, func(entry string) bool {
		return strings.HasPrefix(place, strings.TrimSuffix(entry, "/")+"/")
	})
}

func (p *Policy) allowsImage(i image) bool {
	host, below, _ := strings.Cut(i.repository, "/")
	return p.allowsPlace(host, below)
}

// AllowsAddress reports whether a source may have a URL, or a bare host. One that cannot be read is not allowed.
func (p *Policy) AllowsAddress(address string) bool {
	if !strings.Contains(address, "://") {
		address = "//" + address
	}
	u, err := url.Parse(address)
	return len(p.AllowedRegistries) == 0 || err == nil && u.Host != "" && p.allowsPlace(u.Host, u.Path)
}

// allowsHost reports whether a fetch may send a request to a host.
func (p *Policy) allowsHost(host string) bool {
	return len(p.AllowedRegistries) == 0 || slices.ContainsFunc(p.AllowedRegistries, func(entry string) bool {
		allowed, _, _ := strings.Cut(entry, "/")
		return strings.EqualFold(allowed, host)
	})
}
