package fetch

import (
	"net/http"
	"slices"
	"sync"
)

// hosts are those that one fetch has asked.
type hosts struct {
	sync.Mutex
	names []string
}

type hostsKey struct{}

func (h *hosts) add(name string) {
	h.Lock()
	defer h.Unlock()
	if !slices.Contains(h.names, name) {
		h.names = append(h.names, name)
	}
}

// transport is the one way out to the network, so every request passes it.
type transport struct{ *Client }

func (c *Client) http() *http.Client { return &http.Client{Transport: transport{c}} }

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := t.allowHosts([]string{request.URL.Host}); err != nil {
		return nil, err
	}
	if asked, ok := request.Context().Value(hostsKey{}).(*hosts); ok {
		asked.add(request.URL.Host)
	}
	return http.DefaultTransport.RoundTrip(request)
}

func (c *Client) allowHosts(names []string) error {
	for _, name := range names {
		if c.Allow == nil {
			break
		}
		if err := c.Allow(name); err != nil {
			return err
		}
	}
	return nil
}
